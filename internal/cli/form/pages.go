package form

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"sync"

	tea "charm.land/bubbletea/v2"
	"charm.land/huh/v2"

	"slipway/internal/install"
	"slipway/internal/installconfig/starter"
)

// pageHeight is what a page and its error need in a narrow window. With less, the input scrolls out of sight.
const pageHeight = 16

// pages is the state of the questions.
type pages struct {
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

// askInPages gives each question a page of its own, and lets the user go back.
func askInPages(ctx context.Context, answers starter.Answers) error {
	p := &pages{typed: map[string]*entry{}, offers: install.NewOffers(ctx)}
	var groups []*huh.Group
	for _, question := range starter.Questions {
		p.typed[question.Flag] = &entry{}
		groups = append(groups, huh.NewGroup(p.field(question)).WithHideFunc(func() bool { return p.skips(question) }))
	}
	// Signals are left to the context: the library would take SIGTERM for a form that was filled in.
	err := huh.NewForm(groups...).WithProgramOptions(tea.WithFilter(p.watch), tea.WithoutSignalHandler()).WithOutput(os.Stderr).RunWithContext(ctx)
	if errors.Is(err, huh.ErrUserAborted) {
		return errLeft
	}
	maps.Copy(answers, p.answers())
	return err
}

func (p *pages) watch(_ tea.Model, message tea.Msg) tea.Msg {
	switch message := message.(type) {
	case tea.KeyPressMsg:
		p.goingBack = message.String() == "shift+tab"
	case tea.InterruptMsg:
		return tea.QuitMsg{} // which, unlike an interruption, erases the page
	}
	return message
}

func (p *pages) platform() starter.Answers {
	return starter.Answers{starter.Platform: p.typed[starter.Platform].Get()}
}

func (p *pages) skips(question starter.Question) bool {
	return !p.platform().Asks(question)
}

func (p *pages) answers() starter.Answers {
	answers := starter.Answers{}
	for _, question := range starter.Questions {
		if !p.skips(question) {
			// A field that names an unreadable file does not let the form go on.
			answers[question.Flag], _ = install.AnswerOf(question, p.typed[question.Flag].Get())
		}
	}
	return answers
}

func (p *pages) field(question starter.Question) huh.Field {
	value := p.typed[question.Flag]
	check := func(typed string) error {
		if p.goingBack {
			return nil
		}
		return accept(p.answers(), question, typed)
	}
	if question.Choices != nil {
		return huh.NewSelect[string]().Title(question.Title).Description(question.Help).Options(huh.NewOptions(question.Choices...)...).Accessor(value).Validate(check)
	}
	input := huh.NewInput().Title(question.Title).Description(question.Help).Accessor(value).Validate(check).
		PlaceholderFunc(func() string { return p.platform().Defaults()[question.Flag] }, p.typed[starter.Platform])
	if question.Secret {
		input.EchoMode(huh.EchoModePassword)
	}
	switch question.Flag {
	case starter.SSHKey:
		input.Suggestions(publicKeyFiles())
	case starter.Region:
		p.offer(input, question, starter.Platform)
	case starter.BaseDomain:
		p.offer(input, question, starter.Platform, starter.Region)
	case starter.DomainGroup:
		p.offer(input, question, starter.Platform, starter.Region, starter.BaseDomain)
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
