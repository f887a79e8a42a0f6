// Package form asks the user questions on a terminal.
package form

import (
	"context"
	"errors"
	"os"

	"golang.org/x/term"

	"slipway/internal/install"
	"slipway/internal/installconfig/starter"
)

var errLeft = &install.ExitError{
	Code: install.ExitInterrupted,
	Err:  errors.New("the form was left, and nothing was written; run the command again, or give the answers as flags"),
}

// Ask fills in the answers for a first install-config. Without a terminal they keep their defaults.
func Ask(ctx context.Context, answers starter.Answers) error {
	if !attended() {
		return nil
	}
	// The library's own way with a dumb terminal asks the hidden questions too, and cannot be interrupted.
	if _, height, _ := term.GetSize(int(os.Stderr.Fd())); os.Getenv("TERM") == "dumb" || height > 0 && height < pageHeight {
		return askInLines(ctx, answers)
	}
	return askInPages(ctx, answers)
}

// accept records an answer, and says what is wrong with it.
func accept(answers starter.Answers, question starter.Question, typed string) (err error) {
	if answers[question.Flag], err = install.AnswerOf(question, typed); err != nil {
		return err
	}
	// What a platform still lacks is for the later questions to say.
	if question.Flag == starter.Platform {
		return nil
	}
	return answers.Check(question)
}

// attended reports whether someone can both see a question and answer it.
func attended() bool {
	return term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stderr.Fd()))
}
