package merge

import (
	"cmp"
	"fmt"

	"go.yaml.in/yaml/v4"
)

// Change is a field that differs between two versions. A value is empty where
// the field is absent.
type Change struct {
	Field string `json:"field"`
	Old   string `json:"old,omitempty"`
	New   string `json:"new,omitempty"`
}

// Absent is how messages show the value of a field that is not there.
const Absent = "(absent)"

func (c Change) String() string {
	return fmt.Sprintf("%s: %s -> %s", cmp.Or(c.Field, "content"), cmp.Or(c.Old, Absent), cmp.Or(c.New, Absent))
}

// Diff lists the fields in which two versions differ, in the order of the newer.
func Diff(older, newer *yaml.Node) []Change {
	return diff(field{}, resolve(older), resolve(newer))
}

func diff(f field, older, newer *yaml.Node) []Change {
	if Equal(older, newer) {
		return nil
	}
	if older != nil && newer != nil {
		if parts, ok := split(older, newer); ok {
			return diffParts(f, parts[0], parts[1])
		}
	}
	values := f.show(older, newer)
	return []Change{{f.path, values[0], values[1]}}
}

func diffParts(f field, older, newer collection) []Change {
	var changes []Change
	if newer.isList() && !inSameOrder(older, newer) {
		changes = append(changes, Change{f.path, f.showOrder(shared(older, newer)), f.showOrder(shared(newer, older))})
	}
	for _, name := range interleave(newer, older) {
		changes = append(changes, diff(f.part(name, older, newer), older.parts[name].Value, newer.parts[name].Value)...)
	}
	return changes
}
