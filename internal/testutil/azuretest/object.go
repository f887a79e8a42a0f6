package azuretest

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"
)

// Object is a JSON object. Its methods take paths such as "properties.subnet.id".
type Object map[string]any

func asObject(value any) Object {
	if object, ok := value.(Object); ok {
		return object
	}
	object, _ := value.(map[string]any)
	return object
}

// values returns all that a path leads to, going through each item of any list on the way.
func (o Object) values(path string) []any {
	found := []any{o}
	for key := range strings.SplitSeq(path, ".") {
		var next []any
		for _, value := range found {
			switch value := asObject(value)[key].(type) {
			case nil:
			case []any:
				next = append(next, value...)
			default:
				next = append(next, value)
			}
		}
		found = next
	}
	return found
}

// Texts returns each value at a path, as text.
func (o Object) Texts(path string) (texts []string) {
	for _, value := range o.values(path) {
		texts = append(texts, fmt.Sprint(value))
	}
	return texts
}

// Text returns the first of Texts, or nothing.
func (o Object) Text(path string) string { return append(o.Texts(path), "")[0] }

// Objects returns each object at a path.
func (o Object) Objects(path string) (objects []Object) {
	for _, value := range o.values(path) {
		objects = append(objects, asObject(value))
	}
	return objects
}

// Object returns the first of Objects, or nil.
func (o Object) Object(path string) Object { return append(o.Objects(path), nil)[0] }

func (o Object) has(path string) bool { return len(o.values(path)) > 0 }

func (o Object) is(path, text string) bool { return strings.EqualFold(o.Text(path), text) }

func (o Object) number(path string) int {
	number, _ := append(o.values(path), nil)[0].(float64)
	return int(number)
}

// set puts a value at a path, making the objects on the way.
func (o Object) set(path string, value any) {
	key, rest, nested := strings.Cut(path, ".")
	if !nested {
		o[key] = value
		return
	}
	if asObject(o[key]) == nil {
		o[key] = Object{}
	}
	asObject(o[key]).set(rest, value)
}

func (o Object) setDefault(path string, value any) {
	if !o.has(path) {
		o.set(path, value)
	}
}

func (o Object) add(path string, item any) { o.set(path, append(o.values(path), item)) }

func (o Object) remove(path string) {
	if key, rest, nested := strings.Cut(path, "."); nested {
		asObject(o[key]).remove(rest)
	} else {
		delete(o, key)
	}
}

// Merge applies a patch: objects are merged, null removes, and all else replaces.
func (o Object) Merge(patch Object) {
	for key, value := range patch {
		switch {
		case value == nil:
			delete(o, key)
		case asObject(value) != nil && asObject(o[key]) != nil:
			asObject(o[key]).Merge(asObject(value))
		default:
			o[key] = value
		}
	}
}

func (o Object) String() string {
	data, _ := json.Marshal(o) // It holds only what JSON can.
	return string(data)
}

func (o Object) clone() (clone Object) {
	_ = json.Unmarshal([]byte(o.String()), &clone)
	return clone
}

// guid makes up a GUID, the same one for the same words.
func guid(words ...any) string {
	sum := sha256.Sum256(fmt.Appendln(nil, words...))
	return fmt.Sprintf("%x-%x-%x-%x-%x", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16])
}
