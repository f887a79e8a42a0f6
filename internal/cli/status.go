package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"slipway/internal/install"
	"slipway/internal/installconfig"
)

func (a *app) status() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "status",
		Short:   "Show where the cluster stands",
		Example: "  slipway status --dir demo\n  slipway status --dir demo -o json",
		Args:    cobra.NoArgs,
	}
	show := outputFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		status, err := install.ReadStatus(cmd.Context(), a.dir)
		if err != nil {
			return err
		}
		return show(status)
	}
	return cmd
}

func listCommand() *cobra.Command {
	const example = "  slipway list clusters\n  slipway list clusters --platform aws --region us-east-1"
	cmd := &cobra.Command{Use: "clusters", Short: "Show the clusters found on a platform", Example: example, Args: cobra.NoArgs}
	platform := installconfig.PlatformLocal
	choiceFlag(cmd, &platform, "platform", "", "where to look", install.Provisioners()...)
	region, show := cmd.Flags().String("region", "", "the region to look in, on a cloud"), outputFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		clusters, err := install.ListClusters(cmd.Context(), platform, *region)
		if clusters == nil {
			return err
		}
		return errors.Join(show(clusters), err)
	}
	return group("list", "Show what exists on a platform", example, cmd)
}
