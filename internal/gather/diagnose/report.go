package diagnose

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"slipway/internal/gather/redact"
)

// Report is what a bundle shows. All text from the bundle in it is fit for a terminal.
type Report struct {
	// Bundle is the file's path, for the caller to fill in.
	Bundle string `json:"bundle"`
	// Causes has a root cause before its consequences.
	Causes []Cause `json:"causes"`
	// Notes say above all what could not be read.
	Notes []string `json:"notes,omitempty"`
}

// Cause is a likely reason for a failure.
type Cause struct {
	ID       string     `json:"id"`
	Summary  string     `json:"summary"`
	Evidence []Evidence `json:"evidence"`
	Advice   string     `json:"advice"`
}

// Evidence is the last line of a file that shows something.
type Evidence struct {
	// Host is empty for a file that is no machine's.
	Host string `json:"host,omitempty"`
	File string `json:"file"`
	Line int    `json:"line"`
	Text string `json:"text"`
	// Times counts the lines like it.
	Times int `json:"times"`
}

// indent starts every line below a cause.
const indent = "   "

func (r Report) String() string {
	var parts []string
	switch len(r.Causes) {
	case 0:
		parts = append(parts, fmt.Sprintf("Found no known cause of failure in %s.", printable(r.Bundle)))
	case 1:
		parts = append(parts, fmt.Sprintf("The likely cause, from %s:", printable(r.Bundle)))
	default:
		parts = append(parts, fmt.Sprintf("Likely causes, from %s. Start with the first, since the others may follow from it:", printable(r.Bundle)))
	}
	for i, cause := range r.Causes {
		lines := []string{fmt.Sprintf("%d. %s (%s)", i+1, cause.Summary, cause.ID)}
		for _, e := range cause.Evidence {
			lines = append(lines, e.place(), "  "+e.Text)
		}
		parts = append(parts, strings.Join(append(lines, "Next: "+cause.Advice), "\n"+indent))
	}
	return strings.Join(append(parts, r.Notes...), "\n\n")
}

func (e Evidence) place() string {
	place := fmt.Sprintf("%s:%d", e.File, e.Line)
	if e.Host != "" {
		place = e.Host + ", " + place
	}
	if e.Times > 1 {
		place += fmt.Sprintf(" (%d times)", e.Times)
	}
	return place
}

// maxHosts is the most machines that are quoted for one sign.
const maxHosts = 5

// withEvidence keeps one line for each host, and the same ones whatever the order of the files.
// It prefers a unit's own journal, which is easier to open than the whole one.
func withEvidence(kept []Evidence, more Evidence) []Evidence {
	key := func(e Evidence) string { return fmt.Sprint(strings.HasSuffix(e.File, ".gz"), e.File) }
	kept = append(kept, more)
	slices.SortFunc(kept, func(a, b Evidence) int { return cmp.Or(cmp.Compare(a.Host, b.Host), cmp.Compare(key(a), key(b))) })
	kept = slices.CompactFunc(kept, func(a, b Evidence) bool { return a.Host == b.Host })
	return kept[:min(len(kept), maxHosts)]
}

// maxQuote is the most bytes that are shown of a line or a name.
const maxQuote = 600

const ellipsis = "..."

// appendExcerpt quotes a line, or of a long one the part round an offset.
func appendExcerpt(to, line []byte, offset int) []byte {
	if start := min(offset-maxQuote/2, len(line)-maxQuote); start > 0 {
		// Between words, or what is left of a URL would not be seen to have a password.
		start += max(bytes.IndexAny(line[start:offset], ` "`), 0)
		to, line = append(to, ellipsis...), line[start:]
	}
	// There is more here than will be shown, so that a secret across the cut is seen whole.
	return append(to, line[:min(len(line), 2*maxQuote)]...)
}

// quoted makes evidence fit to show. openshift-install's bundles have secrets in their logs, such as a proxy's password.
func quoted(evidence []Evidence) []Evidence {
	redactor := redact.New(redact.Known{})
	for i, e := range evidence {
		evidence[i].Text = printable(redactor.String(e.Text))
	}
	return evidence
}

// printable makes a bundle's text one short line that a terminal only displays.
func printable(text string) string {
	text = ansi.Strip(strings.ToValidUTF8(text[:min(len(text), 4*maxQuote)], "?"))
	if len(text) > maxQuote {
		text = strings.ToValidUTF8(text[:maxQuote], "") + ellipsis
	}
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return ' '
	}, text))
}
