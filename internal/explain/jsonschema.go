package explain

import (
	"encoding/json"
	"maps"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"slipway/internal/schema"
)

// editorSchema is the part of JSON Schema draft 7 that an OpenAPI schema can be put into.
type editorSchema struct {
	Dialect     string `json:"$schema,omitempty"`
	Title       string `json:"title,omitempty"`
	Description string `json:"description,omitempty"`

	Type      []string               `json:"type,omitempty"`
	Enum      []apiextensionsv1.JSON `json:"enum,omitempty"`
	Default   *apiextensionsv1.JSON  `json:"default,omitempty"`
	Pattern   string                 `json:"pattern,omitempty"`
	Minimum   *float64               `json:"minimum,omitempty"`
	Maximum   *float64               `json:"maximum,omitempty"`
	MinLength *int64                 `json:"minLength,omitempty"`
	MaxLength *int64                 `json:"maxLength,omitempty"`
	MinItems  *int64                 `json:"minItems,omitempty"`
	MaxItems  *int64                 `json:"maxItems,omitempty"`

	Items      *editorSchema            `json:"items,omitempty"`
	Required   []string                 `json:"required,omitempty"`
	Properties map[string]*editorSchema `json:"properties,omitempty"`
	// AdditionalProperties is a schema, or false.
	AdditionalProperties any `json:"additionalProperties,omitempty"`
}

// JSONSchema returns a kind's schema for editors. Unknown fields are errors in
// it, and CEL rules, which JSON Schema cannot express, are left out.
func JSONSchema(query Query) ([]byte, error) {
	kind, _, err := query.find()
	if err != nil {
		return nil, err
	}
	root := forEditor(kind.load(), false)
	root.Dialect, root.Title = "http://json-schema.org/draft-07/schema#", kind.Kind
	return json.MarshalIndent(root, "", "  ")
}

func forEditor(s *schema.Schema, nullable bool) *editorSchema {
	e := &editorSchema{
		Description: s.Description, Enum: s.Enum, Default: s.Default, Pattern: s.Pattern, Minimum: s.Minimum, Maximum: s.Maximum,
		MinLength: s.MinLength, MaxLength: s.MaxLength, MinItems: s.MinItems, MaxItems: s.MaxItems,
	}
	switch {
	case s.XIntOrString:
		e.Type = []string{"integer", "string"}
	case s.Type != "":
		e.Type = []string{s.Type}
	}
	if e.Type != nil && (nullable || s.Nullable) {
		e.Type = append(e.Type, "null")
		if e.Enum != nil {
			e.Enum = append(e.Enum, apiextensionsv1.JSON{Raw: []byte("null")})
		}
	}
	switch inner := schema.Contained(s); {
	case s.Type == "array":
		e.Items = forEditor(inner, false)
	case inner != nil:
		e.AdditionalProperties = forEditor(inner, true)
	case s.Type == "object" && s.XPreserveUnknownFields == nil:
		e.AdditionalProperties = false
	}
	e.Properties = map[string]*editorSchema{}
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		property := s.Properties[name]
		// The server drops a null, and fills in a default, before it looks for required fields.
		required := slices.Contains(s.Required, name) && property.Default == nil
		if e.Properties[name] = forEditor(&property, !required); required {
			e.Required = append(e.Required, name)
		}
	}
	return e
}
