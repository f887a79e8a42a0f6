package workdir

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"path"

	"go.yaml.in/yaml/v4"

	"slipway/internal/diag"
	"slipway/internal/document"
	"slipway/internal/merge"
)

// differs reports whether a file has been edited, and not just reformatted.
func differs(path string, base, mine []byte) bool {
	if bytes.Equal(base, mine) {
		return false
	}
	baseTree, _ := parseFile(path, base)
	myTree, err := parseFile(path, mine)
	return err != nil || !merge.Equal(baseTree, myTree) || commented(path, base, mine)
}

func commented(path string, base, mine []byte) bool {
	return !isOpaque(path) && !merge.IsJSON(path) && merge.Commented(base, mine)
}

func isOpaque(file string) bool {
	return !merge.IsJSON(file) && !hasManifestExtension(file) && path.Base(file) != "kubeconfig"
}

// parseFile returns a file's one document. An opaque file reads as a document with
// the single field "contents", whose value is never shown.
func parseFile(path string, data []byte) (*yaml.Node, error) {
	if isOpaque(path) {
		// Editors add a final line break unasked.
		return &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{
			{Kind: yaml.ScalarNode, Tag: "!!str", Value: "contents"},
			{Kind: yaml.ScalarNode, Tag: "!!str", Style: yaml.DoubleQuotedStyle, Value: string(bytes.TrimRight(data, "\r\n"))},
		}}, nil
	}
	if len(data) > document.MaxSize {
		return nil, diag.List{errorIn(path, fmt.Sprintf("has edits, which are merged only up to a size of %d MiB", document.MaxSize>>20),
			"make them in manifests instead, and "+discardFix)}
	}
	// YAML would take more than Ignition and jq do.
	if merge.IsJSON(path) && !json.Valid(data) {
		return nil, diag.List{invalidJSON(path, data)}
	}
	documents, findings := document.ParseNodes(path, data)
	if len(findings) > 0 {
		return nil, findings
	}
	if len(documents) != 1 || document.Resolve(documents[0]).Kind != yaml.MappingNode {
		return nil, diag.List{errorIn(path, "does not hold exactly one mapping", "correct it, or delete it to have it written again")}
	}
	return document.Resolve(documents[0]), nil
}

func invalidJSON(path string, data []byte) diag.Finding {
	finding := errorIn(path, "is not valid JSON", "correct it and save it as UTF-8 without a byte order mark, or delete it to have it written again")
	if syntax, located := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(json.RawMessage))); located {
		before := data[:max(syntax.Offset-1, 0)]
		finding.Line = bytes.Count(before, []byte("\n")) + 1
		finding.Column = len(before) - bytes.LastIndexByte(before, '\n')
	}
	return finding
}
