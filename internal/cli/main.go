// Package cli is the command line: flags in, results out. root.go lists the commands.
package cli

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"slipway/internal/install"
	"slipway/internal/shell"
)

// Main runs the command in os.Args and returns its exit code.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// A second signal ends the process at once.
	context.AfterFunc(ctx, stop)

	a := &app{}
	a.console = console(&a.level)
	slog.SetDefault(slog.New(a.console))

	err := a.root().ExecuteContext(ctx)
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		slog.Error("Interrupted. Run the command again to go on.")
		return int(install.ExitInterrupted)
	}
	if status, ok := errors.AsType[shell.ExitStatus](err); ok {
		return int(status)
	}
	slog.Error(err.Error() + advice(err))
	if exit, ok := errors.AsType[*install.ExitError](err); ok {
		return int(exit.Code)
	}
	return int(install.ExitFailure)
}

// advice completes an error that ends in the system's own words for what any command can meet.
func advice(err error) string {
	for refusal, next := range map[syscall.Errno]string{
		syscall.ENOENT:  "check the path",
		syscall.ENOTDIR: "check the path",
		syscall.EISDIR:  "check the path",
		syscall.EACCES:  "change its owner or mode, or name another place",
		syscall.EROFS:   "name a place that can be written",
		syscall.ENOSPC:  "make room, and run the command again",
	} {
		if errors.Is(err, refusal) && strings.HasSuffix(err.Error(), refusal.Error()) {
			return "; " + next
		}
	}
	return ""
}
