package document

import (
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"
)

// Child returns the path of a mapping's field.
func Child(path, name string) string {
	if path == "" {
		return name
	}
	return path + "." + name
}

// Index returns the path of a list's item.
func Index(path string, i int) string {
	return path + "[" + strconv.Itoa(i) + "]"
}

// follow returns the key or list item that a path leads to, and its value. Where the
// path leaves the document, it returns the last one on the way, and no value.
func follow(node *yaml.Node, path string) (mark, value *yaml.Node) {
	mark = node
	for path != "" {
		next, rest := step(Resolve(node), path)
		if next.Value == nil {
			return mark, nil
		}
		mark, node, path = next.Key, next.Value, strings.TrimPrefix(rest, ".")
	}
	return mark, Resolve(node)
}

// step follows a path's first element. Keys such as labels hold dots, so it
// takes the longest key that the path starts with, bare or in brackets.
func step(node *yaml.Node, path string) (next Field, rest string) {
	bracketed, afterBracket, _ := strings.Cut(strings.TrimPrefix(path, "["), "]")
	switch node.Kind {
	case yaml.SequenceNode:
		if i, err := strconv.Atoi(bracketed); err == nil && i >= 0 && i < len(node.Content) {
			return Field{Key: node.Content[i], Value: node.Content[i]}, afterBracket
		}
	case yaml.MappingNode:
		eachField(node, func(field Field) {
			after, found := strings.CutPrefix(path, field.Name)
			if path[0] == '[' {
				after, found = afterBracket, field.Name == strings.Trim(bracketed, `"`)
			}
			whole := after == "" || after[0] == '.' || after[0] == '['
			if found && whole && len(field.Name) >= len(next.Name) {
				next, rest = field, after
			}
		})
	default:
	}
	return next, rest
}
