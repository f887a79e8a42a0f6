package schema

import (
	"cmp"
	"maps"
	"regexp"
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

// UnknownFields returns the keys in a JSON value that a schema does not have, up to
// document.MaxFindings. Those that harmless picks, if it is not nil, are counted apart,
// so that warnings cannot crowd out an error. path is where the value lies in its document.
func UnknownFields(s *Schema, value any, path string, harmless func(UnknownField) bool) []UnknownField {
	search := unknownSearch{harmless: harmless}
	search.within(s, value, path)
	return search.found
}

type unknownSearch struct {
	harmless         func(UnknownField) bool
	found            []UnknownField
	warnings, errors int
}

func (u *unknownSearch) within(s *Schema, value any, path string) {
	inner := Contained(s)
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			if inner != nil && hasParts(item) {
				u.within(inner, item, document.Index(path, i))
			}
		}
	case map[string]any:
		var siblings []string
		for _, name := range slices.Sorted(maps.Keys(value)) {
			switch _, known := s.Properties[name]; {
			case u.errors == document.MaxFindings:
				return
			case (known || inner != nil) && !hasParts(value[name]):
			case known:
				u.within(new(s.Properties[name]), value[name], document.Child(path, name))
			case s.Type != "object" || s.XPreserveUnknownFields != nil:
			case inner != nil:
				u.within(inner, value[name], document.Child(path, name))
			default:
				if siblings == nil {
					siblings = slices.Sorted(maps.Keys(s.Properties))
				}
				u.add(UnknownField{path, name, value[name], siblings})
			}
		}
	}
}

func (u *unknownSearch) add(key UnknownField) {
	count := &u.errors
	if u.harmless != nil && u.harmless(key) {
		count = &u.warnings
	}
	if *count < document.MaxFindings {
		*count++
		u.found = append(u.found, key)
	}
}

func hasParts(value any) bool {
	switch value.(type) {
	case []any, map[string]any:
		return true
	default:
		return false
	}
}

// InOtherCase returns the sibling that differs from the key in letter case only, if there is one.
func (u UnknownField) InOtherCase() (string, bool) {
	for _, sibling := range u.Siblings {
		if strings.EqualFold(sibling, u.Name) {
			return sibling, true
		}
	}
	return "", false
}

// In reports whether another schema of the same value, which lies at path, has the field.
func (u UnknownField) In(other *Schema, path string) bool {
	inside := strings.TrimPrefix(strings.TrimPrefix(u.Path(), path), ".")
	for name := range strings.SplitSeq(WithoutIndexes(inside), ".") {
		property, found := Element(other).Properties[name]
		if !found {
			return false
		}
		other = &property
	}
	return true
}

var subscript = regexp.MustCompile(`\[.*?\]`)

// WithoutIndexes turns the path of a value in a document into that of its field in a schema.
func WithoutIndexes(path string) string { return subscript.ReplaceAllString(path, "") }

// Meant guesses the path of the field that was meant: a sibling with a similar
// name, or one of this name elsewhere in the schema, which describes what lies at path.
func (u UnknownField) Meant(s *Schema, path string) (string, bool) {
	if sibling, found := document.Nearest(u.Name, u.Siblings); found {
		return document.Child(u.Parent, sibling), true
	}
	if others := places(Element(s).Properties, u.Name, path); len(others) > 0 {
		return closest(others, u.Parent), true
	}
	return "", false
}

// Fix words that guess.
func (u UnknownField) Fix(s *Schema, path string) string {
	meant, found := u.Meant(s, path)
	switch name := meant[strings.LastIndex(meant, ".")+1:]; {
	case strings.Contains(u.Name, document.NoBreakSpace):
		return "replace the no-break spaces on its line with plain ones"
	case !found:
		return "remove it"
	case meant == document.Child(u.Parent, name):
		return "did you mean " + name + "?"
	default:
		return "check its indentation: there is a field " + meant
	}
}

// places returns the paths, without list indexes, of the fields that have a name. They are in no order.
func places(properties map[string]Schema, name, path string) []string {
	var found []string
	for key, property := range properties {
		if strings.EqualFold(key, name) {
			found = append(found, document.Child(path, key))
		}
		if inside := Element(&property).Properties; len(inside) > 0 {
			found = append(found, places(inside, name, document.Child(path, key))...)
		}
	}
	return found
}

// closest returns the path that is the fewest steps from parent.
func closest(paths []string, parent string) string {
	from := strings.Split(WithoutIndexes(parent), ".")
	steps := func(path string) int {
		to, shared := strings.Split(path, "."), 0
		for shared < min(len(from), len(to)) && from[shared] == to[shared] {
			shared++
		}
		return len(from) + len(to) - 2*shared
	}
	return slices.MinFunc(paths, func(a, b string) int { return cmp.Or(steps(a)-steps(b), cmp.Compare(a, b)) })
}

// Choose is the fix for a value that is not one of the allowed ones.
func Choose(value string, allowed []string) string {
	if nearest, found := document.Nearest(value, allowed); found {
		return "did you mean " + nearest + "?"
	}
	listed := slices.DeleteFunc(slices.Clone(allowed), func(text string) bool { return text == "" })
	return "use one of " + strings.Join(listed, ", ")
}
