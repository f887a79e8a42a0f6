package cli

import (
	"os"

	"github.com/spf13/cobra"

	"slipway/internal/assets"
)

func graphCommand() *cobra.Command {
	var file string
	cmd := &cobra.Command{
		Use:     "graph",
		Short:   "Print the steps that make the assets, for Graphviz",
		Example: "  slipway graph | dot -Tsvg > graph.svg",
		Args:    noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if file != "" {
				return os.WriteFile(file, []byte(assets.DOT()), 0o644)
			}
			_, err := cmd.OutOrStdout().Write([]byte(assets.DOT()))
			return err
		},
	}
	cmd.Flags().StringVar(&file, "output-file", "", "write to this file instead of standard output")
	return cmd
}
