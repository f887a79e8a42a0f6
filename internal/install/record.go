package install

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"slipway/internal/workdir"
)

// locker makes a change to a directory while it is locked.
type locker func(change func(*Dir) error) error

// note records what a wait has learnt, unless a create holds the directory and will learn it too.
func note(ctx context.Context, dir *workdir.Snapshot[State], reach func(*Progress)) {
	if !dir.HasState() {
		return
	}
	err := reopen(ctx, dir, func(locked *Dir) error { return advance(locked, reach) })
	if _, busy := errors.AsType[*workdir.BusyError](err); err != nil && !busy {
		slog.Warn("Could not record the cluster's progress: " + err.Error())
	}
}

// reopen briefly locks a directory that was read before a long wait.
func reopen(ctx context.Context, dir *workdir.Snapshot[State], change func(*Dir) error) error {
	locked, err := Open(ctx, dir.Path(), "wait-for")
	if err != nil {
		return err
	}
	defer locked.Close()
	if locked.State.Identity != dir.State.Identity {
		return fmt.Errorf("%q now holds another cluster", dir.Path())
	}
	return change(locked)
}
