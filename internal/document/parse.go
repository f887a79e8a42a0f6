// Package document reads the YAML and JSON that users write. It keeps every
// field's position, and gives a file the meaning that Kubernetes would.
package document

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v4"
	"go.yaml.in/yaml/v4/plugin/loaderlimits"

	"slipway/internal/diag"
)

// The limits on one file.
const (
	// MaxSize is the most bytes that a file may hold, and the most that its aliases may add.
	MaxSize = 16 << 20
	// MaxDepth is how deeply lists and mappings may nest.
	MaxDepth = 200
	// MaxSeparators is the most line breaks and commas. It stands in for a limit on
	// values, which take hundreds of bytes each and which the library cannot count.
	MaxSeparators = 2_000_000
)

// MaxFindings is the most faults of one sort that are reported for a file or, as in the API server, for an object.
const MaxFindings = 100

var errTooDeep = fmt.Errorf("nests more than %d levels deep", MaxDepth)

// ParseNodes returns a file's YAML documents, each a yaml.DocumentNode with its
// comments. It returns either documents or findings: those it returns have
// unique keys and bounded aliases, and are safe to pass to Fields and Value.
func ParseNodes(file string, data []byte) ([]*yaml.Node, diag.List) {
	if findings := checkSize(file, data); len(findings) > 0 {
		return nil, findings
	}
	data = Portable(data)
	documents, err := load(data)
	if err != nil {
		return nil, diag.List{syntaxError(file, data, err)}
	}
	if findings := check(file, documents); len(findings) > 0 {
		return nil, findings
	}
	return documents, nil
}

const splitFix = "split it into smaller files"

// TooLarge is the finding for a file of more than MaxSize bytes.
func TooLarge(file string) diag.Finding {
	return diag.ErrorAt(diag.Position{File: file}, "", fmt.Sprintf("is larger than the limit of %d MiB", MaxSize>>20), splitFix)
}

func checkSize(file string, data []byte) diag.List {
	count := func(character byte) int { return bytes.Count(data, []byte{character}) }
	switch {
	case len(data) > MaxSize:
		return diag.List{TooLarge(file)}
	case max(count('\n'), count('\r'))+count(',') > MaxSeparators:
		problem := fmt.Sprintf("has more than the limit of %d million lines and commas", MaxSeparators/1_000_000)
		return diag.List{diag.ErrorAt(diag.Position{File: file}, "", problem, splitFix)}
	default:
		return nil
	}
}

// load spares the library from holding all of a JSON file's tokens at once. It does that in case
// a colon follows the braces and makes them a key, unless a document marker on their line rules it out.
func load(data []byte) ([]*yaml.Node, error) {
	const marker = "--- "
	if bytes.HasPrefix(data, []byte("{")) {
		if documents, err := loadAll(io.MultiReader(strings.NewReader(marker), bytes.NewReader(data))); err == nil {
			shiftFirstLine(documents[0].Content, -len(marker))
			return documents, nil
		}
	}
	return loadAll(bytes.NewReader(data))
}

func shiftFirstLine(nodes []*yaml.Node, columns int) {
	for _, node := range nodes {
		if node.Line == 1 {
			node.Column += columns
			shiftFirstLine(node.Content, columns)
		}
	}
}

func loadAll(text io.Reader) ([]*yaml.Node, error) {
	limits := loaderlimits.New(loaderlimits.DepthFunc(func(depth int, _ *yaml.DepthContext) error {
		if depth > MaxDepth {
			return errTooDeep
		}
		return nil
	}))
	loader, err := yaml.NewLoader(text, yaml.WithPlugin(limits))
	if err != nil {
		return nil, err
	}
	var documents []*yaml.Node
	for {
		document := new(yaml.Node)
		switch err := loader.Load(document); {
		case errors.Is(err, io.EOF):
			return documents, nil
		case err != nil:
			return nil, err
		}
		documents = append(documents, document)
	}
}

// PositionOf returns where a node starts.
func PositionOf(file string, node *yaml.Node) diag.Position {
	return diag.Position{File: file, Line: node.Line, Column: node.Column}
}
