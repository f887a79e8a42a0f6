// Package table lays out the tables that commands print.
package table

import (
	"fmt"
	"strings"
	"text/tabwriter"
)

// Align lines up rows whose cells are separated by tabs.
func Align(rows []string) string {
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 3, ' ', 0)
	fmt.Fprint(columns, strings.Join(rows, "\n"))
	columns.Flush()
	return text.String()
}
