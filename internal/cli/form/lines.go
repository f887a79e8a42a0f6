package form

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"

	"slipway/internal/installconfig/starter"
)

// askInLines is for a terminal that cannot show pages.
func askInLines(ctx context.Context, answers starter.Answers) error {
	for _, question := range starter.Questions {
		if !answers.Asks(question) {
			continue
		}
		if err := askUntilValid(ctx, answers, question); err != nil {
			return err
		}
	}
	return nil
}

func askUntilValid(ctx context.Context, answers starter.Answers, question starter.Question) error {
	fmt.Fprintf(os.Stderr, "\n%s: %s\n", question.Title, question.Help)
	if question.Choices != nil {
		fmt.Fprintln(os.Stderr, "One of:", strings.Join(question.Choices, ", "))
	}
	label := "> "
	if usual := answers.Defaults()[question.Flag]; usual != "" {
		label = "[" + usual + "] > "
	}
	for {
		typed, err := prompt(ctx, label, question.Secret)
		if err != nil {
			return err
		}
		problem := errors.New("that is not one of the choices")
		if typed == "" || question.Choices == nil || slices.Contains(question.Choices, typed) {
			problem = accept(answers, question, typed)
		}
		if problem == nil {
			return nil
		}
		fmt.Fprintln(os.Stderr, problem)
	}
}

// prompt reads a line from the terminal. It gives errLeft if the input or the context ends first.
func prompt(ctx context.Context, label string, secret bool) (string, error) {
	terminal := int(os.Stdin.Fd())
	state, err := term.GetState(terminal)
	if err != nil {
		return "", err
	}
	// A secret's reader may be left behind, with the echo off.
	defer func() { _ = term.Restore(terminal, state) }()
	fmt.Fprint(os.Stderr, label)
	lines := make(chan []byte, 1)
	go func() {
		defer close(lines)
		if line, err := readLine(terminal, secret); err == nil {
			lines <- line
		}
	}()
	select {
	case line, typed := <-lines:
		if typed {
			return strings.TrimSpace(string(line)), nil
		}
	case <-ctx.Done():
	}
	fmt.Fprintln(os.Stderr)
	return "", errLeft
}

func readLine(terminal int, secret bool) ([]byte, error) {
	if secret {
		defer fmt.Fprintln(os.Stderr)
		return term.ReadPassword(terminal)
	}
	// A terminal gives one line at a time, so the buffer takes nothing from the next question.
	return bufio.NewReader(os.Stdin).ReadBytes('\n')
}
