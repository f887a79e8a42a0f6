// Package diag describes mistakes in the user's files: where each one is, what
// is wrong, and how to fix it.
package diag

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Position is a place in a file. Line and Column count from 1; zero means unknown.
type Position struct {
	File   string `json:"file"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
}

func (p Position) String() string {
	switch {
	case p.Line == 0:
		return p.File
	case p.Column == 0:
		return fmt.Sprintf("%s:%d", p.File, p.Line)
	default:
		return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
	}
}

// Severity says whether a finding stops the command.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Finding is one mistake. None of its text may quote a secret.
type Finding struct {
	Position
	Severity Severity `json:"severity"`
	// Field is a path such as compute[0].replicas; it is empty when the whole file is meant.
	Field   string `json:"field,omitempty"`
	Problem string `json:"problem"`
	Fix     string `json:"fix,omitempty"`
}

// ErrorAt returns a finding that stops the command.
func ErrorAt(at Position, field, problem, fix string) Finding {
	return Finding{at, Error, field, problem, fix}
}

// WarningAt returns a finding that does not.
func WarningAt(at Position, field, problem, fix string) Finding {
	return Finding{at, Warning, field, problem, fix}
}

// String gives "file:line:column: field: problem; fix", without the parts that are empty.
func (f Finding) String() string {
	return join("; ", join(": ", f.Position.String(), f.Field, f.Problem), f.Fix)
}

func join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

// List is a set of findings. As an error, it reads one finding a line.
type List []Finding

// Only returns the findings of one severity, in the order of their positions.
func (l List) Only(severity Severity) List {
	only := slices.DeleteFunc(slices.Clone(l), func(f Finding) bool { return f.Severity != severity })
	slices.SortStableFunc(only, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
	return only
}

// Err returns the list's errors, or nil when it holds warnings at most.
func (l List) Err() error {
	if errs := l.Only(Error); len(errs) > 0 {
		return errs
	}
	return nil
}

func (l List) Error() string {
	lines := make([]string, len(l))
	for i, finding := range l {
		lines[i] = finding.String()
	}
	return strings.Join(lines, "\n")
}

// From returns the findings in an error. Any other error becomes one finding, without a position.
func From(err error) List {
	if list, ok := errors.AsType[List](err); ok || err == nil {
		return list
	}
	return List{{Severity: Error, Problem: err.Error()}}
}
