package merge

import (
	"bytes"
	"encoding/json"
	"strings"

	"go.yaml.in/yaml/v4"

	"slipway/internal/document"
)

// encodeJSON writes a document with its keys in order, which encoding/json cannot.
func encodeJSON(node *yaml.Node, indented bool) ([]byte, error) {
	var compact, pretty bytes.Buffer
	writeJSON(&compact, node)
	if !indented {
		return compact.Bytes(), nil
	}
	err := json.Indent(&pretty, compact.Bytes(), "", "  ")
	return append(pretty.Bytes(), '\n'), err
}

func writeJSON(out *bytes.Buffer, node *yaml.Node) {
	switch node = document.Resolve(node); node.Kind {
	case yaml.MappingNode:
		out.WriteByte('{')
		for i, field := range document.Fields(node) {
			if i > 0 {
				out.WriteByte(',')
			}
			out.WriteString(jsonText(field.Name) + ":")
			writeJSON(out, field.Value)
		}
		out.WriteByte('}')
	case yaml.SequenceNode:
		out.WriteByte('[')
		for i, item := range node.Content {
			if i > 0 {
				out.WriteByte(',')
			}
			writeJSON(out, item)
		}
		out.WriteByte(']')
	default:
		out.WriteString(canonical(node))
	}
}

// canonical gives the same JSON for all nodes that mean the same.
func canonical(node *yaml.Node) string { return jsonText(document.Value(node)) }

func jsonText(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // ParseNodes admits only what JSON can hold.
	return strings.TrimSuffix(text.String(), "\n")
}
