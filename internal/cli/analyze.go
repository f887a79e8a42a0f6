package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"slipway/internal/install"
)

func (a *app) analyze() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "analyze",
		Short: "Name the likely causes of a failed install, from a log bundle",
		Long: "Read a bundle from \"gather bootstrap\", Slipway's or openshift-install's, and list the likely causes of the\n" +
			"failure, each with its evidence and what to do next. The exit code is 0 whatever is found.",
		Example: "  slipway analyze --dir demo\n  slipway analyze --file log-bundle-20300101120000.tar.gz -o json",
	}
	file := cmd.Flags().String("file", "", "the `bundle` to read, if not the newest in the install directory")
	cobra.CheckErr(cmd.MarkFlagFilename("file", "gz", "tgz"))
	return reporting(cmd, func(ctx context.Context, rest []string) (fmt.Stringer, error) {
		if len(rest) > 0 {
			return nil, fmt.Errorf("%q needs --file before it", rest[0])
		}
		return install.Analyze(ctx, a.dir, *file)
	})
}
