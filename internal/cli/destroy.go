package cli

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"slipway/internal/cli/form"
	"slipway/internal/install"
)

func (a *app) destroy() *cobra.Command {
	cmd := group("destroy", "Remove a cluster, or its bootstrap machine", "  slipway destroy cluster --dir demo",
		a.destroyBootstrap(), a.destroyCluster())
	cmd.SuggestFor = []string{"delete", "remove", "uninstall"}
	return cmd
}

func (a *app) destroyBootstrap() *cobra.Command {
	var timeout time.Duration
	cmd := &cobra.Command{
		Use:     "bootstrap",
		Short:   "Remove the bootstrap machine, once bootstrap is complete",
		Example: "  slipway destroy bootstrap --dir demo",
		Args:    noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return install.DestroyBootstrap(cmd.Context(), a.directory(), timeout)
		},
	}
	timeoutFlag(cmd, &timeout, destroyTimeoutUsage)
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
		Args: noArguments,
	}
	whereFlags(cmd, &opts.Where)
	cmd.Flags().BoolVar(&opts.DryRun, "dry-run", false, "list what would be removed, and remove nothing")
	timeoutFlag(cmd, &opts.Timeout, destroyTimeoutUsage)
	yes, show := cmd.Flags().Bool("yes", false, "agree to any question"), outputFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		switch lost := cmd.Flags().Changed("infra-id"); {
		case lost != cmd.Flags().Changed("platform"):
			return errors.New(`--platform and --infra-id go together; "slipway list clusters" shows the infra IDs`)
		case !lost:
			opts.Dir = a.directory()
		}
		opts.Confirm = func(question string) error {
			if *yes {
				return nil
			}
			return form.ConfirmRemoval(cmd.Context(), question)
		}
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
