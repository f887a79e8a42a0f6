package document

import (
	"fmt"
	"slices"

	"go.yaml.in/yaml/v4"
)

// Field is one entry of a mapping.
type Field struct {
	Name  string
	Key   *yaml.Node
	Value *yaml.Node
}

// Resolve returns the node that holds the content of a document or an alias,
// and any other node as it is.
func Resolve(node *yaml.Node) *yaml.Node {
	switch node.Kind {
	case yaml.DocumentNode:
		return Resolve(node.Content[0])
	case yaml.AliasNode:
		return node.Alias
	default:
		return node
	}
}

// IsNull reports whether a node has no value.
func IsNull(node *yaml.Node) bool {
	return Resolve(node).ShortTag() == "!!null"
}

// Fields returns a mapping's entries in order, with aliases resolved and merge
// keys applied. Other nodes have none.
func Fields(node *yaml.Node) []Field {
	node = Resolve(node)
	if node.Kind != yaml.MappingNode {
		return nil
	}
	var fields []Field
	index := map[string]int{}
	eachField(node, func(field Field) {
		if i, overridden := index[field.Name]; overridden {
			fields[i] = field
			return
		}
		index[field.Name] = len(fields)
		fields = append(fields, field)
	})
	return fields
}

// FieldAt returns the entry under some keys, one inside the other. With none, the node stands for both key and value.
func FieldAt(node *yaml.Node, names ...string) (at Field, found bool) {
	at = Field{Key: node, Value: node}
	for _, name := range names {
		mapping := Resolve(at.Value)
		if mapping.Kind != yaml.MappingNode {
			return Field{}, false
		}
		at = Field{}
		eachField(mapping, func(field Field) {
			if field.Name == name {
				at = field
			}
		})
		if at.Value == nil {
			return Field{}, false
		}
	}
	return at, true
}

// eachField visits entries weakest first. In Kubernetes' reader a merge
// overrides the keys above it, and the first of several merged mappings wins.
func eachField(mapping *yaml.Node, visit func(Field)) {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if !isMerge(pair[0]) {
			visit(Field{Name: keyName(pair[0]), Key: pair[0], Value: Resolve(pair[1])})
			continue
		}
		for _, source := range slices.Backward(mergeSources(pair[1])) {
			eachField(source, visit)
		}
	}
}

func isMerge(key *yaml.Node) bool {
	return key.Kind == yaml.ScalarNode && key.Tag == "!!merge"
}

func mergeSources(value *yaml.Node) []*yaml.Node {
	if value.Kind != yaml.SequenceNode {
		return []*yaml.Node{Resolve(value)}
	}
	sources := make([]*yaml.Node, len(value.Content))
	for i, source := range value.Content {
		sources[i] = Resolve(source)
	}
	return sources
}

// keyName gives a key as JSON has it: `on` and `0x10` become "true" and "16".
func keyName(key *yaml.Node) string {
	if key = Resolve(key); key.Kind != yaml.ScalarNode || isText(key) {
		return key.Value
	}
	return fmt.Sprint(Value(key))
}
