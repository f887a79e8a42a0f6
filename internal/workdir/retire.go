package workdir

import (
	"slipway/internal/diag"
	"slipway/internal/merge"
)

// RetireOthers says that the files which the plan has not merged, manifests aside,
// are no longer generated. Each is removed or, if the user has edited it, is a conflict.
func (p *Plan) RetireOthers() error {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, path := range p.bases.otherFiles() {
		if p.files[path] != nil {
			continue
		}
		mine, err := p.userFile(path)
		if err != nil {
			return err
		}
		p.retire(mine)
	}
	return nil
}

func (p *Plan) retire(mine userFile) {
	base, generated := p.bases[mine.path]
	switch {
	case mine.content == nil:
		p.decideFile(mine, nil)
	case !generated:
		p.decideFile(mine, mine.content)
	case p.onConflict == merge.Generated || !differs(mine.path, base, mine.data):
		p.decideFile(mine, nil).notices = []string{mine.path + " is no longer generated, and is removed."}
	case p.onConflict == merge.Mine:
		p.decideFile(mine, mine.content)
	default:
		p.decideFile(mine, mine.content).findings = retiredConflicts(mine.path, base, mine.data)
	}
}

func retiredConflicts(path string, base, mine []byte) diag.List {
	const now = "the file is no longer generated"
	var findings diag.List
	baseTree, _ := parseFile(path, base) // We wrote it.
	if myTree, err := parseFile(path, mine); err == nil {
		for _, edit := range merge.Diff(baseTree, myTree) {
			finding := errorIn(path, conflictProblem(edit.Old, edit.New, now), retiredFix)
			finding.Field = edit.Field
			findings = append(findings, finding)
		}
	}
	if len(findings) == 0 {
		return diag.List{errorIn(path, "has your edits, and "+now, retiredFix)}
	}
	return findings
}
