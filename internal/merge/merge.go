// Package merge compares and combines versions of a YAML or JSON document, field
// by field. It takes nodes from document.ParseNodes and never changes them. Every
// value that it returns as text has its secrets masked.
package merge

import (
	"cmp"
	"reflect"

	"go.yaml.in/yaml/v4"

	"slipway/internal/document"
)

// Resolution says which side wins when both changed a field in different ways.
type Resolution string

// The resolutions, spelt as users give them to --on-conflict.
const (
	// Refuse reports the conflict, and keeps the user's value meanwhile.
	Refuse    Resolution = ""
	Mine      Resolution = "mine"
	Generated Resolution = "generated"
)

// Conflict is a field that both sides changed, in different ways.
type Conflict struct {
	Field string
	// At is the field in the user's version or, if they removed it, its parent.
	At *yaml.Node
	// The three values; each is empty where the field is absent.
	Base, Mine, Generated string
}

// Equal reports whether two nodes mean the same, whatever their style, comments
// and key order. A nil node stands for an absent value.
func Equal(a, b *yaml.Node) bool {
	if a == nil || b == nil || a == b {
		return a == b
	}
	return reflect.DeepEqual(document.Value(a), document.Value(b))
}

// Merge applies the changes between base and generated to mine, whose comments and
// order it keeps. Lists merge item by item if every item has its own path or name;
// any other list is a single value. The result shares nodes with the arguments.
func Merge(base, mine, generated *yaml.Node, resolution Resolution) (*yaml.Node, []Conflict) {
	m := merger{resolution: resolution}
	merged := m.merge(field{}, resolve(mine), resolve(base), resolve(mine), resolve(generated))
	return merged, m.conflicts
}

type merger struct {
	resolution Resolution
	conflicts  []Conflict
}

// merge merges one field. at is where the user would look for it.
func (m *merger) merge(f field, at, base, mine, generated *yaml.Node) *yaml.Node {
	if Equal(base, generated) || Equal(mine, generated) {
		return mine
	}
	if parts, ok := splitVersions(base, mine, generated); ok {
		return m.mergeParts(f, at, parts[0], parts[1], parts[2])
	}
	if Equal(base, mine) || m.resolution == Generated {
		return withComments(generated, mine)
	}
	if m.resolution == Refuse {
		values := f.show(base, mine, generated)
		m.conflicts = append(m.conflicts, Conflict{f.path, at, values[0], values[1], values[2]})
	}
	return mine
}

// splitVersions takes the three versions apart. When both sides have added the same
// collection, it merges as if it had been empty.
func splitVersions(base, mine, generated *yaml.Node) ([]collection, bool) {
	if mine == nil || generated == nil {
		return nil, false
	}
	if base == nil || document.IsNull(base) {
		base = &yaml.Node{Kind: mine.Kind}
	}
	return split(base, mine, generated)
}

func (m *merger) mergeParts(f field, at *yaml.Node, base, mine, generated collection) *yaml.Node {
	order := interleave(mine, generated)
	if mine.isList() && inSameOrder(base, mine) && !inSameOrder(base, generated) {
		order = interleave(generated, mine)
	}
	merged := *mine.node
	merged.Content = nil
	if len(mine.names) == 0 {
		merged.Style = generated.node.Style // An empty collection has to be written in flow style.
	}
	for _, name := range order {
		b, y, g := base.parts[name], mine.parts[name], generated.parts[name]
		value := m.merge(f.part(name, base, mine, generated), cmp.Or(y.Key, at), b.Value, y.Value, g.Value)
		switch {
		case value == nil:
		case mine.isList():
			merged.Content = append(merged.Content, value)
		default:
			merged.Content = append(merged.Content, cmp.Or(y.Key, g.Key), value)
		}
	}
	return &merged
}

func resolve(node *yaml.Node) *yaml.Node {
	if node == nil {
		return nil
	}
	return document.Resolve(node)
}
