package cli

import (
	"context"

	"github.com/spf13/cobra"

	"slipway/internal/install"
)

func (a *app) status() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "status",
		Short:   "Show where the cluster stands",
		Example: "  slipway status --dir demo\n  slipway status --dir demo -o json",
		Args:    noArguments,
	}
	return reporting(cmd, func(ctx context.Context, _ []string) (*install.Status, error) { return install.ReadStatus(ctx, a.dir) })
}
