package install

import (
	"context"
	"errors"

	"slipway/internal/platform"
	"slipway/internal/preflight"
	"slipway/internal/workdir"
)

// Preflight checks what the directory's cluster needs from the world, and changes nothing.
func Preflight(ctx context.Context, opts Options, resolver preflight.Resolver) (*preflight.Report, error) {
	dir, err := workdir.Read[State](ctx, opts.Dir)
	if err != nil {
		return nil, err
	}
	in, err := loadInputs(dir, opts)
	if err != nil {
		return nil, err
	}
	name := in.config.Platform.Name()
	provisioner, ours := platforms[name].(platform.Provisioner)
	switch {
	case !ours:
		return preflight.Run(ctx, preflight.NeedsOf(in.config), resolver), ctx.Err()
	case resolver != preflight.Resolver{}:
		return nil, errors.New("--dns-server is for the platforms none and external, whose DNS records are yours to make")
	default:
		return preflight.OfPlatform(string(name), provisioner.Preflight(ctx)), ctx.Err()
	}
}
