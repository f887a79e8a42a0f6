package cli

import (
	"errors"
	"fmt"
	"os"
	"time"

	"charm.land/huh/v2"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"slipway/internal/install"
)

func (a *app) destroy() *cobra.Command {
	return group("destroy", "Remove a cluster, or its bootstrap machine", "  slipway destroy cluster --dir demo",
		a.destroyBootstrap(), a.destroyCluster())
}

func (a *app) destroyBootstrap() *cobra.Command {
	var timeout time.Duration
	cmd := &cobra.Command{
		Use:     "bootstrap",
		Short:   "Remove the bootstrap machine, once bootstrap is complete",
		Example: "  slipway destroy bootstrap --dir demo",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return install.DestroyBootstrap(cmd.Context(), a.directory(), timeout)
		},
	}
	cmd.Flags().DurationVar(&timeout, "timeout", 0, destroyTimeoutUsage)
	return cmd
}

const destroyTimeoutUsage = "how long to go on trying, in place of 10m on this machine and 1h on a cloud"

func (a *app) destroyCluster() *cobra.Command {
	var opts install.DestroyOptions
	cmd := &cobra.Command{
		Use:   "cluster",
		Short: "Remove the cluster's machines and all their data",
		Long:  "Remove all that the cluster has on its platform. The install directory's files stay.",
		Example: "  slipway destroy cluster --dir demo\n  slipway destroy cluster --dir demo --dry-run\n" +
			"  slipway destroy cluster --platform aws --region us-east-1 --infra-id demo-x7k2p",
		Args: cobra.NoArgs,
	}
	whereFlags(cmd, &opts.Where)
	cmd.MarkFlagsRequiredTogether("platform", "infra-id")
	cmd.Flags().BoolVar(&opts.DryRun, "dry-run", false, "list what would be removed, and remove nothing")
	cmd.Flags().DurationVar(&opts.Timeout, "timeout", 0, destroyTimeoutUsage)
	yes, show := cmd.Flags().Bool("yes", false, "agree to any question"), outputFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if !cmd.Flags().Changed("infra-id") {
			opts.Dir = a.directory()
		}
		opts.Confirm = func(question string) error { return confirm(cmd, question, *yes) }
		changes, err := install.DestroyCluster(cmd.Context(), opts)
		if err != nil || !opts.DryRun && !cmd.Flags().Changed("output") {
			return err
		}
		return show(changes)
	}
	return cmd
}

// whereFlags adds the flags that name a cluster whose install directory is lost.
func whereFlags(cmd *cobra.Command, where *install.Where) {
	choiceFlag(cmd, &where.Platform, "platform", "", "where the cluster is, when its install directory is lost", install.Provisioners()...)
	cmd.Flags().StringVar(&where.Region, "region", "", "its region, on a cloud")
	cmd.Flags().StringVar(&where.InfraID, "infra-id", "", `which cluster it is, as "slipway list clusters" shows it`)
}

func confirm(cmd *cobra.Command, question string, yes bool) error {
	if yes {
		return nil
	}
	if !term.IsTerminal(int(os.Stdin.Fd())) {
		return fmt.Errorf("%s Nothing was removed; --dry-run lists what would be, and --yes agrees", question)
	}
	agreed := false
	form := huh.NewForm(huh.NewGroup(huh.NewConfirm().Title(question).Value(&agreed))).WithOutput(cmd.ErrOrStderr())
	if form.RunWithContext(cmd.Context()) != nil || !agreed {
		return errors.New("nothing was removed")
	}
	return nil
}
