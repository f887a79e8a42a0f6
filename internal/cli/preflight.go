package cli

import (
	"context"

	"github.com/spf13/cobra"

	"slipway/internal/install"
	"slipway/internal/preflight"
)

func (a *app) preflight() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "preflight",
		Short: "Check what the cluster needs, before any machine boots",
		Long: "On the platforms none and external, list the DNS records and load balancer ports that the cluster needs,\n" +
			"and check them from this machine. On local, check that this machine can run nodes. On a cloud, check\n" +
			"permissions, quota and DNS.",
		Example: "  slipway preflight --dir demo\n  slipway preflight --dir demo --dns-server 10.0.0.2 -o json",
		Args:    noArguments,
	}
	var resolver preflight.Resolver
	cmd.Flags().Func("dns-server", "the `address` of the nodes' DNS server, to ask in place of this machine's resolver", func(text string) (err error) {
		resolver, err = preflight.ParseResolver(text)
		return err
	})
	options := assetFlags(cmd)
	return reportingDespiteErrors(cmd, func(ctx context.Context, _ []string) (*preflight.Report, error) {
		return install.Preflight(ctx, options(a.dir), resolver)
	})
}
