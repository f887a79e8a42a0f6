package install

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"slipway/internal/assets"
	"slipway/internal/diag"
	"slipway/internal/installconfig"
	"slipway/internal/machineconfig"
	"slipway/internal/merge"
	"slipway/internal/platform"
	"slipway/internal/schema"
	"slipway/internal/validate"
	"slipway/internal/workdir"
)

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

// readMachineConfigs reads an install directory's effective manifests, or any
// other file or directory as it is. All of it must be valid.
func readMachineConfigs(ctx context.Context, opts Options, path string) (machineconfig.Cluster, error) {
	examine, where := examinePaths, ValidateOptions{Options: opts, Paths: []string{path}}
	if len(installFiles(path)) > 0 {
		examine, where.Dir = examineDir, path
	}
	found, err := examine(ctx, where)
	if err != nil {
		return machineconfig.Cluster{}, err
	}
	if err := found.Findings.Err(); err != nil {
		return machineconfig.Cluster{}, fmt.Errorf("%q is not valid:\n%w", path, err)
	}
	logWarnings(found.Findings)
	// Errors here are those that --allow-invalid passed. What cannot be read cannot be rendered.
	cluster, findings := found.Machines()
	return cluster, findings.Err()
}
