package merge

import (
	"bytes"
	"cmp"
	"path"
	"slices"

	"go.yaml.in/yaml/v4"

	"slipway/internal/diag"
	"slipway/internal/document"
)

// Replacements maps nodes that were parsed from a file to what takes their place.
// A nil replacement removes a document or a list item.
type Replacements map[*yaml.Node]*yaml.Node

// IsJSON reports whether a file's name says that it must hold JSON.
func IsJSON(file string) bool {
	extension := path.Ext(file)
	return extension == ".json" || extension == ".ign"
}

// Rewrite returns a file's content with some nodes replaced. Aliases are written
// out. A comment whose field is gone moves to the end of the file.
func Rewrite(file string, data []byte, replacements Replacements) ([]byte, error) {
	originals, findings := document.ParseNodes(file, data)
	if len(findings) > 0 {
		return nil, findings
	}
	c := copier{replacements: map[spot]*yaml.Node{}}
	for old, replacement := range replacements {
		c.replacements[spotOf(document.Resolve(old))] = replacement
	}
	if IsJSON(file) {
		return rewriteJSON(c.documents(originals), bytes.ContainsRune(bytes.TrimSpace(data), '\n'))
	}
	rewritten, written := encodeYAML(c.documents(originals))
	if written == nil {
		// The library cannot write every mix of styles and comments that it can read.
		c.plain = true
		rewritten, written = encodeYAML(c.documents(originals))
	}
	if written == nil {
		return nil, diag.List{diag.ErrorAt(diag.Position{File: file}, "", "cannot be written back with the same meaning", "remove its YAML tags and unusual keys")}
	}
	for _, comment := range missing(comments(originals), comments(written)) {
		rewritten = append(rewritten, comment+"\n"...)
	}
	return rewritten, nil
}

// spot identifies a node across two readings of one file.
type spot struct {
	line, column int
	kind         yaml.Kind
}

func spotOf(node *yaml.Node) spot { return spot{node.Line, node.Column, node.Kind} }

// copier copies nodes, making replacements and writing out aliases, whose anchors
// may be among what is replaced.
type copier struct {
	replacements map[spot]*yaml.Node
	// plain drops comments, flow style and block scalars.
	plain bool
}

func (c copier) documents(originals []*yaml.Node) []*yaml.Node {
	var documents []*yaml.Node
	for _, original := range originals {
		if root := c.copy(original.Content[0]); root != nil && !document.IsNull(root) {
			wrapper := c.bare(original)
			wrapper.Content = []*yaml.Node{root}
			documents = append(documents, wrapper)
		}
	}
	return documents
}

func (c copier) copy(node *yaml.Node) *yaml.Node {
	node = document.Resolve(node)
	if replacement, replaced := c.replacements[spotOf(node)]; replaced {
		if replacement == nil {
			return nil
		}
		// Positions in a replacement may be those of another file.
		return copier{plain: c.plain}.copy(replacement)
	}
	duplicate := c.bare(node)
	if node.Kind == yaml.SequenceNode {
		for _, item := range node.Content {
			if item = c.copy(item); item != nil {
				duplicate.Content = append(duplicate.Content, item)
			}
		}
	}
	for _, field := range document.Fields(node) {
		if value := c.copy(field.Value); value != nil {
			duplicate.Content = append(duplicate.Content, entry(c.bare(document.Resolve(field.Key)), value)...)
		}
	}
	return duplicate
}

// entry pairs a key with its value. A value on the key's line must carry that line's
// comment, or the encoder drops it or writes it between the two.
func entry(key, value *yaml.Node) []*yaml.Node {
	if value.LineComment == "" && (len(value.Content) == 0 || value.Style&yaml.FlowStyle != 0) {
		key.LineComment, value.LineComment = "", key.LineComment
	}
	return []*yaml.Node{key, value}
}

// bare copies a node without its children.
func (c copier) bare(node *yaml.Node) *yaml.Node {
	duplicate := *node
	duplicate.Anchor, duplicate.Content = "", nil
	if node.Kind == yaml.ScalarNode && document.IsNull(node) {
		duplicate.Value = cmp.Or(node.Value, "null") // Between braces, nothing would be written as ''.
	}
	if c.plain {
		duplicate.HeadComment, duplicate.LineComment, duplicate.FootComment = "", "", ""
		duplicate.Style &^= yaml.FlowStyle
		if node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
			duplicate.Style = yaml.DoubleQuotedStyle
		}
	}
	return &duplicate
}

// encodeYAML writes documents and reads them back. It returns nothing unless they
// still mean the same.
func encodeYAML(documents []*yaml.Node) (data []byte, written []*yaml.Node) {
	if len(documents) == 0 {
		return nil, []*yaml.Node{}
	}
	// Dump strips the tags of the nodes that it is given, and with them their meaning.
	meanings := make([]string, len(documents))
	for i, node := range documents {
		meanings[i] = canonical(node)
	}
	data, err := yaml.Dump(documents, yaml.WithAllDocuments(), yaml.WithLineWidth(-1))
	if err != nil {
		return nil, nil
	}
	written, _ = document.ParseNodes("", data)
	if !slices.EqualFunc(written, meanings, func(node *yaml.Node, meaning string) bool { return canonical(node) == meaning }) {
		return nil, nil
	}
	return data, written
}

func rewriteJSON(documents []*yaml.Node, indented bool) ([]byte, error) {
	encoded := make([][]byte, len(documents))
	for i, node := range documents {
		var err error
		if encoded[i], err = encodeJSON(node, indented || len(documents) > 1); err != nil {
			return nil, err
		}
	}
	return bytes.Join(encoded, []byte("---\n")), nil
}
