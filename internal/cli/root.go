package cli

import (
	"log/slog"

	"github.com/spf13/cobra"

	"slipway/internal/install"
)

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
		"  slipway create install-config --dir demo\n  slipway create manifests --dir demo\n  slipway create cluster --dir demo",
		a.create(),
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
	root.Version = install.ThisBuild().Version
	// Cobra's own flag comes too late to be told from one with a value, so "-v create cluster" would print the version and succeed.
	root.Flags().Bool("version", false, "print Slipway's version")
	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"})
	help.Example = "  slipway help create manifests"
	root.SetFlagErrorFunc(misused)
	a.dir = "."
	root.PersistentFlags().Var((*dirFlag)(&a.dir), "dir", "the install directory")
	cobra.CheckErr(root.MarkPersistentFlagDirname("dir"))
	root.PersistentFlags().Var(levelFlag{&a.level}, "log-level", "the least that is worth showing: debug, info, warn or error")
	return root
}

func (a *app) create() *cobra.Command {
	cmd := group("create", "Make a cluster's assets, or the cluster", "  slipway create ignition-configs --dir demo",
		a.createInstallConfig(),
		a.createManifests(),
		a.createIgnitionConfigs(),
		a.createSingleNodeIgnitionConfig(),
		a.createInfrastructure(),
		a.createCluster(),
	)
	cmd.SuggestFor = []string{"install", "new"}
	return cmd
}

// directory returns the install directory, and from then on also logs to the file there.
func (a *app) directory() string {
	slog.SetDefault(slog.New(slog.NewMultiHandler(a.console, fileLog(a.dir))))
	return a.dir
}
