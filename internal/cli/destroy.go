package cli

import (
	"github.com/spf13/cobra"

	"slipway/internal/install"
)

func (a *app) destroy() *cobra.Command {
	return group("destroy", "Remove a cluster, or its bootstrap machine", "  slipway destroy cluster --dir demo",
		a.destroyBootstrap(), a.destroyCluster())
}

func (a *app) destroyBootstrap() *cobra.Command {
	return &cobra.Command{
		Use:     "bootstrap",
		Short:   "Remove the bootstrap machine, once bootstrap is complete",
		Example: "  slipway destroy bootstrap --dir demo",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return install.DestroyBootstrap(cmd.Context(), a.directory())
		},
	}
}

func (a *app) destroyCluster() *cobra.Command {
	var opts install.DestroyOptions
	cmd := &cobra.Command{
		Use:     "cluster",
		Short:   "Remove the cluster's machines and all their data",
		Long:    "Remove all that the cluster has on its platform. The install directory's files stay.",
		Example: "  slipway destroy cluster --dir demo\n  slipway destroy cluster --platform local --infra-id demo-x7k2p",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !cmd.Flags().Changed("infra-id") {
				opts.Dir = a.directory()
			}
			return install.DestroyCluster(cmd.Context(), opts)
		},
	}
	choiceFlag(cmd, &opts.Platform, "platform", "", "where the cluster is, when its install directory is lost", install.Provisioners()...)
	cmd.Flags().StringVar(&opts.InfraID, "infra-id", "", `which cluster it is, as "slipway list clusters" shows it`)
	cmd.MarkFlagsRequiredTogether("platform", "infra-id")
	cmd.Flags().BoolVar(&opts.DryRun, "dry-run", false, "say what would be removed, and remove nothing")
	cmd.Flags().DurationVar(&opts.Timeout, "timeout", install.DefaultDestroyTimeout, "how long to go on trying")
	return cmd
}
