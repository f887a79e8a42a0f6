package document

import (
	"encoding/json"
	"math"
	"strconv"

	"go.yaml.in/yaml/v4"
)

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
	// The library is slow over each value, and most are plain decimals.
	if number, err := strconv.Atoi(node.Value); err == nil && node.Style == 0 && strconv.Itoa(number) == node.Value {
		return number, true
	}
	var value any
	err := node.Decode(&value)
	number, _ := value.(float64)
	return value, err == nil && !math.IsNaN(number) && !math.IsInf(number, 0)
}

// encode writes a result of Value as JSON, which ParseNodes has made sure is possible.
func encode(value any) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return data
}

// DropEmpty removes, at every depth of a JSON value, the fields that are null or
// hold an empty object or list. It reports whether nothing is left of the value.
func DropEmpty(value any) bool {
	switch value := value.(type) {
	case map[string]any:
		for name, field := range value {
			if DropEmpty(field) {
				delete(value, name)
			}
		}
		return len(value) == 0
	case []any:
		for _, item := range value {
			DropEmpty(item)
		}
		return len(value) == 0
	default:
		return value == nil
	}
}
