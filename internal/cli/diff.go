package cli

import (
	"context"

	"github.com/spf13/cobra"

	"slipway/internal/install"
)

func (a *app) diff() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff",
		Short: "Show your edits, and what the next create would change",
		Long: "Show, field by field, what you have edited and what the next create would change. Secrets are masked,\n" +
			"and nothing is written. It fails if that create would.",
		Example: "  slipway diff --dir demo\n  slipway diff --dir demo -o json",
		Args:    noArguments,
	}
	options := assetFlags(cmd)
	return reportingDespiteErrors(cmd, func(ctx context.Context, _ []string) (*install.Changes, error) {
		return install.Diff(ctx, options(a.dir))
	})
}
