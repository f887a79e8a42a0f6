package merge

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"slipway/internal/document"
)

// Commented reports whether the YAML in mine has a comment that base lacks.
func Commented(base, mine []byte) bool {
	if bytes.Equal(base, mine) || !bytes.ContainsRune(mine, '#') {
		return false
	}
	baseDocuments, _ := document.ParseNodes("", base)
	myDocuments, _ := document.ParseNodes("", mine)
	return len(missing(comments(myDocuments), comments(baseDocuments))) > 0
}

// comments lists the lines of all comments in and below some nodes.
func comments(nodes []*yaml.Node) []string {
	var lines []string
	for _, node := range nodes {
		for line := range strings.Lines(node.HeadComment + "\n" + node.LineComment + "\n" + node.FootComment) {
			if line = strings.TrimSpace(line); line != "" {
				lines = append(lines, line)
			}
		}
		lines = append(lines, comments(node.Content)...)
	}
	return lines
}

// missing returns the lines that others lacks, counting repeats.
func missing(lines, others []string) []string {
	count := map[string]int{}
	for _, line := range others {
		count[line]++
	}
	return slices.DeleteFunc(lines, func(line string) bool {
		count[line]--
		return count[line] >= 0
	})
}

// withComments returns replacement with the comments of the node that it replaces,
// and of those list items that it still has.
func withComments(replacement, old *yaml.Node) *yaml.Node {
	if replacement == nil || old == nil {
		return replacement
	}
	node := *replacement
	node.HeadComment, node.LineComment, node.FootComment = old.HeadComment, old.LineComment, old.FootComment
	if node.Kind == yaml.SequenceNode && old.Kind == yaml.SequenceNode {
		items := map[string]*yaml.Node{}
		for _, item := range old.Content {
			items[canonical(item)] = item
		}
		node.Content = slices.Clone(node.Content)
		for i, item := range node.Content {
			text := canonical(item)
			node.Content[i] = cmp.Or(items[text], item)
			delete(items, text)
		}
	}
	return &node
}
