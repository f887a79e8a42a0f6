package graph

import (
	"context"
	"log/slog"
	"time"

	"golang.org/x/sync/errgroup"
)

// Run executes the targets and every step that they need, each once. The first
// failure cancels the rest and is returned as it is, once all steps have stopped.
func Run(ctx context.Context, targets ...Task) error {
	nodes := order(targets)
	done := make(map[*node]chan struct{}, len(nodes))
	for _, n := range nodes {
		done[n] = make(chan struct{})
	}
	group, ctx := errgroup.WithContext(ctx)
	for _, n := range nodes {
		group.Go(func() error {
			for _, input := range n.inputs {
				select {
				case <-done[input.task()]:
				case <-ctx.Done():
				}
			}
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			start := time.Now()
			if err := n.run(ctx); err != nil {
				return err
			}
			slog.Debug("Finished "+n.name, "took", time.Since(start).Round(time.Millisecond))
			close(done[n])
			return nil
		})
	}
	return group.Wait()
}
