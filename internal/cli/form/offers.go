package form

import (
	"fmt"
	"slices"
	"strings"

	"charm.land/huh/v2"

	"slipway/internal/installconfig/starter"
)

// offer shows and completes what a cloud has, given some earlier answers. It is asked in the background once the
// page is reached, and anything may be typed, so a cloud that does not answer holds up nothing.
func (p *pages) offer(input *huh.Input, question starter.Question, given ...string) {
	bindings := map[string]*entry{}
	for _, flag := range given {
		bindings[flag] = p.typed[flag]
	}
	choices := func() ([]string, error) {
		answers := starter.Answers{}
		for flag, typed := range bindings {
			answers[flag] = strings.TrimSpace(typed.Get())
		}
		return p.offers.For(question, answers)
	}
	input.SuggestionsFunc(func() []string {
		offered, _ := choices() // The description tells of a failure.
		return offered
	}, bindings)
	own := p.typed[question.Flag]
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
