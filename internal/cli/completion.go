package cli

import "github.com/spf13/cobra"

func completionCommand() *cobra.Command {
	const bash = "  source <(slipway completion bash)"
	shell := func(name, example string, write func(root *cobra.Command) error) *cobra.Command {
		return &cobra.Command{
			Use: name, Short: "Print the completion script for " + name, Example: example, Args: noArguments,
			RunE: func(cmd *cobra.Command, _ []string) error { return write(cmd.Root()) },
		}
	}
	return group("completion", "Print a shell's completion script", bash,
		shell("bash", bash, func(root *cobra.Command) error { return root.GenBashCompletionV2(root.OutOrStdout(), true) }),
		shell("fish", "  slipway completion fish | source", func(root *cobra.Command) error { return root.GenFishCompletion(root.OutOrStdout(), true) }),
		shell("zsh", "  source <(slipway completion zsh)", func(root *cobra.Command) error { return root.GenZshCompletion(root.OutOrStdout()) }),
	)
}
