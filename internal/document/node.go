package document

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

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

// Value returns what a node from ParseNodes means to Kubernetes, as the maps,
// slices and scalars that encoding/json writes.
func Value(node *yaml.Node) any {
	switch node = Resolve(node); node.Kind {
	case yaml.MappingNode:
		entries := make(map[string]any, len(node.Content)/2)
		eachField(node, func(field Field) { entries[field.Name] = Value(field.Value) })
		return entries
	case yaml.SequenceNode:
		items := make([]any, len(node.Content))
		for i, item := range node.Content {
			items[i] = Value(item)
		}
		return items
	default:
		value, _ := scalar(node)
		return value
	}
}

// oldBooleans are booleans in YAML 1.1, which Kubernetes reads, and text in YAML 1.2.
var oldBooleans = map[string]bool{
	"y": true, "Y": true, "yes": true, "Yes": true, "YES": true, "on": true, "On": true, "ON": true,
	"n": false, "N": false, "no": false, "No": false, "NO": false, "off": false, "Off": false, "OFF": false,
}

// isText reports whether a scalar means just what is written.
func isText(node *yaml.Node) bool {
	switch node.ShortTag() {
	case "!!null", "!!bool", "!!int", "!!float", "!!binary":
		return false
	default:
		_, old := oldBooleans[node.Value]
		return !old || node.Style != 0
	}
}

// scalar returns a scalar's value, and whether JSON can hold it.
func scalar(node *yaml.Node) (any, bool) {
	if isText(node) {
		return node.Value, true
	}
	if truth, old := oldBooleans[node.Value]; old && (node.Style == 0 || node.Tag == "!!bool") {
		return truth, true
	}
	if node.Value == "-0" && node.Style == 0 {
		return 0, true // Our library makes it a negative zero.
	}
	var value any
	err := node.Decode(&value)
	number, _ := value.(float64)
	return value, err == nil && !math.IsNaN(number) && !math.IsInf(number, 0)
}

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
