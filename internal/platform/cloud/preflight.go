package cloud

import (
	"context"
	"slices"
	"sync"

	"slipway/internal/preflight"
)

// CheckAll runs the checkers side by side, and joins their checks in order.
func CheckAll(ctx context.Context, checkers ...func(context.Context) []preflight.Check) []preflight.Check {
	checks := make([][]preflight.Check, len(checkers))
	var group sync.WaitGroup
	for i, checker := range checkers {
		group.Go(func() { checks[i] = checker(ctx) })
	}
	group.Wait()
	return slices.Concat(checks...)
}
