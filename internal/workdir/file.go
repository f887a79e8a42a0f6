package workdir

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"

	"go.yaml.in/yaml/v4"

	"slipway/internal/diag"
	"slipway/internal/document"
	"slipway/internal/merge"
)

// Merge merges a generated file that is not a manifest with the one on disk, in
// place of any earlier Merge of that path. Files that a plan does not merge keep
// their bases.
//
// JSON, Ignition, YAML and kubeconfig files merge by field, and anything else is a
// single value. A file that cannot be parsed is an error; conflicts go to Findings.
func (p *Plan) Merge(file File) (Effective, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	found, err := p.current(file.Path)
	if err != nil {
		return Effective{}, err
	}
	out := newOutcome()
	effective := Effective{Path: file.Path, Data: file.Data}
	merged := file.Data
	var past history
	base, generatedBefore := p.bases[file.Path]
	if found != nil {
		past.disk = &version{path: file.Path, data: found.data}
		if generatedBefore {
			past.base = &version{path: file.Path, data: base}
		}
	}
	switch {
	case found == nil, generatedBefore && bytes.Equal(found.data, base):
	case !generatedBefore:
		merged, effective.Edited = found.data, true
	default:
		if merged, out.findings, err = p.mergeEdited(file, base, found.data); err != nil {
			return Effective{}, err
		}
		effective.Edited = differs(file.Path, file.Data, merged)
	}
	if effective.Edited {
		effective.Data = merged
	}
	if found == nil || generatedBefore {
		out.bases[file.Path] = file.Data
	}
	past.next = &version{path: file.Path, data: merged}
	out.changes[file.Path] = change{content: found.replacement(merged, file.Secret)}
	out.histories = []history{past}
	p.files[file.Path] = out
	return effective, nil
}

func (p *Plan) mergeEdited(file File, base, mine []byte) ([]byte, diag.List, error) {
	var trees [3]*yaml.Node
	for i, data := range [][]byte{base, mine, file.Data} {
		var err error
		if trees[i], err = parseFile(file.Path, data); err != nil {
			return nil, nil, err
		}
	}
	merged, conflicts := merge.Merge(trees[0], trees[1], trees[2], p.onConflict)
	findings := conflictFindings(file.Path, conflicts)
	switch {
	case merge.Equal(merged, trees[1]):
		return mine, findings, nil
	case isOpaque(file.Path):
		return file.Data, findings, nil
	}
	data, err := merge.Rewrite(file.Path, mine, merge.Replacements{trees[1]: merged})
	return data, findings, err
}

// differs reports whether a file has been edited, and not just reformatted.
func differs(path string, base, mine []byte) bool {
	if bytes.Equal(base, mine) {
		return false
	}
	baseTree, _ := parseFile(path, base)
	myTree, err := parseFile(path, mine)
	return err != nil || !merge.Equal(baseTree, myTree) || !isOpaque(path) && merge.Commented(base, mine)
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
	if merge.IsJSON(path) {
		if err := checkJSON(path, data); err != nil {
			return nil, err
		}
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

// checkJSON refuses what YAML would take but Ignition and jq would not.
func checkJSON(path string, data []byte) error {
	syntax, invalid := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(json.RawMessage)))
	if !invalid {
		return nil
	}
	finding := errorIn(path, "is not valid JSON", "correct it and save it as UTF-8 without a byte order mark, or delete it to have it written again")
	before := data[:max(syntax.Offset-1, 0)]
	finding.Line = bytes.Count(before, []byte("\n")) + 1
	finding.Column = len(before) - bytes.LastIndexByte(before, '\n')
	return diag.List{finding}
}

func conflictFindings(path string, conflicts []merge.Conflict) diag.List {
	var findings diag.List
	for _, c := range conflicts {
		findings = append(findings, diag.Finding{
			Position: document.PositionOf(path, c.At), Severity: diag.Error, Field: c.Field,
			Problem: conflictProblem(c.Base, c.Mine, "it is now generated as "+cmp.Or(c.Generated, merge.Absent)),
			Fix:     "make them agree, or pass --on-conflict=mine or --on-conflict=generated",
		})
	}
	return findings
}

func conflictProblem(base, mine, now string) string {
	return fmt.Sprintf("was %s, you changed it to %s, and %s", cmp.Or(base, merge.Absent), cmp.Or(mine, merge.Absent), now)
}

func errorIn(path, problem, fix string) diag.Finding {
	return diag.Finding{Position: diag.Position{File: path}, Severity: diag.Error, Problem: problem, Fix: fix}
}

func warningIn(path, problem, fix string) diag.Finding {
	finding := errorIn(path, problem, fix)
	finding.Severity = diag.Warning
	return finding
}
