package merge

import (
	"slices"

	"go.yaml.in/yaml/v4"

	"slipway/internal/document"
)

// listKeys are the fields that can identify a list's items, best first.
var listKeys = []string{"path", "name"}

// collection is a mapping, or a list whose items each have a key, as named parts.
type collection struct {
	node *yaml.Node
	// key is the field that names a list's items.
	key   string
	names []string
	// parts are by name. A list item is its own Key.
	parts map[string]document.Field
}

func (c collection) isList() bool { return c.node.Kind == yaml.SequenceNode }

func (c collection) has(name string) bool { return c.parts[name].Value != nil }

func (c *collection) add(part document.Field) {
	c.names = append(c.names, part.Name)
	c.parts[part.Name] = part
}

// split takes versions of one value apart, if they all come apart in the same way.
func split(versions ...*yaml.Node) ([]collection, bool) {
	kind := versions[0].Kind
	if slices.ContainsFunc(versions, func(node *yaml.Node) bool { return node.Kind != kind }) {
		return nil, false
	}
	switch kind {
	case yaml.MappingNode:
		return splitMappings(versions), true
	case yaml.SequenceNode:
		for _, key := range listKeys {
			if lists, ok := splitLists(key, versions); ok {
				return lists, true
			}
		}
	default:
	}
	return nil, false
}

func splitMappings(versions []*yaml.Node) []collection {
	mappings := make([]collection, len(versions))
	for i, node := range versions {
		mappings[i] = collection{node: node, parts: map[string]document.Field{}}
		for _, field := range document.Fields(node) {
			mappings[i].add(field)
		}
	}
	return mappings
}

func splitLists(key string, versions []*yaml.Node) ([]collection, bool) {
	lists := make([]collection, len(versions))
	for i, node := range versions {
		lists[i] = collection{node: node, key: key, parts: map[string]document.Field{}}
		for _, item := range node.Content {
			name := textAt(item, key)
			if name == "" || lists[i].has(name) {
				return nil, false
			}
			lists[i].add(document.Field{Name: name, Key: item, Value: document.Resolve(item)})
		}
	}
	return lists, true
}

// interleave gives first's names in order, with those that only second has placed
// after the name that precedes them there.
func interleave(first, second collection) []string {
	var names []string
	following := map[string][]string{}
	previous, started := "", false
	for _, name := range second.names {
		switch {
		case first.has(name):
			previous, started = name, true
		case started:
			following[previous] = append(following[previous], name)
		default:
			names = append(names, name)
		}
	}
	for _, name := range first.names {
		names = append(append(names, name), following[name]...)
	}
	return names
}

// inSameOrder reports whether the parts that both have come in the same order.
func inSameOrder(a, b collection) bool { return slices.Equal(shared(a, b), shared(b, a)) }

func shared(c, other collection) []string {
	return slices.DeleteFunc(slices.Clone(c.names), func(name string) bool { return !other.has(name) })
}

// At returns the node that a path of mapping keys leads to, or nil.
func At(node *yaml.Node, path ...string) *yaml.Node {
	if node == nil {
		return nil
	}
	field, _ := document.FieldAt(node, path...)
	return field.Value
}

// textAt returns a mapping's field if it is text, and otherwise nothing.
func textAt(node *yaml.Node, name string) string {
	value := At(node, name)
	if value == nil || value.Kind != yaml.ScalarNode {
		return ""
	}
	text, _ := document.Value(value).(string)
	return text
}
