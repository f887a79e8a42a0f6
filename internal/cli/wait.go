package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"slipway/internal/install"
)

const stageTimeoutUsage = "how long to wait for each stage, such as 90s or 1h, in place of the platform's limits"

func (a *app) waitFor() *cobra.Command {
	milestone := func(name, short string, await func(context.Context, string, time.Duration) error) *cobra.Command {
		var timeout time.Duration
		cmd := &cobra.Command{
			Use: name, Short: short, Args: noArguments,
			Example: "  slipway wait-for " + name + " --dir demo --timeout 30m",
			RunE:    func(cmd *cobra.Command, _ []string) error { return await(cmd.Context(), a.directory(), timeout) },
		}
		timeoutFlag(cmd, &timeout, stageTimeoutUsage)
		return cmd
	}
	return group("wait-for", "Wait for a stage of the installation", "  slipway wait-for install-complete --dir demo",
		milestone("bootstrap-complete", "Wait until the bootstrap machine is no longer needed", install.WaitForBootstrap),
		milestone("install-complete", "Wait until the cluster is ready for use", install.WaitForInstall),
	)
}
