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
	base, generatedBefore := p.bases[file.Path]
	added := found != nil && !generatedBefore
	merged := mergedFile{data: file.Data}
	switch {
	case added:
		merged = mergedFile{data: found.data, edited: true}
	case found != nil && !bytes.Equal(found.data, base):
		if merged, err = mergeFile(file, base, found.data, p.onConflict); err != nil {
			return Effective{}, err
		}
	}

	out := newOutcome()
	out.changes[file.Path] = change{content: found.replacement(merged.data, file.Secret)}
	out.findings = merged.conflicts
	out.histories = []history{fileHistory(file.Path, base, found, merged.data)}
	if !added {
		out.bases[file.Path] = file.Data
	}
	p.files[file.Path] = out

	if merged.edited {
		return Effective{Path: file.Path, Data: merged.data, Edited: true}, nil
	}
	return Effective{Path: file.Path, Data: file.Data}, nil
}

type mergedFile struct {
	data []byte
	// edited says that data is more than a reformatting of what was generated.
	edited    bool
	conflicts diag.List
}

func mergeFile(file File, base, mine []byte, onConflict merge.Resolution) (mergedFile, error) {
	baseTree, baseErr := parseFile(file.Path, base)
	myTree, myErr := parseFile(file.Path, mine)
	generatedTree, generatedErr := baseTree, baseErr
	if !bytes.Equal(file.Data, base) {
		generatedTree, generatedErr = parseFile(file.Path, file.Data)
	}
	err := cmp.Or(myErr, baseErr, generatedErr)
	if err != nil {
		return mergedFile{}, err
	}
	tree, conflicts := merge.Merge(baseTree, myTree, generatedTree, onConflict)
	merged := mergedFile{data: mine, conflicts: conflictFindings(file.Path, conflicts)}
	switch {
	case merge.Equal(tree, myTree):
	case isOpaque(file.Path):
		merged.data = file.Data
	default:
		merged.data, err = merge.Rewrite(file.Path, mine, merge.Replacements{myTree: tree})
	}
	merged.edited = !merge.Equal(tree, generatedTree) || commented(file.Path, file.Data, merged.data)
	return merged, err
}

// fileHistory leaves out the base of a missing file, because moving one away is no edit.
func fileHistory(path string, base []byte, found *content, next []byte) history {
	past := history{next: &version{path: path, data: next}}
	if found != nil {
		past.disk = &version{path: path, data: found.data}
		if base != nil {
			past.base = &version{path: path, data: base}
		}
	}
	return past
}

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
