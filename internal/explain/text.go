package explain

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/mitchellh/go-wordwrap"
)

const width = 100

// String lays the explanation out as `oc explain` does.
func (e *Explanation) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "KIND:     %s\nVERSION:  %s\n", e.Kind, e.APIVersion)
	if len(e.AlsoIn) > 0 {
		fmt.Fprintf(&text, "ALSO IN:  %s (choose with --api-version)\n", strings.Join(e.AlsoIn, ", "))
	}
	if e.Path != "" {
		fmt.Fprintf(&text, "FIELD:    %s\n", e.heading(e.Path))
	}
	if details := e.details("    "); details != "" {
		text.WriteString("\nDESCRIPTION:\n" + details)
	}
	if len(e.Fields) > 0 {
		text.WriteString("\nFIELDS:\n")
	}
	for _, field := range e.Fields {
		if e.recursive {
			field.writeTree(&text, "  ")
		} else {
			text.WriteString("  " + field.heading(field.Name) + "\n" + field.details("    ") + "\n")
		}
	}
	return strings.TrimRight(text.String(), "\n")
}

func (f Field) heading(name string) string {
	if f.Required {
		return name + " <" + f.Type + "> -required-"
	}
	return name + " <" + f.Type + ">"
}

func (f Field) writeTree(text *strings.Builder, indent string) {
	text.WriteString(indent + f.heading(f.Name) + "\n")
	for _, field := range f.Fields {
		field.writeTree(text, indent+"  ")
	}
}

func (f Field) details(indent string) string {
	lines := []string{f.Description}
	if f.Default != nil {
		lines = append(lines, "Default: "+string(f.Default))
	}
	if len(f.Allowed) > 0 {
		values := make([]string, len(f.Allowed))
		for i, value := range f.Allowed {
			values[i] = string(value)
		}
		lines = append(lines, "Allowed values: "+strings.Join(values, ", "))
	}
	for _, rule := range f.Rules {
		lines = append(lines, "Rule: "+rule)
	}
	return wrap(strings.TrimSpace(strings.Join(lines, "\n")), indent)
}

// wrap indents each line of a text, and breaks the long ones between words.
func wrap(text, indent string) string {
	var wrapped strings.Builder
	for line := range strings.Lines(wordwrap.WrapString(text, uint(width-len(indent)))) {
		wrapped.WriteString(strings.TrimRight(indent+line, " \n") + "\n")
	}
	return wrapped.String()
}

// Catalog is a list of kinds that prints as a table.
type Catalog []Kind

func (c Catalog) String() string {
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 3, ' ', 0)
	fmt.Fprint(columns, "KIND\tAPI VERSION\tOTHER NAMES")
	for _, kind := range c {
		fmt.Fprintf(columns, "\n%s\t%s\t%s", kind.Kind, kind.APIVersion, strings.Join(kind.Aliases, ", "))
	}
	columns.Flush()
	return text.String()
}
