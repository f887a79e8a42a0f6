package schema

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"slipway/internal/document"
)

// Misfit is a value in a document that is not of its schema's type.
type Misfit struct{ Path, Problem, Fix string }

var typeWords = map[string]string{
	"object": "a mapping", "array": "a list", "string": "text", "boolean": "true or false",
	"integer": "a whole number", "number": "a number", "null": "empty", "integer,string": "a whole number or text",
}

// Misfits returns the first document.MaxFindings values of the wrong type in a JSON value, whose numbers
// are json.Numbers. As in Go's decoder, null fits anywhere. path is where the value lies in its document.
func Misfits(s *Schema, value any, path string) []Misfit {
	got := jsonType(value)
	if s.Type != "" && got != "null" && got != s.Type && (got != "integer" || s.Type != "number") {
		problem, fix := WrongType(got, s.Type)
		return []Misfit{{path, problem, fix}}
	}
	var misfits []Misfit
	inner := Contained(s)
	switch value := value.(type) {
	case []any:
		for i := 0; inner != nil && i < len(value) && len(misfits) < document.MaxFindings; i++ {
			misfits = append(misfits, Misfits(inner, value[i], document.Index(path, i))...)
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			if property, known := s.Properties[name]; known {
				misfits = append(misfits, Misfits(&property, value[name], document.Child(path, name))...)
			}
		}
	}
	return misfits[:min(len(misfits), document.MaxFindings)]
}

// WrongType words a mismatch between two JSON types for users.
func WrongType(got, want string) (problem, fix string) {
	switch scalar := func(name string) bool { return name != "object" && name != "array" && name != "null" }; {
	case got == "number" && strings.HasPrefix(want, "integer"):
		return "is a fraction or out of range", "make it a whole number"
	case scalar(got) && want == "string":
		return "is not text", "put it in quotes"
	case got == "string" && scalar(want):
		return "is text", "make it " + typeWords[want] + ", without quotes"
	default:
		return "is " + typeWords[got], "make it " + typeWords[want]
	}
}

func jsonType(value any) string {
	switch value := value.(type) {
	case map[string]any:
		return "object"
	case []any:
		return "array"
	case string:
		return "string"
	case bool:
		return "boolean"
	case json.Number:
		if _, err := value.Int64(); err != nil {
			return "number"
		}
		return "integer"
	default:
		return "null"
	}
}
