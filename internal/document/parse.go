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
)

var errTooDeep = fmt.Errorf("nests more than %d levels deep", MaxDepth)

// ParseNodes returns a file's YAML documents, each a yaml.DocumentNode with its
// comments. It returns either documents or findings: those it returns have
// unique keys and bounded aliases, and are safe to pass to Fields and Value.
func ParseNodes(file string, data []byte) ([]*yaml.Node, diag.List) {
	if len(data) > MaxSize {
		return nil, diag.List{errorAt(diag.Position{File: file}, "",
			fmt.Sprintf("is larger than the limit of %d MiB", MaxSize>>20), "split it into smaller files")}
	}
	documents, err := load(data)
	if err != nil {
		return nil, diag.List{syntaxError(file, err)}
	}
	if findings := check(file, documents); len(findings) > 0 {
		return nil, findings
	}
	return documents, nil
}

func load(data []byte) ([]*yaml.Node, error) {
	limits := loaderlimits.New(loaderlimits.DepthFunc(func(depth int, _ *yaml.DepthContext) error {
		if depth > MaxDepth {
			return errTooDeep
		}
		return nil
	}))
	loader, err := yaml.NewLoader(bytes.NewReader(data), yaml.WithPlugin(limits))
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

// syntaxError words the library's error for users. The library's scanner and
// parser have fixed messages; its other stages may quote the file, and so a secret.
func syntaxError(file string, err error) diag.Finding {
	cause := new(yaml.LoadError)
	errors.As(err, &cause)
	at := diag.Position{File: file, Line: cause.Mark.Line, Column: cause.Mark.Column}
	switch {
	case strings.Contains(err.Error(), errTooDeep.Error()):
		return errorAt(at, "", errTooDeep.Error(), "flatten it")
	case cause.Stage == yaml.ReaderStage:
		return errorAt(at, "", "holds bytes that are not text", "save it as UTF-8, without control characters")
	case cause.Stage == yaml.ComposerStage:
		return errorAt(at, "", "refers to an anchor that is not defined", "put quotes around a value that starts with *")
	case cause.Stage != yaml.ScannerStage && cause.Stage != yaml.ParserStage:
		return errorAt(at, "", "is not valid YAML", "")
	}
	problem := "is not valid YAML: " + cause.Message
	if start := cause.ContextMark.Line; start > 0 && start != at.Line {
		problem += fmt.Sprintf(" (%s that starts on line %d)", cause.ContextMsg, start)
	}
	return errorAt(at, "", problem, syntaxFix(cause.Message))
}

func syntaxFix(message string) string {
	switch {
	case strings.Contains(message, "tab character"), strings.Contains(message, "cannot start any token"):
		return "indent with spaces, never tabs, and put quotes around a value that starts with a symbol"
	case strings.Contains(message, "end of stream"), strings.Contains(message, "expected ',' or"):
		return "close the quote or bracket"
	default:
		return "check the indentation, colons and quotes here and just above"
	}
}

// PositionOf returns where a node starts.
func PositionOf(file string, node *yaml.Node) diag.Position {
	return diag.Position{File: file, Line: node.Line, Column: node.Column}
}

func errorAt(at diag.Position, field, problem, fix string) diag.Finding {
	return diag.Finding{Position: at, Severity: diag.Error, Field: field, Problem: problem, Fix: fix}
}
