package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"slipway/internal/cli/form"
	"slipway/internal/install"
	"slipway/internal/installconfig/starter"
)

func (a *app) createInstallConfig() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "install-config",
		Short: "Write a first install-config.yaml",
		Long: "Ask a few questions, and write install-config.yaml. With any of the flags below, or without a terminal,\n" +
			"nothing is asked and the rest take their defaults. An install-config that exists is checked, and never replaced.",
		Example: "  slipway create install-config --dir demo\n" +
			"  slipway create install-config --dir prod --platform none --name prod --base-domain example.com --pull-secret pull-secret.json",
		Args: noArguments,
	}
	typed := make([]string, len(starter.Questions))
	for i, question := range starter.Questions {
		if question.Choices != nil {
			choiceFlag(cmd, &typed[i], question.Flag, "", question.Help, question.Choices...)
		} else {
			cmd.Flags().StringVar(&typed[i], question.Flag, "", question.Help)
		}
	}
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		answers := starter.Answers{}
		for i, question := range starter.Questions {
			if !cmd.Flags().Changed(question.Flag) {
				continue
			}
			if answers[question.Flag], err = install.AnswerOf(question, typed[i]); err != nil {
				return fmt.Errorf("--%s: %w", question.Flag, err)
			}
		}
		opts := install.Options{Dir: a.directory(), Invoker: invoker(), Release: releaseEnvironment()}
		return install.CreateInstallConfig(cmd.Context(), opts, answers, form.Ask)
	}
	return cmd
}
