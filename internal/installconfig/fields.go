package installconfig

import (
	"iter"
	"reflect"
	"slices"
	"strings"
	"sync"

	"slipway/internal/document"
)

// fields yields a struct's fields under the names that the file gives them.
func fields(t reflect.Type) iter.Seq2[string, reflect.StructField] {
	return func(yield func(string, reflect.StructField) bool) {
		for _, field := range reflect.VisibleFields(t) {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if name != "" && !yield(name, field) {
				return
			}
		}
	}
}

func fieldNames(t reflect.Type) []string {
	var all []string
	for name := range fields(t) {
		all = append(all, name)
	}
	return all
}

func fieldByName(value reflect.Value, wanted string) reflect.Value {
	for name, field := range fields(value.Type()) {
		if name == wanted {
			return value.FieldByIndex(field.Index)
		}
	}
	return reflect.Value{}
}

// places maps each field's name, in lower case, to every path at which it belongs.
var places = sync.OnceValue(func() map[string][]string {
	paths := map[string][]string{}
	var walk func(t reflect.Type, path string)
	walk = func(t reflect.Type, path string) {
		switch t.Kind() {
		case reflect.Pointer:
			walk(t.Elem(), path)
		case reflect.Slice:
			walk(t.Elem(), document.Index(path, 0))
		case reflect.Struct:
			for name, field := range fields(t) {
				key, child := strings.ToLower(name), document.Child(path, name)
				paths[key] = append(paths[key], child)
				walk(field.Type, child)
			}
		default:
		}
	}
	walk(reflect.TypeFor[Config](), "")
	return paths
})

// suggest guesses which field an unknown one under parent stands for: one of
// the same name elsewhere, or a sibling with a similar name.
func suggest(name, parent string, siblings []string) (meant, fix string) {
	if strings.Contains(name, document.NoBreakSpace) {
		return "", "replace the no-break spaces on its line with plain ones"
	}
	if paths := closest(places()[strings.ToLower(name)], parent); len(paths) > 0 {
		if !strings.Contains(paths[0], ".") {
			return paths[0], "move it to the top level, without indentation"
		}
		return paths[0], "move it to " + oneOf(paths)
	}
	if sibling, found := document.Nearest(name, siblings); found {
		return document.Child(parent, sibling), "did you mean " + sibling + "?"
	}
	return "", "remove it"
}

// closest keeps the paths in the same section of the file as parent, if there are any.
func closest(paths []string, parent string) []string {
	section := func(path string) string { return path[:strings.IndexAny(path+".", ".[")] }
	near := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return section(path) != section(parent) })
	if len(near) > 0 {
		return near
	}
	return paths
}
