package install

import (
	"cmp"
	"context"
	"errors"
	"slices"

	configv1 "github.com/openshift/api/config/v1"

	"slipway/internal/diag"
	"slipway/internal/document"
	"slipway/internal/installconfig"
	"slipway/internal/release"
	"slipway/internal/validate"
	"slipway/internal/workdir"
)

// ValidateOptions are those of "validate".
type ValidateOptions struct {
	Options
	// Paths, if there are any, are checked in place of the install directory.
	Paths []string
	// FeatureSet, if set, is the one to check Paths for.
	FeatureSet *configv1.FeatureSet
}

// Validate checks the install directory as the next create would, or some
// files, without the network and without writing. A report comes with an error
// when it holds one.
func Validate(ctx context.Context, opts ValidateOptions) (*validate.Report, error) {
	// An install directory means the same as an argument as it does after --dir.
	if len(opts.Paths) == 1 && opts.FeatureSet == nil && len(installFiles(opts.Paths[0])) > 0 {
		opts.Dir, opts.Paths = opts.Paths[0], nil
	}
	examine, locate := examineDir, opts.path
	if len(opts.Paths) > 0 {
		examine, locate = examinePaths, func(file string) string { return file }
	}
	found, err := examine(ctx, opts)
	if err != nil {
		return nil, err
	}
	report := validate.NewReport(found.Result, found.target, func(file string) []byte {
		text, _ := readText(locate(file), document.MaxSize) // A generated file may not be there yet.
		return text
	})
	report.CloudUnasked = found.cloudUnasked
	switch errs := found.Findings.Only(diag.Error); {
	case slices.ContainsFunc(errs, func(f diag.Finding) bool { return slices.Contains(found.configs, f.File) }):
		return report, ExitInstallConfig.Wrap(errors.New("the install-config is not valid"))
	case len(errs) > 0:
		return report, errors.New("the manifests are not valid")
	default:
		return report, nil
	}
}

// ReleaseVersion returns the release whose schemas apply, without asking a
// registry. Where only a registry could tell, it is the newest, which allows the most.
func ReleaseVersion(ctx context.Context, opts Options) (release.Version, error) {
	var stored ChosenRelease
	if dir, err := workdir.Read[State](ctx, opts.Dir); err == nil {
		stored = storedRelease(dir)
	}
	chosen, err := opts.Release.describe(stored, installconfig.AMD64)
	return cmp.Or(chosen.Version, release.Newest), err
}
