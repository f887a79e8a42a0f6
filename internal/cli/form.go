package cli

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"

	tea "charm.land/bubbletea/v2"
	"charm.land/huh/v2"
	"golang.org/x/term"

	"slipway/internal/install"
	"slipway/internal/installconfig/starter"
)

// form is the state of the questions on a terminal.
type form struct {
	// typed is by flag.
	typed map[string]*string
	// goingBack suspends validation: the library would otherwise leave a wrong answer, yet stay on its page.
	goingBack bool
}

// askInForm fills in the answers on a terminal. Elsewhere they keep their defaults.
func askInForm(ctx context.Context, answers starter.Answers) error {
	if !term.IsTerminal(int(os.Stdin.Fd())) || !term.IsTerminal(int(os.Stderr.Fd())) {
		return nil
	}
	f := &form{typed: map[string]*string{}}
	var pages []*huh.Group
	for _, question := range starter.Questions {
		f.typed[question.Flag] = new(string)
		pages = append(pages, huh.NewGroup(f.field(question)).WithHideFunc(func() bool { return f.skips(question) }))
	}
	err := huh.NewForm(pages...).WithProgramOptions(tea.WithFilter(f.watchKeys)).WithOutput(os.Stderr).RunWithContext(ctx)
	if errors.Is(err, huh.ErrUserAborted) {
		return install.ExitInterrupted.Wrap(errors.New("the form was left, and nothing was written"))
	}
	maps.Copy(answers, f.answers())
	return err
}

func (f *form) watchKeys(_ tea.Model, message tea.Msg) tea.Msg {
	if key, pressed := message.(tea.KeyPressMsg); pressed {
		f.goingBack = key.String() == "shift+tab"
	}
	return message
}

func (f *form) platform() starter.Answers {
	return starter.Answers{starter.Platform: *f.typed[starter.Platform]}
}

func (f *form) skips(question starter.Question) bool {
	return question.NotLocal && f.platform().Local()
}

func (f *form) answers() starter.Answers {
	answers := starter.Answers{}
	for _, question := range starter.Questions {
		if !f.skips(question) {
			// A field that names an unreadable file does not let the form go on.
			answers[question.Flag], _ = answerOf(question, *f.typed[question.Flag])
		}
	}
	return answers
}

func (f *form) field(question starter.Question) huh.Field {
	value := f.typed[question.Flag]
	if question.Choices != nil {
		return huh.NewSelect[string]().Title(question.Title).Description(question.Help).Options(huh.NewOptions(question.Choices...)...).Value(value)
	}
	input := huh.NewInput().Title(question.Title).Description(question.Help).Value(value).
		PlaceholderFunc(func() string { return f.platform().Defaults()[question.Flag] }, f.typed[starter.Platform]).
		Validate(func(typed string) (err error) {
			if f.goingBack {
				return nil
			}
			answers := f.answers()
			if answers[question.Flag], err = answerOf(question, typed); err != nil {
				return err
			}
			return answers.Check(question)
		})
	if question.Secret {
		input.EchoMode(huh.EchoModePassword)
	}
	if question.Flag == starter.SSHKey {
		input.Suggestions(publicKeyFiles())
	}
	return input
}

func publicKeyFiles() []string {
	home, _ := os.UserHomeDir()
	files, _ := fs.Glob(os.DirFS(home), ".ssh/*.pub")
	for i, file := range files {
		files[i] = "~/" + file
	}
	return files
}
