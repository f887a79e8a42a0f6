package install

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"

	"slipway/internal/diag"
	"slipway/internal/document"
	"slipway/internal/installconfig"
)

// loadConfig reads a directory's install-config, and logs its warnings.
func loadConfig(opts Options) (*installconfig.Config, error) {
	data, err := readConfig(opts.Dir)
	if err != nil {
		return nil, ExitInstallConfig.Wrap(err)
	}
	// A program that drives the installer may write fields for a newer one.
	config, findings := installconfig.Load(data, installconfig.Options{AllowUnknownFields: opts.Invoker != ""})
	logWarnings(findings)
	return config, ExitInstallConfig.Wrap(findings.Err())
}

func readConfig(dir string) ([]byte, error) {
	file, err := os.Open(filepath.Join(dir, installconfig.FileName))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no %s in %q; write one, or name another directory with --dir", installconfig.FileName, dir)
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	// One byte past the limit is enough for Load to refuse the file.
	return io.ReadAll(io.LimitReader(file, document.MaxSize+1))
}

func logWarnings(findings diag.List) {
	for _, warning := range findings.Only(diag.Warning) {
		slog.Warn(warning.String())
	}
}
