package merge

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"slipway/internal/document"
)

// maxShown is the most characters of one value that are shown.
const maxShown = 300

const ellipsis = "..."

// show words versions of this field for people, each on one line. Of texts with
// many lines it gives only the part in which they differ.
func (f field) show(versions ...*yaml.Node) []string {
	shown := make([]string, len(versions))
	if texts, ok := f.texts(versions); ok {
		for i, text := range differingLines(texts) {
			shown[i] = shorten(jsonText(text))
		}
		return shown
	}
	for i, node := range versions {
		if node != nil {
			shown[i] = shorten(f.render(node))
		}
	}
	return shown
}

// texts returns the versions, masked, if all are text that may be shown and they
// still differ.
func (f field) texts(versions []*yaml.Node) ([]string, bool) {
	texts := make([]string, len(versions))
	for i, node := range versions {
		if node == nil || node.Kind != yaml.ScalarNode || f.hides(node) {
			return nil, false
		}
		text, isText := document.Value(node).(string)
		if !isText {
			return nil, false
		}
		texts[i] = maskText(text)
	}
	return texts, slices.ContainsFunc(texts, func(text string) bool { return text != texts[0] })
}

// differingLines replaces the first and last lines that all texts share by an ellipsis.
func differingLines(texts []string) []string {
	lines := make([][]string, len(texts))
	shortest := len(texts[0]) + 1
	for i, text := range texts {
		lines[i] = strings.SplitAfter(text, "\n")
		shortest = min(shortest, len(lines[i]))
	}
	head := countShared(lines, shortest-1, func(text []string, n int) string { return text[n] })
	tail := countShared(lines, shortest-head-1, func(text []string, n int) string { return text[len(text)-1-n] })
	cut := make([]string, len(texts))
	for i, text := range lines {
		cut[i] = strings.Join(text[head:len(text)-tail], "")
		if head > 0 {
			cut[i] = ellipsis + cut[i]
		}
		if strings.Join(text[len(text)-tail:], "") != "" {
			cut[i] += ellipsis
		}
	}
	return cut
}

func countShared(texts [][]string, limit int, line func(text []string, n int) string) int {
	for n := range limit {
		if slices.ContainsFunc(texts, func(text []string) bool { return line(text, n) != line(texts[0], n) }) {
			return n
		}
	}
	return limit
}

// render writes a value in YAML's flow style.
func (f field) render(node *yaml.Node) string {
	var parts []string
	switch node = document.Resolve(node); node.Kind {
	case yaml.MappingNode:
		mapping := splitMappings([]*yaml.Node{node})[0]
		for _, name := range mapping.names {
			parts = append(parts, showKey(name)+": "+f.part(name, mapping).render(mapping.parts[name].Value))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case yaml.SequenceNode:
		for _, item := range node.Content {
			parts = append(parts, f.render(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	default:
	}
	if f.hides(node) {
		return Hidden
	}
	if text, isText := document.Value(node).(string); isText {
		return jsonText(maskText(text))
	}
	return canonical(node)
}

func (f field) showOrder(names []string) string {
	for i, name := range names {
		names[i] = f.maskName(name)
	}
	return shorten("in the order " + strings.Join(names, ", "))
}

func shorten(text string) string {
	if characters := []rune(text); len(characters) > maxShown {
		return string(characters[:maxShown]) + ellipsis
	}
	return text
}
