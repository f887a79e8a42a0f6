package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"slipway/internal/cli"
)

// all lists a command and those below it, apart from the hidden ones.
func all(cmd *cobra.Command) []*cobra.Command {
	found := []*cobra.Command{cmd}
	for _, child := range cmd.Commands() {
		if child.IsAvailableCommand() {
			found = append(found, all(child)...)
		}
	}
	return found
}

func commands() string {
	root := cli.Root()
	var text strings.Builder
	text.WriteString(generated + "# Commands\n\nEvery command takes these:\n" + flagTable(root.PersistentFlags()))
	for _, cmd := range all(root) {
		if cmd.HasSubCommands() {
			continue
		}
		fmt.Fprintf(&text, "\n## %s %s\n\n%s\n", cmd.Parent().CommandPath(), cmd.Use, escape(cmp.Or(cmd.Long, cmd.Short+".")))
		fmt.Fprintf(&text, "\n```sh\n%s\n```\n", strings.ReplaceAll(strings.TrimSpace(cmd.Example), "\n  ", "\n"))
		text.WriteString(flagTable(cmd.LocalFlags()))
	}
	return text.String()
}

func flagTable(flags *pflag.FlagSet) string {
	if !flags.HasAvailableFlags() {
		return ""
	}
	var text strings.Builder
	text.WriteString("\n| Flag | Meaning |\n|---|---|\n")
	flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Hidden {
			return
		}
		value, usage := pflag.UnquoteUsage(flag)
		name := strings.TrimSpace("--" + flag.Name + " " + value)
		if flag.Shorthand != "" {
			name = "-" + flag.Shorthand + ", " + name
		}
		fmt.Fprintf(&text, "| `%s` | %s |\n", cell(name), cell(escape(usage)))
	})
	return text.String()
}

// escape makes a paragraph of help text, in which angle brackets and stars are meant literally.
var escape = strings.NewReplacer("<", `\<`, "*", `\*`, "\n", " ").Replace

func cell(text string) string { return strings.ReplaceAll(text, "|", `\|`) }
