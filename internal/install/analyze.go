package install

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"slipway/internal/gather/diagnose"
)

// Analyze names the likely causes of a failure from a log bundle, or with no file from the directory's newest.
func Analyze(ctx context.Context, dir, file string) (diagnose.Report, error) {
	bundle, err := openBundle(dir, file)
	if err != nil {
		return diagnose.Report{}, err
	}
	defer bundle.Close()
	// A bundle that is named may be another cluster's, so only the directory's own goes with its log.
	var log io.Reader
	if file == "" && isRegular(filepath.Join(dir, LogName)) {
		if opened, err := os.Open(filepath.Join(dir, LogName)); err == nil {
			defer opened.Close()
			log = opened
		}
	}
	report, err := diagnose.Read(ctx, bundle, log)
	if err != nil {
		return report, fmt.Errorf("cannot analyze %q: %w", bundle.Name(), err)
	}
	report.Bundle = bundle.Name()
	return report, nil
}

// openBundle looks for a relative path in the install directory first, as openshift-install does.
func openBundle(dir, file string) (*os.File, error) {
	if file == "" {
		names, _ := fs.Glob(os.DirFS(filepath.Clean(dir)), "log-bundle-*.tar.gz") // The pattern is valid.
		if len(names) == 0 {
			return nil, fmt.Errorf(`there is no log bundle in %q; make one with "slipway gather bootstrap", or name one with --file`, dir)
		}
		file = slices.Max(names) // They are named after the time.
	}
	if _, err := os.Stat(filepath.Join(dir, file)); err == nil && !filepath.IsAbs(file) {
		file = filepath.Join(dir, file)
	}
	bundle, err := os.Open(file)
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("cannot read %q: %w", file, cause.Err)
	}
	return bundle, err
}
