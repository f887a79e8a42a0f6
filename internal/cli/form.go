package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	tea "charm.land/bubbletea/v2"
	"charm.land/huh/v2"
	"golang.org/x/term"

	"slipway/internal/install"
	"slipway/internal/installconfig/starter"
)

// form is the state of the questions on a terminal.
type form struct {
	// typed is by flag.
	typed map[string]*entry
	// goingBack suspends validation: the library would otherwise leave a wrong answer, yet stay on its page.
	goingBack bool
	offers    *install.Offers
}

// entry is what has been typed into one field. The library reads it from other goroutines
// too, and notices a change by hashing the exported fields.
type entry struct {
	mutex sync.Mutex
	Text  string
}

// Get implements huh.Accessor.
func (e *entry) Get() string {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	return e.Text
}

// Set implements huh.Accessor.
func (e *entry) Set(text string) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	e.Text = text
}

// askInForm fills in the answers on a terminal. Elsewhere they keep their defaults.
func askInForm(ctx context.Context, answers starter.Answers) error {
	if !term.IsTerminal(int(os.Stdin.Fd())) || !term.IsTerminal(int(os.Stderr.Fd())) {
		return nil
	}
	f := &form{typed: map[string]*entry{}, offers: install.NewOffers(ctx)}
	var pages []*huh.Group
	for _, question := range starter.Questions {
		f.typed[question.Flag] = &entry{}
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
	return starter.Answers{starter.Platform: f.typed[starter.Platform].Get()}
}

func (f *form) skips(question starter.Question) bool {
	return !f.platform().Asks(question)
}

func (f *form) answers() starter.Answers {
	answers := starter.Answers{}
	for _, question := range starter.Questions {
		if !f.skips(question) {
			// A field that names an unreadable file does not let the form go on.
			answers[question.Flag], _ = answerOf(question, f.typed[question.Flag].Get())
		}
	}
	return answers
}

func (f *form) field(question starter.Question) huh.Field {
	value := f.typed[question.Flag]
	check := func(typed string) (err error) {
		if f.goingBack {
			return nil
		}
		answers := f.answers()
		if answers[question.Flag], err = answerOf(question, typed); err != nil {
			return err
		}
		return answers.Check(question)
	}
	if question.Choices != nil {
		choice := huh.NewSelect[string]().Title(question.Title).Description(question.Help).Options(huh.NewOptions(question.Choices...)...).Accessor(value)
		// What a platform still lacks is for the later pages to say.
		if question.Flag != starter.Platform {
			choice.Validate(check)
		}
		return choice
	}
	input := huh.NewInput().Title(question.Title).Description(question.Help).Accessor(value).Validate(check).
		PlaceholderFunc(func() string { return f.platform().Defaults()[question.Flag] }, f.typed[starter.Platform])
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
	bindings := map[string]*entry{}
	for _, flag := range given {
		bindings[flag] = f.typed[flag]
	}
	choices := func() ([]string, error) {
		answers := starter.Answers{}
		for flag, typed := range bindings {
			answers[flag] = strings.TrimSpace(typed.Get())
		}
		return f.offers.For(question, answers)
	}
	input.SuggestionsFunc(func() []string {
		offered, _ := choices() // The description tells of a failure.
		return offered
	}, bindings)
	own := f.typed[question.Flag]
	input.DescriptionFunc(func() string {
		typed := own.Get()
		offered, err := choices()
		if err != nil {
			return question.Help + "\n" + shorten("Cannot list yours, so type it: "+err.Error())
		}
		return question.Help + describeOffer(offered, typed)
	}, []any{bindings, own})
}

// offerRoom is how many characters a page can add to its help. The library gives
// every page the height of the platform's, and more would push the input out of sight.
const offerRoom = 200

// describeOffer lists as many as there is room for of the choices that hold what was typed.
func describeOffer(offered []string, typed string) string {
	matching := slices.DeleteFunc(slices.Clone(offered), func(choice string) bool {
		return !strings.Contains(strings.ToLower(choice), strings.ToLower(strings.TrimSpace(typed)))
	})
	if len(matching) == 0 {
		return ""
	}
	text := "\nYours: " + matching[0]
	for i, choice := range matching[1:] {
		if rest := fmt.Sprintf(" and %d more; type to narrow them down", len(matching)-1-i); len(text+", "+choice+rest) > offerRoom {
			return text + rest
		}
		text += ", " + choice
	}
	return text
}

func shorten(text string) string {
	if letters := []rune(strings.Join(strings.Fields(text), " ")); len(letters) > offerRoom {
		return string(letters[:offerRoom-1]) + "…"
	}
	return text
}

func publicKeyFiles() []string {
	home, _ := os.UserHomeDir()
	files, _ := fs.Glob(os.DirFS(home), ".ssh/*.pub")
	for i, file := range files {
		files[i] = "~/" + file
	}
	return files
}
