package balancer

import (
	"context"

	"slipway/internal/health"
)

// HTTPS makes a check that passes when a path answers 200.
func HTTPS(dial DialFunc, path string) Check {
	prober := health.NewProber(dial)
	return func(ctx context.Context, address string) error { return prober.Check(ctx, "https://"+address+path) }
}

// Always is a check that leaves it to the connection itself to show whether a backend is up.
func Always(context.Context, string) error { return nil }
