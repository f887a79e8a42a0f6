package install

import (
	"cmp"
	"context"
	"errors"
	"slices"

	configv1 "github.com/openshift/api/config/v1"

	"slipway/internal/assets"
	"slipway/internal/diag"
	"slipway/internal/document"
	"slipway/internal/installconfig"
	"slipway/internal/merge"
	"slipway/internal/platform"
	"slipway/internal/release"
	"slipway/internal/schema"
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

// examined is the outcome of checking a directory or some files.
type examined struct {
	reviewed
	// configs are the files that are install-configs.
	configs []string
	// cloudUnasked says that one is for a cloud, and was checked without that cloud's stored answers.
	cloudUnasked bool
}

func examineDir(ctx context.Context, opts ValidateOptions) (examined, error) {
	dir, err := workdir.Read[State](ctx, opts.Dir)
	if err != nil {
		return examined{}, err
	}
	files := installFiles(opts.Dir)
	if checkOurs(dir) != nil || len(files) > 0 && !slices.Contains(files, installconfig.FileName) {
		return examineWithoutDraft(ctx, dir, opts, files)
	}

	var warnings diag.List
	opts.offline, opts.warnings = true, &warnings
	d, err := newDraft(ctx, dir, opts.Options)
	if err == nil {
		err = d.build(ctx, assets.Manifests)
	}
	if errors.Is(err, platform.ErrOffline) {
		err = nil // No manifest can be generated, so those that are there are checked as they are.
	}
	stopped, other := findingsIn(err)
	if other != nil {
		return examined{}, other
	}
	found := examined{configs: []string{installconfig.FileName}}
	if d != nil && d.reviewed != nil {
		found.reviewed = *d.reviewed
	} else if found, err = examineFiles(ctx, opts, opts.Dir, files); err != nil {
		// The draft stopped early, so the rest is found in the files as they are.
		return examined{}, err
	}
	found.Findings = validate.Union(slices.Concat(warnings, stopped), found.Findings)
	return found, nil
}

// examineWithoutDraft is for manifests that we cannot generate again, such as openshift-install's.
func examineWithoutDraft(ctx context.Context, dir *workdir.Snapshot[State], opts ValidateOptions, files []string) (examined, error) {
	found, err := examineFiles(ctx, opts, opts.Dir, files)
	if err == nil && !dir.HasState() {
		// This finds the files that would be left out.
		plan := dir.Plan(merge.Refuse)
		_, unreadable := plan.MergeManifests(nil)
		found.Findings = validate.Union(found.Findings, diag.From(unreadable), plan.Findings())
	}
	return found, err
}

func examinePaths(ctx context.Context, opts ValidateOptions) (examined, error) {
	var files []string
	for _, path := range opts.Paths {
		inside, err := filesAt(path)
		if err != nil {
			return examined{}, err
		}
		files = append(files, inside...)
	}
	return examineFiles(ctx, opts, "", slices.Compact(slices.Sorted(slices.Values(files))))
}

// examineFiles checks files, which are in dir, as they are.
func examineFiles(ctx context.Context, opts ValidateOptions, dir string, files []string) (examined, error) {
	version, err := ReleaseVersion(ctx, opts.Options)
	if err != nil {
		return examined{}, err
	}
	read := readFiles(dir, files, version, opts.Options)
	target := schema.Target{Release: version, FeatureSet: *cmp.Or(opts.FeatureSet, new(featureSetOf(read.documents, read.config)))}
	result := validate.Documents(read.documents, validate.Options{Target: target, Config: read.config, AllowInvalid: opts.allowed()})
	result.Findings = slices.Concat(read.findings, read.documents.Duplicates(), checkPlacement(read.documents), result.Findings)
	return examined{reviewed{read.documents, target, result}, read.configs, read.config != nil && read.config.Platform.IsCloud()}, nil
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

// findingsIn parts the findings in an error, which may be joined from several, from any other failure.
func findingsIn(err error) (findings diag.List, other error) {
	joined, several := err.(interface{ Unwrap() []error })
	if !several {
		if list, found := errors.AsType[diag.List](err); found {
			return list, nil
		}
		return nil, err
	}
	for _, part := range joined.Unwrap() {
		list, rest := findingsIn(part)
		findings, other = append(findings, list...), errors.Join(other, rest)
	}
	return findings, other
}
