package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"slipway/internal/install"
)

func (a *app) ssh() *cobra.Command {
	return &cobra.Command{
		Use:   "ssh NODE [-- COMMAND]",
		Short: "Log in to a node of a local cluster, or run a command there",
		Long: "Log in as core, who may use sudo. Nodes are named bootstrap, master-N and worker-N.\n" +
			"As with ssh, the node's shell reads the command, and its exit status becomes ours.",
		Example: "  slipway ssh --dir demo master-0\n  slipway ssh --dir demo worker-1 -- journalctl -u kubelet",
		Args:    arguments(cobra.MinimumNArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			return install.SSH(cmd.Context(), a.dir, args[0], strings.Join(args[1:], " "))
		},
	}
}

func nodeImageCommand() *cobra.Command {
	const example = "  slipway node-image build"
	cmd := &cobra.Command{
		Use:     "build",
		Short:   "Build the node image now, rather than with the first local cluster, and print where it is",
		Example: example,
		Args:    noArguments,
	}
	return group("node-image", "Manage the image that local nodes start from", example,
		reporting(cmd, func(ctx context.Context, _ []string) (install.NodeImage, error) { return install.BuildNodeImage(ctx) }))
}
