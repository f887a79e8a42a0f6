package schema

import (
	"maps"
	"slices"
	"strings"

	"slipway/internal/document"
)

// UnknownField is a key in a document that its schema does not have.
type UnknownField struct {
	// Parent is the path of the mapping that holds the key.
	Parent string
	Name   string
	Value  any
	// Siblings are the keys that the mapping may hold, sorted.
	Siblings []string
}

// Path returns the field's path, with a key that may be part of a secret withheld.
func (u UnknownField) Path() string { return document.Child(u.Parent, document.Printable(u.Name)) }

// UnknownFields returns the keys in a JSON value that a schema does not have.
// path is where the value lies in its document.
func UnknownFields(s *Schema, value any, path string) []UnknownField {
	var unknown []UnknownField
	inner := Contained(s)
	switch value := value.(type) {
	case []any:
		for i := 0; inner != nil && i < len(value); i++ {
			unknown = append(unknown, UnknownFields(inner, value[i], document.Index(path, i))...)
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			switch property, known := s.Properties[name]; {
			case known:
				unknown = append(unknown, UnknownFields(&property, value[name], document.Child(path, name))...)
			case s.Type != "object" || s.XPreserveUnknownFields != nil:
			case inner != nil:
				unknown = append(unknown, UnknownFields(inner, value[name], document.Child(path, name))...)
			default:
				unknown = append(unknown, UnknownField{path, name, value[name], slices.Sorted(maps.Keys(s.Properties))})
			}
		}
	}
	return unknown
}

// Fix guesses what was meant: a sibling with a similar name, or a field of this
// name elsewhere in the schema, which describes what lies at path.
func (u UnknownField) Fix(s *Schema, path string) string {
	if strings.Contains(u.Name, document.NoBreakSpace) {
		return "replace the no-break spaces on its line with plain ones"
	}
	if sibling, found := document.Nearest(u.Name, u.Siblings); found {
		return "did you mean " + sibling + "?"
	}
	if places := Places(s, u.Name, path); len(places) > 0 {
		return "check its indentation: there is a field " + closest(places, u.Parent)
	}
	return "remove it"
}

// Places returns the paths, without list indexes, of the fields that have a name.
func Places(s *Schema, name, path string) []string {
	var places []string
	properties := Element(s).Properties
	for _, key := range slices.Sorted(maps.Keys(properties)) {
		property, child := properties[key], document.Child(path, key)
		if strings.EqualFold(key, name) {
			places = append(places, child)
		}
		places = append(places, Places(&property, name, child)...)
	}
	return places
}

// closest returns the path that is the fewest steps from parent.
func closest(paths []string, parent string) string {
	from := strings.Split(parent, ".")
	steps := func(path string) int {
		to, shared := strings.Split(path, "."), 0
		for shared < min(len(from), len(to)) && strings.Split(from[shared], "[")[0] == to[shared] {
			shared++
		}
		return len(from) + len(to) - 2*shared
	}
	return slices.MinFunc(paths, func(a, b string) int { return steps(a) - steps(b) })
}

// Choose is the fix for a value that is not one of the allowed ones.
func Choose(value string, allowed []string) string {
	if nearest, found := document.Nearest(value, allowed); found {
		return "did you mean " + nearest + "?"
	}
	return "use one of " + strings.Join(allowed, ", ")
}
