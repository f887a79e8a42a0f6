package cli

import (
	"cmp"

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
		Args:    cobra.NoArgs,
	}
	var resolver preflight.Resolver
	cmd.Flags().Func("dns-server", "the `address` of the nodes' DNS server, to ask in place of this machine's resolver", func(text string) (err error) {
		resolver, err = preflight.ParseResolver(text)
		return err
	})
	options, show := assetFlags(cmd), outputFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		report, err := install.Preflight(cmd.Context(), options(a.dir), resolver)
		if err != nil {
			return err
		}
		return cmp.Or(show(report), report.Err())
	}
	return cmd
}
