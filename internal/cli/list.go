package cli

import (
	"context"

	"github.com/spf13/cobra"

	"slipway/internal/install"
	"slipway/internal/installconfig"
)

func listCommand() *cobra.Command {
	const example = "  slipway list clusters\n  slipway list clusters --platform aws --region us-east-1"
	cmd := &cobra.Command{Use: "clusters", Short: "Show the clusters found on a platform", Example: example, Args: noArguments}
	platform := installconfig.PlatformLocal
	choiceFlag(cmd, &platform, "platform", "", "where to look", install.Provisioners()...)
	region := cmd.Flags().String("region", "", "the region to look in, on a cloud")
	return group("list", "Show what exists on a platform", example,
		reportingDespiteErrors(cmd, func(ctx context.Context, _ []string) (install.Clusters, error) {
			return install.ListClusters(ctx, platform, *region)
		}))
}
