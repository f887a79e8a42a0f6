// Package starter writes a first install-config from a few answers. It has no
// rules of its own: an answer is right when the file that it gives would load.
package starter

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"slipway/internal/diag"
	"slipway/internal/installconfig"
)

// Answers are by flag. An empty one takes the default.
type Answers map[string]string

// Local reports whether the cluster is to run on this machine.
func (a Answers) Local() bool { return a.Platform() == installconfig.PlatformLocal }

// Asks reports whether a question applies to the answers' platform.
func (a Answers) Asks(q Question) bool { return q.Only == nil || slices.Contains(q.Only, a.Platform()) }

// Platform is the one that was chosen, or the default.
func (a Answers) Platform() installconfig.PlatformName {
	return cmp.Or(installconfig.PlatformName(a[Platform]), installconfig.PlatformLocal)
}

// Defaults returns what empty answers stand for on the answers' platform.
func (a Answers) Defaults() Answers {
	config := installconfig.Defaults(a.Platform())
	defaults := Answers{Platform: string(a.Platform()), Masters: strconv.Itoa(config.Masters()), Workers: strconv.Itoa(config.Workers())}
	if a.Local() {
		// No DNS outside the cluster has to agree with these.
		defaults[Name], defaults[BaseDomain] = "demo", "example.com"
	} else {
		defaults[Architecture] = string(config.ControlPlane.Architecture)
		defaults[MachineNetwork] = config.Networking.MachineNetwork[0].CIDR.String()
	}
	return defaults
}

// Check says what is wrong with one answer, given the others.
func (a Answers) Check(q Question) error {
	_, findings := a.load()
	for _, finding := range findings {
		if about, found := a.questionOf(finding); found && about.Flag == q.Flag {
			return errors.New(q.word(finding, q.Title))
		}
	}
	return nil
}

// File returns the install-config, or all that is wrong with the answers.
func (a Answers) File() ([]byte, error) {
	text, findings := a.load()
	var problems []error
	for _, finding := range findings {
		problem := finding.String()
		if q, found := a.questionOf(finding); found {
			problem = q.word(finding, "--"+q.Flag)
		}
		problems = append(problems, errors.New(problem))
	}
	return text, errors.Join(problems...)
}

// questionOf finds the answer that a finding is about. A field's question comes after its parent's.
func (a Answers) questionOf(finding diag.Finding) (Question, bool) {
	for _, q := range slices.Backward(Questions) {
		if strings.HasPrefix(finding.Field, strings.Replace(q.field, "*", string(a.Platform()), 1)) {
			return q, true
		}
	}
	return Question{}, false
}

// word speaks of the answer, since the user has not seen the file.
func (q Question) word(finding diag.Finding, subject string) string {
	if finding.Problem == "is missing" {
		return subject + " is needed: " + q.Help
	}
	finding.Position, finding.Field = diag.Position{}, subject
	if q.Secret {
		finding.Fix = "give the whole of it, as it was downloaded" // The loader's advice is about quoting in YAML.
	}
	return finding.String()
}

func (a Answers) load() ([]byte, diag.List) {
	values := a.Defaults()
	for flag, answer := range a {
		values[flag] = cmp.Or(strings.TrimSpace(answer), values[flag])
	}
	text, err := render(values)
	if err != nil {
		return nil, diag.List{{Severity: diag.Error, Problem: "an answer is not text", Fix: "type it again, in UTF-8"}}
	}
	_, findings := installconfig.Load(text, installconfig.Options{})
	return text, findings.Only(diag.Error)
}
