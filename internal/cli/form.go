package cli

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"strings"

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
	offers    *install.Offers
}

// askInForm fills in the answers on a terminal. Elsewhere they keep their defaults.
func askInForm(ctx context.Context, answers starter.Answers) error {
	if !term.IsTerminal(int(os.Stdin.Fd())) || !term.IsTerminal(int(os.Stderr.Fd())) {
		return nil
	}
	f := &form{typed: map[string]*string{}, offers: install.NewOffers(ctx)}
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
	return !f.platform().Asks(question)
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
	switch question.Flag {
	case starter.SSHKey:
		input.Suggestions(publicKeyFiles())
	case starter.Region:
		f.offer(input, question, starter.Platform)
	case starter.BaseDomain:
		f.offer(input, question, starter.Platform, starter.Region)
	case starter.DomainGroup:
		f.offer(input, question, starter.Platform, starter.Region, starter.BaseDomain)
	}
	return input
}

// offer shows and completes what a cloud has, given some earlier answers. It is asked in the background once the
// page is reached, and anything may be typed, so a cloud that does not answer holds up nothing.
func (f *form) offer(input *huh.Input, question starter.Question, given ...string) {
	bindings := map[string]*string{}
	for _, flag := range given {
		bindings[flag] = f.typed[flag]
	}
	choices := func() ([]string, error) {
		answers := starter.Answers{}
		for flag, typed := range bindings {
			answers[flag] = strings.TrimSpace(*typed)
		}
		return f.offers.For(question, answers)
	}
	input.SuggestionsFunc(func() []string {
		offered, _ := choices() // The description tells of a failure.
		return offered
	}, bindings).DescriptionFunc(func() string {
		switch offered, err := choices(); {
		case err != nil:
			return question.Help + "\nCannot list the choices: " + err.Error()
		case len(offered) > 0:
			return question.Help + "\nYours are: " + strings.Join(offered, ", ")
		default:
			return question.Help
		}
	}, bindings)
}

func publicKeyFiles() []string {
	home, _ := os.UserHomeDir()
	files, _ := fs.Glob(os.DirFS(home), ".ssh/*.pub")
	for i, file := range files {
		files[i] = "~/" + file
	}
	return files
}
