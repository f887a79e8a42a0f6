package installconfig

import (
	"iter"
	"strings"

	"slipway/internal/diag"
)

// source records how the file wrote each field, by the field's path.
type source struct {
	positions map[string]diag.Position
	// older maps a field to the deprecated one that it was filled from.
	older map[string]string
}

// Locate returns the position of a field such as compute[0].replicas or, when
// the file leaves it out, of its nearest parent.
func (c *Config) Locate(field string) diag.Position {
	for path := range lineage(c.source.spelling(field)) {
		if position, ok := c.source.positions[path]; ok {
			return position
		}
	}
	return diag.Position{File: FileName}
}

// Fault is an error in a field, under the file's own spelling of it. It is for what Load cannot see, such as a cloud's answer.
func (c *Config) Fault(field, problem, fix string) diag.Finding {
	return diag.ErrorAt(c.Locate(field), c.source.spelling(field), problem, fix)
}

// spelling returns a field's path as the file has it.
func (s source) spelling(field string) string {
	for path := range lineage(field) {
		if older, ok := s.older[path]; ok {
			return older + field[len(path):]
		}
	}
	return field
}

// lineage yields a field's path and then its parents'.
func lineage(field string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for field != "" && yield(field) {
			field = field[:max(0, strings.LastIndexAny(field, ".["))]
		}
	}
}
