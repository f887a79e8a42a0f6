package cli

import (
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
	file, show := cmd.Flags().String("file", "", "the `bundle` to read, if not the newest in the install directory"), outputFlag(cmd)
	cobra.CheckErr(cmd.MarkFlagFilename("file", "gz", "tgz"))
	cmd.RunE = func(cmd *cobra.Command, rest []string) error {
		if len(rest) > 0 {
			return fmt.Errorf("%q needs --file before it", rest[0])
		}
		report, err := install.Analyze(cmd.Context(), a.dir, *file)
		if err != nil {
			return err
		}
		return show(report)
	}
	return cmd
}
