// Package cli is the command line: flags in, results out.
package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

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
		syscall.EACCES: "change its owner or mode, or name another place",
		syscall.EROFS:  "name a place that can be written",
		syscall.ENOSPC: "make room, and run the command again",
	} {
		if errors.Is(err, refusal) && strings.HasSuffix(err.Error(), refusal.Error()) {
			return "; " + next
		}
	}
	return ""
}

// Root is the whole command line, for the tools that document it.
func Root() *cobra.Command { return (&app{}).root() }

// app holds the global flags.
type app struct {
	dir     string
	level   slog.LevelVar
	console slog.Handler
}

func (a *app) root() *cobra.Command {
	root := group("slipway", "Install OpenShift and OKD clusters, or a Kubernetes one on this machine",
		"  slipway create manifests --dir demo",
		group("create", "Make a cluster's assets, or the cluster", "  slipway create ignition-configs --dir demo",
			a.createInstallConfig(),
			a.createManifests(),
			a.createIgnitionConfigs(),
			a.createSingleNodeIgnitionConfig(),
			a.createInfrastructure(), a.createCluster(),
		),
		a.preflight(),
		a.waitFor(),
		a.gather(),
		a.destroy(),
		a.status(),
		a.analyze(),
		listCommand(),
		a.inspect(),
		a.ssh(),
		nodeImageCommand(),
		a.diff(),
		a.validate(),
		a.explain(),
		a.schema(),
		a.machineConfig(),
		graphCommand(),
		a.coreOS(),
		a.version(),
		completionCommand(),
		unsupported("agent"),
		unsupported("image-based"),
	)
	root.SilenceErrors, root.SilenceUsage = true, true
	root.CompletionOptions.DisableDefaultCmd = true
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %q", err, cmd.CommandPath()+" --help")
	})
	root.PersistentFlags().StringVar(&a.dir, "dir", ".", "the install directory")
	cobra.CheckErr(root.MarkPersistentFlagDirname("dir"))
	root.PersistentFlags().Var(levelFlag{&a.level}, "log-level", "the least that is worth showing: debug, info, warn or error")
	return root
}

// directory returns the install directory, and from then on also logs to the file there.
func (a *app) directory() string {
	file := lineHandler{out: newLogFile(filepath.Join(a.dir, ".openshift_install.log")), level: slog.LevelDebug, format: fileLine}
	slog.SetDefault(slog.New(slog.NewMultiHandler(a.console, file)))
	return a.dir
}

// group is a command that only holds others. Unlike cobra's default, it fails when given none of them.
func group(name, short, example string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use: name, Short: short, Example: example,
		Args: cobra.ArbitraryArgs,
		// A mistyped command is better news than the flags that it would have had.
		FParseErrWhitelist:         cobra.FParseErrWhitelist{UnknownFlags: true},
		SuggestionsMinimumDistance: 2,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				cmd.PrintErrln(cmd.UsageString())
				return fmt.Errorf("%q needs a command", cmd.CommandPath())
			}
			advice := fmt.Sprintf("see %q", cmd.CommandPath()+" --help")
			if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
				advice = "did you mean " + strings.Join(near, " or ") + "?"
			}
			return fmt.Errorf("%q has no command %q; %s", cmd.CommandPath(), args[0], advice)
		},
	}
	cmd.AddCommand(commands...)
	return cmd
}

// unsupported stands in for one of openshift-install's command trees.
func unsupported(name string) *cobra.Command {
	return &cobra.Command{
		Use: name, Hidden: true, DisableFlagParsing: true,
		RunE: func(*cobra.Command, []string) error {
			return fmt.Errorf("Slipway has no %s installer; use openshift-install for that", name)
		},
	}
}
