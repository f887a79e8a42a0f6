package install

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"al.essio.dev/pkg/shellescape"

	"slipway/internal/workdir"
)

// explainBootstrap gathers and analyses after a wait that has failed. It only adds to that failure, so it returns none.
func explainBootstrap(ctx context.Context, dir *workdir.Snapshot[State], failure error) {
	if !bootstrapFailed(ctx, failure) {
		return
	}
	slog.Info("Bootstrap has failed. Gathering the machines' logs, to find out why.")
	if _, err := gatherIn(ctx, dir.State, GatherOptions{Dir: dir.Path()}, failure); err != nil && ctx.Err() == nil {
		slog.Warn(fmt.Sprintf("Gathering failed: %s.", err))
	}
}

// adviseGathering adds the next step to the error of a wait that has failed.
func adviseGathering(ctx context.Context, dir *workdir.Snapshot[State], failure error) error {
	if !bootstrapFailed(ctx, failure) {
		return failure
	}
	command := "slipway gather bootstrap --dir " + shellescape.Quote(dir.Path())
	if _, err := locateIn(dir); err != nil {
		command += " --bootstrap ADDRESS --master ADDRESS,ADDRESS,ADDRESS"
	}
	return fmt.Errorf("%w\nTo collect the machines' logs and find the cause, run: %s", failure, command)
}

func bootstrapFailed(ctx context.Context, err error) bool {
	exit, ok := errors.AsType[*ExitError](err)
	return ok && exit.Code == ExitBootstrap && ctx.Err() == nil
}
