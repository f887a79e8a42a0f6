package cli

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"slipway/internal/install"
)

func (a *app) createCluster() *cobra.Command {
	cmd := a.provisioning(install.CreateCluster, &cobra.Command{
		Use:   "cluster",
		Short: "Make the assets and the machines, and wait for the cluster",
		Long: "Go from install-config.yaml, and the manifests as you left them, to a running cluster.\n" +
			"Run it again to resume an interrupted one, or to restart a stopped local cluster with its data.",
		Example: "  slipway create cluster --dir demo\n  slipway create cluster --dir demo --dry-run",
	})
	// The password is never printed; scripts written for openshift-install pass the flag all the same.
	cmd.Flags().Bool("skip-password-print", false, "")
	cobra.CheckErr(cmd.Flags().MarkHidden("skip-password-print"))
	return cmd
}

func (a *app) createInfrastructure() *cobra.Command {
	return a.provisioning(install.CreateInfrastructure, &cobra.Command{
		Use:     "infrastructure",
		Short:   "Make the assets and the machines, without waiting for the cluster",
		Example: "  slipway create infrastructure --dir demo\n  slipway create infrastructure --dir demo --dry-run -o json",
	})
}

// provisioning completes a command that makes machines.
func (a *app) provisioning(create func(context.Context, install.ClusterOptions) error, cmd *cobra.Command) *cobra.Command {
	var opts install.ClusterOptions
	options, show := assetFlags(cmd), outputFlag(cmd)
	timeoutFlag(cmd, &opts.Timeout, stageTimeoutUsage)
	dryRun := cmd.Flags().Bool("dry-run", false, "list what would be made, and change nothing")
	cmd.Args = noArguments
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *dryRun {
			opts.Options = options(a.dir)
			changes, err := install.PlanInfrastructure(cmd.Context(), opts)
			if err != nil {
				return err
			}
			return show(changes)
		}
		opts.Options = options(a.directory())
		opts.PreserveBootstrap = os.Getenv("OPENSHIFT_INSTALL_PRESERVE_BOOTSTRAP") != ""
		return create(cmd.Context(), opts)
	}
	return cmd
}
