package installconfig

import (
	"strings"

	"slipway/internal/diag"
)

// source records where the file sets each field, by the field's path.
type source map[string]diag.Position

// Locate returns the position of a field such as compute[0].replicas or, when
// the file leaves it out, of its nearest parent.
func (c *Config) Locate(field string) diag.Position {
	for ; field != ""; field = parent(field) {
		if position, ok := c.source[field]; ok {
			return position
		}
	}
	return diag.Position{File: FileName}
}

func parent(field string) string {
	return field[:max(0, strings.LastIndexAny(field, ".["))]
}
