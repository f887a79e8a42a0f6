package main

import (
	"fmt"
	"strings"

	"slipway/internal/document"
	"slipway/internal/explain"
	"slipway/internal/release"
	"slipway/internal/schema"
)

func installConfig() (string, error) {
	root, err := explain.Explain(explain.Query{Name: "installconfig", Target: schema.Target{Release: release.Newest}}, true)
	if err != nil {
		return "", err
	}
	page := &fieldPage{described: map[string]string{}}
	page.WriteString(generated + "# Every field of install-config.yaml\n\n" +
		"`slipway explain installconfig.FIELD` prints the same. [The install-config's page](install-config.md) has the rules and limits.\n\n" +
		"| Field | Type | Meaning |\n|---|---|---|\n")
	page.list("", root.Fields)
	return page.String(), nil
}

type fieldPage struct {
	strings.Builder
	// described holds the path under which each set of fields was first listed.
	described map[string]string
}

func (p *fieldPage) list(parent string, fields []explain.Field) {
	for _, field := range fields {
		path, meaning := document.Child(parent, field.Name), escape(field.Description)
		if len(field.Allowed) > 0 {
			meaning += fmt.Sprintf(" One of `%s`.", strings.ReplaceAll(strings.Trim(fmt.Sprintf("%s", field.Allowed), "[]"), " ", "`, `"))
		}
		shape := fmt.Sprint(field.Fields)
		earlier, repeats := p.described[shape]
		if repeats && len(field.Fields) > 0 {
			meaning += fmt.Sprintf(" It has the fields of `%s`.", earlier)
		}
		fmt.Fprintf(p, "| `%s` | %s | %s |\n", path, escape(field.Type), cell(meaning))
		if !repeats {
			p.described[shape] = path
			p.list(path, field.Fields)
		}
	}
}
