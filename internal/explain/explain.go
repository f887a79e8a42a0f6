package explain

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"slipway/internal/document"
	"slipway/internal/schema"
)

// Field documents a field, or a whole kind.
type Field struct {
	Name        string            `json:"name,omitempty"`
	Type        string            `json:"type"`
	Required    bool              `json:"required,omitempty"`
	Description string            `json:"description,omitempty"`
	Default     json.RawMessage   `json:"default,omitempty"`
	Allowed     []json.RawMessage `json:"allowed,omitempty"`
	// Rules are the other limits on the value.
	Rules  []string `json:"rules,omitempty"`
	Fields []Field  `json:"fields,omitempty"`
}

// Explanation is the answer to one question.
type Explanation struct {
	Kind       string `json:"kind"`
	APIVersion string `json:"apiVersion"`
	// AlsoIn are the other API versions that have a kind of this name.
	AlsoIn []string `json:"alsoIn,omitempty"`
	// Path is empty when the whole kind is meant.
	Path string `json:"path,omitempty"`
	Field

	recursive bool
}

// Explain documents KIND.FIELD.FIELD, which is the query's name, with the
// fields just below it or, if recursive, all below it. List indexes are ignored.
func Explain(query Query, recursive bool) (*Explanation, error) {
	steps := strings.Split(strings.TrimSuffix(schema.WithoutIndexes(query.Name), "."), ".")
	query.Name = steps[0]
	kind, namesakes, err := query.find()
	if err != nil {
		return nil, err
	}
	e := &Explanation{Kind: kind.Kind, APIVersion: kind.APIVersion, AlsoIn: namesakes, recursive: recursive}
	root := kind.load()
	s, name, required := root, "", false
	for _, step := range steps[1:] {
		parent := schema.Element(s)
		unknown := schema.UnknownField{Parent: e.Path, Name: step, Siblings: slices.Sorted(maps.Keys(parent.Properties))}
		var found bool
		if name, found = unknown.InOtherCase(); !found {
			return nil, e.noField(unknown, root)
		}
		s, required, e.Path = new(parent.Properties[name]), slices.Contains(parent.Required, name), document.Child(e.Path, name)
	}
	e.Field = describe(name, s, required)
	e.Fields = children(s, recursive)
	return e, nil
}

func (e *Explanation) noField(unknown schema.UnknownField, root *schema.Schema) error {
	advice := "it has no fields that Slipway knows"
	if meant, found := unknown.Meant(root, ""); found {
		advice = "did you mean " + strings.ToLower(e.Kind) + "." + meant + "?"
	} else if len(unknown.Siblings) > 0 {
		advice = "it has " + strings.Join(unknown.Siblings, ", ")
	}
	if len(e.AlsoIn) > 0 {
		advice += fmt.Sprintf(" (this is %s; --api-version can name %s)", e.APIVersion, strings.Join(e.AlsoIn, " or "))
	}
	return fmt.Errorf("%s has no field %q; %s", strings.TrimSuffix(e.Kind+"."+e.Path, "."), unknown.Name, advice)
}

func children(s *schema.Schema, recursive bool) []Field {
	var fields []Field
	parent := schema.Element(s)
	for _, name := range slices.Sorted(maps.Keys(parent.Properties)) {
		property := parent.Properties[name]
		field := describe(name, &property, slices.Contains(parent.Required, name))
		if recursive {
			field.Fields = children(&property, true)
		}
		fields = append(fields, field)
	}
	return fields
}

func describe(name string, s *schema.Schema, required bool) Field {
	field := Field{Name: name, Type: typeName(s), Required: required, Description: strings.TrimSpace(s.Description), Rules: rules(s)}
	if s.Default != nil {
		field.Default = s.Default.Raw
	}
	for _, value := range schema.Element(s).Enum {
		field.Allowed = append(field.Allowed, value.Raw)
	}
	return field
}

func typeName(s *schema.Schema) string {
	switch inner := schema.Contained(s); {
	case s.XIntOrString:
		return "integer or string"
	case s.Type == "":
		return "any"
	case inner == nil:
		return s.Type
	case s.Type == "array":
		return "[]" + typeName(inner)
	default:
		return "map[string]" + typeName(inner)
	}
}

func rules(s *schema.Schema) []string {
	all := slices.Concat(
		limit("at least %v", s.Minimum), limit("at most %v", s.Maximum),
		limit("a length of at least %d", s.MinLength), limit("a length of at most %d", s.MaxLength),
		limit("items: at least %d", s.MinItems), limit("items: at most %d", s.MaxItems),
	)
	if s.Pattern != "" {
		all = append(all, "matches "+s.Pattern)
	}
	for _, rule := range s.XValidations {
		all = append(all, cmp.Or(rule.Message, rule.Rule))
	}
	return all
}

func limit[T int64 | float64](format string, bound *T) []string {
	if bound == nil {
		return nil
	}
	return []string{fmt.Sprintf(format, int64(*bound))}
}
