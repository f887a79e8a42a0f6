package workdir

import (
	"bytes"
	"cmp"
	"fmt"
	"path"

	"slipway/internal/diag"
	"slipway/internal/merge"
)

// Merge merges a generated file that is not a manifest with the one on disk, in
// place of any earlier Merge of that path. Files that a plan does not merge keep
// their bases, unless it retires them.
//
// JSON, Ignition, YAML and kubeconfig files merge by field, and anything else is a
// single value. A file that cannot be parsed is an error; conflicts go to Findings.
func (p *Plan) Merge(file File) (Effective, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	mine, err := p.userFile(file.Path)
	if err != nil {
		return Effective{}, err
	}
	if file.KeepEdits && mine.content != nil && len(bytes.TrimSpace(mine.data)) == 0 {
		// An empty file alone is not taken for a wish: "jq . file > file" leaves one too.
		if p.onConflict != merge.Generated {
			return Effective{}, diag.List{errorIn(file.Path, "is empty",
				"delete it to have it back as the last create left it, or pass --on-conflict=generated to have it without your edits")}
		}
		mine.content = nil
	}
	base, generatedBefore := p.bases[file.Path]
	added := mine.content != nil && !generatedBefore
	merged := mergedFile{data: file.Data}
	switch {
	case added:
		merged = mergedFile{data: mine.data, edited: true, findings: standIn(file.Path)}
	case mine.content != nil && !bytes.Equal(mine.data, base):
		if merged, err = p.mergeFile(file, base, mine.data); err != nil {
			return Effective{}, err
		}
	}

	out := p.decideFile(mine, mine.replacement(merged.data, file.Secret))
	out.findings = merged.findings
	if !added {
		out.bases[file.Path] = file.Data
	}
	if !merged.edited {
		return Effective{Path: file.Path, Data: file.Data}, nil
	}
	if file.KeepEdits {
		out.bases[editedName(file.Path)] = merged.data
	}
	if mine.away {
		out.notices = []string{fmt.Sprintf("%s was missing, and is written again with your edits. To drop them, %s.", file.Path, discardFix)}
	}
	return Effective{Path: file.Path, Data: merged.data, Edited: true}, nil
}

const discardFix = "empty the file and pass --on-conflict=generated"

// standIn warns of a user's file that keeps an Ignition config of ours from being written.
func standIn(file string) diag.List {
	if path.Ext(file) != ".ign" {
		return nil
	}
	return diag.List{warningIn(file, "stands in place of the generated file, so it follows nothing that changes", "to have ours, "+discardFix)}
}

// userFile is the user's version of a file that is not a manifest. Its content is nil if there is none.
type userFile struct {
	path string
	*content
	// away says that the file is missing, and that the content is what it last held.
	away bool
}

func (p *Plan) userFile(path string) (userFile, error) {
	found, err := p.current(path)
	if edited, kept := p.bases[editedName(path)]; kept && found == nil {
		return userFile{path, &content{edited, privateMode}, true}, err // The edits may hold a secret.
	}
	return userFile{path: path, content: found}, err
}

// decideFile records what becomes of a file, which has no base until the caller gives it one.
func (p *Plan) decideFile(mine userFile, next *content) *outcome {
	out := newOutcome()
	out.changes[mine.path] = change{content: next, bases: []string{editedName(mine.path)}}
	var past history
	if mine.content != nil { // Moving a file away is no edit.
		past.disk = p.version(mine.path, mine.data)
		if base, generated := p.bases[mine.path]; generated {
			past.base = p.version(mine.path, base)
		}
	}
	if next != nil {
		past.next = p.version(mine.path, next.data)
	}
	out.histories = []history{past}
	if mine.away {
		out.histories = []history{{base: past.base, disk: past.disk, next: past.disk}, {next: past.next}}
	}
	p.files[mine.path] = out
	return out
}

type mergedFile struct {
	data []byte
	// edited says that data is more than a reformatting of what was generated.
	edited   bool
	findings diag.List
}

func (p *Plan) mergeFile(file File, baseData, myData []byte) (mergedFile, error) {
	base, mine, generated := p.version(file.Path, baseData), p.version(file.Path, myData), p.version(file.Path, file.Data)
	err := cmp.Or(mine.parse(), base.parse(), generated.parse())
	if err != nil {
		return mergedFile{}, err
	}
	tree, conflicts := merge.Merge(base.tree, mine.tree, generated.tree, p.onConflict)
	merged := mergedFile{data: mine.data, findings: conflictFindings(file.Path, conflicts)}
	switch {
	case merge.Equal(tree, mine.tree):
	case isOpaque(file.Path):
		merged.data = file.Data
	default:
		merged.data, err = merge.Rewrite(file.Path, mine.data, merge.Replacements{mine.tree: tree})
	}
	merged.edited = !merge.Equal(tree, generated.tree) || commented(file.Path, file.Data, merged.data)
	return merged, err
}
