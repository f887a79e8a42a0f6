package workdir

import (
	"fmt"
	"path"
	"slices"

	"slipway/internal/diag"
	"slipway/internal/merge"
)

// manifestMerge is one run of MergeManifests. It first decides what becomes of each
// object, and then which file holds it.
type manifestMerge struct {
	*Plan
	family    *family
	out       *outcome
	effective []Manifest
	// kept are the files that stay on disk, by path.
	kept map[string]*manifest
}

func (m *manifestMerge) run(files []*manifest) error {
	for _, l := range m.family.all {
		m.decide(l)
	}
	return m.place(files)
}

func (m *manifestMerge) report(findings ...diag.Finding) {
	m.out.findings = append(m.out.findings, findings...)
}

// decide sets what becomes of one object, and whether it keeps a base.
func (m *manifestMerge) decide(l *lineage) {
	switch {
	case l.base == nil && l.mine != nil:
		return // The user's own stands in place of ours.
	case l.base == nil:
		l.merged = l.generated.node()
	case l.mine == nil:
		m.decideDeleted(l)
	case len(l.copies) > 0 && l.atHome() && !l.mine.differsFrom(l.base):
		m.out.notices = append(m.out.notices, fmt.Sprintf("%s is removed, because your %s defines %s in its place.",
			l.mine.file.path, l.copies[0].file.path, l.key))
		return
	case l.generated == nil:
		m.decideRetired(l)
	default:
		var conflicts []merge.Conflict
		l.merged, conflicts = merge.Merge(l.base.node(), l.mine.node(), l.generated.node(), m.onConflict)
		m.report(conflictFindings(l.mine.file.path, conflicts)...)
	}
	for _, other := range l.copies {
		m.report(other.object.Error("metadata.name", fmt.Sprintf("%s is also at %s", l.key, l.mine.object.Position),
			"put your edits in one of the two, and remove the other"))
	}
	if l.generated != nil {
		m.out.bases[l.generated.file.path] = l.generated.file.data
	}
}

func (m *manifestMerge) decideDeleted(l *lineage) {
	if m.restores(l) || l.options.Required {
		l.merged = l.generated.node()
	}
	if !m.refusesDeletion(l) {
		return
	}
	fix := "put it back, or pass --on-conflict=generated to have it written again"
	if other, replaced := m.family.first[l.base.file.path]; replaced {
		fix = fmt.Sprintf("the file now defines %s, so check its apiVersion, kind, name and namespace; otherwise %s", other, fix)
	}
	m.report(errorIn(l.base.file.path, fmt.Sprintf("%s was deleted, but the cluster cannot boot without it", l.key), fix))
}

// refusesDeletion reports whether an object's absence stops the commit. The generated
// one stands in meanwhile, under its own name, so that the other checks can go on.
func (m *manifestMerge) refusesDeletion(l *lineage) bool {
	return l.base != nil && l.mine == nil && l.options.Required && !m.restores(l) && m.onConflict != merge.Generated
}

// restores reports whether an object's absence from the disk is not an edit.
func (m *manifestMerge) restores(l *lineage) bool {
	return !slices.Contains(m.listed.dirs, path.Dir(l.base.file.path))
}

// noteMissingDirs tells of each directory that is written again.
func (m *manifestMerge) noteMissingDirs() {
	for _, dir := range ManifestDirs {
		lost := func(l *lineage) bool {
			return l.base != nil && l.mine == nil && l.generated != nil && path.Dir(l.base.file.path) == dir && m.restores(l)
		}
		if slices.ContainsFunc(m.family.all, lost) {
			m.out.notices = append(m.out.notices, dir+"/ was missing, and is written again without any edits or added files that it had.")
		}
	}
}

const retiredFix = "pass --on-conflict=mine to keep it as your own, or --on-conflict=generated to remove it"

// decideRetired handles an object that is no longer generated. If it stays, it is
// the user's own from now on.
func (m *manifestMerge) decideRetired(l *lineage) {
	if m.onConflict == merge.Generated || !l.mine.differsFrom(l.base) {
		return
	}
	l.merged = l.mine.node()
	if m.onConflict == merge.Mine {
		return
	}
	edits := merge.Diff(l.base.node(), l.mine.node())
	if len(edits) == 0 {
		m.report(l.mine.object.Error("", fmt.Sprintf("has your comments, and %s is no longer generated", l.key), retiredFix))
	}
	for _, edit := range edits {
		m.report(l.mine.object.Error(edit.Field, conflictProblem(edit.Old, edit.New, l.key.String()+" is no longer generated"), retiredFix))
	}
}
