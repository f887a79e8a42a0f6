package installconfig

import (
	"cmp"
	"fmt"
	"runtime"
	"strings"

	"slipway/internal/diag"
	"slipway/internal/release"
)

// loader carries a Config through the steps of Load, and collects their findings.
type loader struct {
	*Config
	opts     Options
	findings diag.List
	reported map[diag.Finding]bool
	errors   int
	// unreadable holds the fields that could not be decoded. Further findings
	// about them would only repeat the first.
	unreadable map[string]bool
	// misplaced holds the fields that an unknown one probably stands for. They
	// are not also reported as missing.
	misplaced map[string]bool
	// unknownValues holds the text of the fields that have none of their Enum's values.
	unknownValues map[string]string
}

func newLoader(opts Options) *loader {
	opts.HostArchitecture = cmp.Or(opts.HostArchitecture, Architecture(runtime.GOARCH))
	return &loader{
		Config: &Config{
			version: cmp.Or(opts.Version, release.Default),
			source:  source{positions: map[string]diag.Position{}, older: map[string]string{}},
		},
		opts:          opts,
		reported:      map[diag.Finding]bool{},
		unreadable:    map[string]bool{},
		misplaced:     map[string]bool{},
		unknownValues: map[string]string{},
	}
}

func (l *loader) fail(field, problem, fix string) { l.report(diag.Error, field, problem, fix) }
func (l *loader) warn(field, problem, fix string) { l.report(diag.Warning, field, problem, fix) }

func (l *loader) report(severity diag.Severity, field, problem, fix string) {
	field = l.source.spelling(field)
	for path := range lineage(field) {
		if l.unreadable[path] || l.misplaced[path] && !l.isSet(path) {
			return
		}
	}
	l.add(diag.Finding{Position: l.Locate(field), Severity: severity, Field: field, Problem: problem, Fix: fix})
}

// add leaves out a repeat, such as a fault in what two pools inherit, and all that follows too many errors.
func (l *loader) add(finding diag.Finding) {
	if l.reported[finding] || l.errors > maxErrors {
		return
	}
	if finding.Severity == diag.Error {
		l.errors++
	}
	if l.errors > maxErrors {
		finding = diag.ErrorAt(diag.Position{File: FileName}, "", fmt.Sprintf("has more errors than these %d", maxErrors), "correct them to see the rest")
	}
	l.findings, l.reported[finding] = append(l.findings, finding), true
}

// isSet reports whether the file gives a field a readable value.
func (l *loader) isSet(field string) bool {
	_, present := l.source.positions[field]
	return present && !l.unreadable[field]
}

// oneOf words a choice as "a, b or c".
func oneOf(choices []string) string {
	last := len(choices) - 1
	if last < 1 {
		return strings.Join(choices, "")
	}
	return strings.Join(choices[:last], ", ") + " or " + choices[last]
}

// matchCase returns the name that text spells in any letter case or, failing that, text.
func matchCase(text string, names ...string) (name string, found bool) {
	for _, name := range names {
		if strings.EqualFold(strings.TrimSpace(text), name) {
			return name, true
		}
	}
	return text, false
}
