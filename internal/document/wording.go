package document

import (
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

// Describe says what sort of value a node holds, without quoting it.
func Describe(node *yaml.Node) string {
	switch node = Resolve(node); node.Kind {
	case yaml.MappingNode:
		return "a mapping"
	case yaml.SequenceNode:
		return "a list"
	default:
	}
	switch Value(node).(type) {
	case nil:
		return "empty"
	case string:
		return "text"
	case bool:
		return "a boolean"
	default:
		return "a number"
	}
}

// Printable returns a key for use in a finding. A key that does not look like a
// name is withheld: a slip in quoting can turn part of a secret into a key.
func Printable(key string) string {
	odd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !strings.ContainsRune("_ ./-", r)
	}
	if key != "" && utf8.RuneCountInString(key) <= 40 && !strings.ContainsFunc(key, odd) {
		return key
	}
	return "(key not shown)"
}

func explainMisfit(node *yaml.Node, err error) (problem, fix string) {
	mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return "is not in the format that this field takes", "correct the value"
	}
	got, want := Describe(node), Expected(mismatch.Type)
	switch {
	case got == "a number" && want == wholeNumber:
		return "is a fraction or out of range", "use a whole number that the field allows"
	case node.Kind == yaml.ScalarNode && want == text:
		return "is " + got + ", not text", "put it in quotes"
	default:
		return "is " + got, "make it " + want
	}
}

const (
	text        = "text"
	wholeNumber = "a whole number"
)

// Expected says in users' words what a Go type holds.
func Expected(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Pointer:
		return Expected(t.Elem())
	case reflect.Struct, reflect.Map:
		return "a mapping"
	case reflect.Slice, reflect.Array:
		if t.Elem().Kind() == reflect.Uint8 {
			return "base64 text"
		}
		return "a list"
	case reflect.String:
		return text
	case reflect.Bool:
		return "true or false"
	case reflect.Float32, reflect.Float64:
		return "a number"
	default:
		return wholeNumber
	}
}
