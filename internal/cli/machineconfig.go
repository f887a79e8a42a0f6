package cli

import (
	"context"

	"github.com/spf13/cobra"

	"slipway/internal/install"
)

func (a *app) machineConfig() *cobra.Command {
	return group("machine-config", "Show what nodes will get, and what a change will cost", "  slipway machine-config render worker --dir demo",
		a.renderPool(), a.diffPools())
}

func (a *app) renderPool() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "render POOL",
		Short: "List the files, units and kernel arguments that the MachineConfigs give a pool",
		Long: "Merge the directory's MachineConfigs as the cluster will, and list what the pool gets and from which object.\n" +
			"The base configs that the cluster adds itself are not shown, nor is any file's contents.",
		Example: "  slipway machine-config render worker --dir demo",
		Args:    arguments(cobra.ExactArgs(1)),
	}
	options := a.checkFlags(cmd)
	return reporting(cmd, func(ctx context.Context, args []string) (*install.PoolContents, error) {
		return install.RenderPool(ctx, options(), args[0])
	})
}

func (a *app) diffPools() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Say whether a change needs nothing, a reload, a drain or a reboot",
		Long: "Compare the machine configuration in two files or directories, pool by pool, and say what running nodes\n" +
			"would have to do. It fails if they could not take the change at all.",
		Example: "  slipway machine-config diff deployed/ proposed/\n  slipway machine-config diff old.yaml new.yaml -o json",
		Args:    arguments(cobra.ExactArgs(2)),
	}
	options := a.checkFlags(cmd)
	return reportingDespiteErrors(cmd, func(ctx context.Context, args []string) (*install.PoolUpdates, error) {
		return install.DiffPools(ctx, options(), args[0], args[1])
	})
}
