package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// choice is a flag that takes one of a few words.
type choice[T ~string] struct {
	value *T
	words []string
}

func choiceFlag[T ~string](cmd *cobra.Command, value *T, name, shorthand, usage string, words ...string) {
	cmd.Flags().VarP(choice[T]{value, words}, name, shorthand, usage)
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)))
}

func (c choice[T]) String() string { return string(*c.value) }

func (c choice[T]) Type() string { return strings.Join(c.words, "|") }

func (c choice[T]) Set(word string) error {
	if !slices.Contains(c.words, word) {
		return errors.New("use " + strings.Join(c.words, " or "))
	}
	*c.value = T(word)
	return nil
}

// levelFlag takes every level that openshift-install does.
type levelFlag struct{ level *slog.LevelVar }

var levels = map[string]slog.Level{
	"trace": slog.LevelDebug, "debug": slog.LevelDebug,
	"info": slog.LevelInfo,
	"warn": slog.LevelWarn, "warning": slog.LevelWarn,
	"error": slog.LevelError, "fatal": slog.LevelError, "panic": slog.LevelError,
}

func (f levelFlag) String() string { return levelName(f.level.Level()) }

func (f levelFlag) Type() string { return "level" }

func (f levelFlag) Set(name string) error {
	level, ok := levels[strings.ToLower(name)]
	if !ok {
		return errors.New("use debug, info, warn or error")
	}
	f.level.Set(level)
	return nil
}

// outputFlag adds -o to a command that reports. The function that it returns
// prints a result on standard output, as JSON or as its own text.
func outputFlag(cmd *cobra.Command) func(result fmt.Stringer) error {
	format := "text"
	choiceFlag(cmd, &format, "output", "o", "the form of the result", "text", "json")
	return func(result fmt.Stringer) error {
		if format == "text" {
			_, err := fmt.Fprintln(cmd.OutOrStdout(), result)
			return err
		}
		encoder := json.NewEncoder(cmd.OutOrStdout())
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		return encoder.Encode(result)
	}
}
