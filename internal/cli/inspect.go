package cli

import (
	"context"

	"github.com/spf13/cobra"

	"slipway/internal/install"
)

func (a *app) inspect() *cobra.Command {
	const example = "  slipway inspect architecture --dir demo\n" +
		"  slipway inspect architecture --platform aws --region us-east-1 --infra-id demo-x7k2p\n" +
		"  slipway inspect architecture --platform azure -o json"
	cmd := &cobra.Command{
		Use:   "architecture",
		Short: "Show which layout each part of a cluster's infrastructure has",
		Long: "Show which layout each part of a cluster's infrastructure has, whoever installed it, and what would align it with the current one.\n" +
			"With --platform but no --infra-id, do so for every cluster that is found. Nothing is changed.",
		Example: example,
		Args:    noArguments,
	}
	var where install.Where
	whereFlags(cmd, &where)
	return group("inspect", "Examine a live cluster's cloud resources", example,
		reportingDespiteErrors(cmd, func(ctx context.Context, _ []string) (install.Inspections, error) {
			where.Dir = a.dir
			return install.InspectArchitecture(ctx, where)
		}))
}
