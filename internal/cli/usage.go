package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

// misused points from a mistake on the command line to the command's help.
func misused(cmd *cobra.Command, mistake error) error {
	return fmt.Errorf("%w; see %q", mistake, cmd.CommandPath()+" --help")
}

// noArguments and arguments never quote what they were given, which may be part of a secret that lacked its quotes.
func noArguments(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	return misused(cmd, fmt.Errorf("%q takes only flags, such as --dir for the install directory", cmd.CommandPath()))
}

func arguments(count cobra.PositionalArgs) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if count(cmd, args) == nil {
			return nil
		}
		_, wanted, _ := strings.Cut(cmd.Use, " ")
		example, _, _ := strings.Cut(strings.TrimSpace(cmd.Example), "\n")
		return fmt.Errorf("%q takes %s, as in: %s", cmd.CommandPath(), wanted, example)
	}
}

// group is a command that only holds others. Unlike cobra's default, it fails when given none of them.
func group(name, short, example string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use: name, Short: short, Example: example,
		Args: cobra.ArbitraryArgs,
		// A mistyped command is better news than the flags that it would have had.
		FParseErrWhitelist:         cobra.FParseErrWhitelist{UnknownFlags: true},
		SuggestionsMinimumDistance: 2,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				return unknownCommand(cmd, args[0])
			}
			cmd.PrintErrln(cmd.UsageString())
			return fmt.Errorf("%q needs one of these commands", cmd.CommandPath())
		},
	}
	cmd.AddCommand(commands...)
	return cmd
}

// unknownCommand suggests those that are spelt alike, and those that have the name one level down.
func unknownCommand(parent *cobra.Command, name string) error {
	unknown := fmt.Errorf("%q has no command %q", parent.CommandPath(), name)
	near := parent.SuggestionsFor(name)
	for _, child := range parent.Commands() {
		if found, _, _ := child.Find([]string{name}); found != child {
			near = append(near, fmt.Sprintf("%q", child.Name()+" "+name))
		}
	}
	if len(near) == 0 {
		return misused(parent, unknown)
	}
	return fmt.Errorf("%w; did you mean %s?", unknown, oneOf(near))
}

// oneOf words a choice as "a, b or c".
func oneOf(words []string) string {
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " or " + words[last]
	}
	return words[0]
}

// unsupported stands in for one of openshift-install's command trees.
func unsupported(name string) *cobra.Command {
	return &cobra.Command{
		Use: name, Hidden: true, DisableFlagParsing: true,
		RunE: func(*cobra.Command, []string) error {
			return fmt.Errorf("Slipway has no %s installer; use openshift-install for that", name)
		},
	}
}
