package install

import (
	"context"
	"errors"
	"log/slog"

	"slipway/internal/assets"
	"slipway/internal/diag"
	"slipway/internal/platform"
	"slipway/internal/preflight"
	"slipway/internal/workdir"
)

// Preflight checks what the directory's cluster needs from the world, and changes nothing.
// If any check fails, the report comes with an error.
func Preflight(ctx context.Context, opts Options, resolver preflight.Resolver) (*preflight.Report, error) {
	dir, err := workdir.Read[State](ctx, opts.Dir)
	if err != nil {
		return nil, err
	}
	in, err := loadInputs(dir, opts)
	if err != nil {
		return nil, err
	}
	provisioner, ours := platforms[in.config.Platform.Name()].(platform.Provisioner)
	switch {
	case !ours:
		return verdict(ctx, preflight.Run(ctx, preflight.NeedsOf(in.config), resolver))
	case resolver != preflight.Resolver{}:
		return nil, errors.New("--dns-server is for the platforms none and external, whose DNS records are yours to make")
	}
	var cluster platform.Cluster
	// What a cloud must allow depends on the manifests, so they are made, in memory.
	if in.config.Platform.IsCloud() {
		opts.warnings = &diag.List{} // Those of the install-config are logged already.
		d, err := newDraft(ctx, dir, opts)
		if err == nil {
			err = d.build(ctx, assets.Manifests)
		}
		if err != nil {
			return nil, err
		}
		cluster = d.Cluster
	}
	return verdict(ctx, preflight.OfPlatform(provisioner.Preflight(ctx, cluster)))
}

// verdict drops the report of checks that were interrupted, since they failed for no other reason.
func verdict(ctx context.Context, report *preflight.Report) (*preflight.Report, error) {
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return report, report.Err()
}

// obstacles logs the checks that give cause for doubt, and returns those that failed.
func obstacles(checks []preflight.Check) error {
	var failed []error
	for _, check := range checks {
		text := check.Detail
		if check.Kind != preflight.Platform {
			text = check.Subject + ": " + text
		}
		switch {
		case check.Status == preflight.Failed:
			failed = append(failed, errors.New(text))
		case check.Status != preflight.Passed:
			slog.Warn(text)
		}
	}
	return errors.Join(failed...)
}
