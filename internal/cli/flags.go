package cli

import (
	"errors"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"slipway/internal/install"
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
		return errors.New("use " + oneOf(c.words))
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

// dirFlag takes the install directory.
type dirFlag string

func (d *dirFlag) String() string { return string(*d) }

func (d *dirFlag) Type() string { return "string" }

func (d *dirFlag) Set(given string) error {
	if given == "" {
		return errors.New("name a directory, or leave the flag out for the current one")
	}
	path, err := install.ExpandHome(given)
	*d = dirFlag(path)
	return err
}

// limit is a flag that takes a length of time. It is zero until it is given.
type limit time.Duration

func timeoutFlag(cmd *cobra.Command, timeout *time.Duration, usage string) {
	cmd.Flags().Var((*limit)(timeout), "timeout", usage)
}

func (l *limit) String() string {
	if *l == 0 {
		return ""
	}
	return time.Duration(*l).String()
}

func (l *limit) Type() string { return "duration" }

func (l *limit) Set(given string) error {
	duration, err := time.ParseDuration(given)
	if err != nil || duration <= 0 {
		return errors.New("write a time above zero with its unit, such as 90s, 30m or 1h")
	}
	*l = limit(duration)
	return nil
}
