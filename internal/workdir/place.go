package workdir

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"slipway/internal/document"
	"slipway/internal/merge"
)

// place puts the merged objects into files. An object stays in the file where the
// user has it, unless that file is ours and we have renamed it.
func (m *manifestMerge) place(files []*manifest) error {
	m.kept = map[string]*manifest{}
	var arriving []*lineage
	for _, file := range files {
		tracked := m.family.tracked(file)
		if file.blank() && m.awaited(file.path) {
			continue
		}
		if file.blank() {
			m.report(warningIn(file.path, "is empty, so it installs nothing", "write it again, or remove it"))
		}
		if vacated(file, tracked) {
			m.out.changes[file.path] = change{bases: basePaths(tracked)}
			continue
		}
		m.kept[file.path] = file
		if err := m.emit(file.path, file, tracked); err != nil {
			return err
		}
	}
	for _, l := range m.family.all {
		switch {
		case l.merged != nil && (l.mine == nil || l.moves()):
			arriving = append(arriving, l)
		case l.merged == nil && l.base != nil:
			m.record(l, nil)
		}
	}
	for _, l := range arriving {
		if err := m.arrive(l); err != nil {
			return err
		}
	}
	return nil
}

// awaited reports whether a deleted object is about to be written to a path again.
func (m *manifestMerge) awaited(path string) bool {
	return slices.ContainsFunc(m.family.all, func(l *lineage) bool {
		return l.base != nil && l.mine == nil && l.merged != nil && l.generated.file.path == path
	})
}

// vacated reports whether a file loses all that it holds. The comments of a lone
// object go with it; those among several objects keep their file.
func vacated(file *manifest, tracked []*lineage) bool {
	stays := func(l *lineage) bool { return l.merged != nil && !l.moves() }
	if len(tracked) == 0 || len(tracked) < len(file.objects) || slices.ContainsFunc(tracked, stays) {
		return false
	}
	return len(tracked) == 1 || !merge.Commented(nil, file.data)
}

// moves reports whether we have renamed the file in which the object still is.
func (l *lineage) moves() bool {
	return l.atHome() && l.generated != nil && l.generated.file.path != l.mine.file.path
}

// arrive gives a file to an object that is new, restored or moving.
func (m *manifestMerge) arrive(l *lineage) error {
	destination := l.generated.file.path
	if occupant := m.kept[destination]; occupant != nil && !m.refusesDeletion(l) {
		if _, wasOurs := m.bases[destination]; l.base == nil && !wasOurs && len(m.family.tracked(occupant)) == 0 {
			delete(m.out.bases, destination)
			m.report(warningIn(destination, fmt.Sprintf("stands in place of the generated %s", l.key), "rename it if you want both"))
			return nil
		}
		destination = m.freePath(destination)
	}
	if l.mine != nil {
		return m.emit(destination, l.mine.file, []*lineage{l})
	}
	m.write(destination, nil, l.generated.file.data, []*lineage{l})
	return nil
}

// freePath numbers a path that is taken.
func (m *manifestMerge) freePath(taken string) string {
	extension := path.Ext(taken)
	for n := 2; ; n++ {
		candidate := fmt.Sprintf("%s-%d%s", strings.TrimSuffix(taken, extension), n, extension)
		if m.kept[candidate] == nil && m.out.bases[candidate] == nil {
			return candidate
		}
	}
}

// emit writes a file from the disk to a destination, with its tracked objects merged.
func (m *manifestMerge) emit(destination string, file *manifest, tracked []*lineage) error {
	replacements := merge.Replacements{}
	for _, l := range tracked {
		if !merge.Equal(l.merged, l.mine.node()) {
			replacements[l.mine.node()] = l.merged
		}
	}
	data := file.data
	switch {
	case len(tracked) == 1 && tracked[0].generated != nil && bytes.Equal(data, tracked[0].base.file.data):
		data = tracked[0].generated.file.data
	case len(replacements) > 0:
		var err error
		if data, err = merge.Rewrite(file.path, data, replacements); err != nil {
			return err
		}
	}
	m.write(destination, file, data, tracked)
	return nil
}

// write records a file's new content. from is the file on disk that it came from, if any.
func (m *manifestMerge) write(destination string, from *manifest, data []byte, tracked []*lineage) {
	file := m.parse(destination, data)
	effective := m.effectiveOf(file)
	m.effective = append(m.effective, effective)
	m.recordObjects(file)
	if len(tracked) == 0 {
		return
	}
	next := m.out.changes[destination] // It has the bases of any object that is leaving.
	var before *content
	if from != nil {
		before, _ = m.current(from.path) // It has been read.
		next.moved = effective.Edited && from.path != destination
	}
	next.content = before.replacement(data, slices.ContainsFunc(tracked, func(l *lineage) bool { return l.options.Secret }))
	if from != nil && from.path == destination {
		next.bases = basePaths(tracked)
	} else {
		next.bases = append(next.bases, tracked[0].generated.file.path)
	}
	m.out.changes[destination] = next
}

func (m *manifestMerge) effectiveOf(file *manifest) Manifest {
	effective := Manifest{Effective{Path: file.path, Data: file.data, Edited: true}, file.objects}
	if len(file.objects) != 1 {
		return effective
	}
	result := &occurrence{file, file.objects[0]}
	if l := m.following(result.object); l != nil && l.generated != nil && !result.differsFrom(l.generated) {
		effective.Data, effective.Edited = l.generated.file.data, false
	}
	return effective
}

// following returns the lineage of an object in a merged file, or nil if the object
// is the user's own.
func (m *manifestMerge) following(object *document.Object) *lineage {
	if l := m.family.byKey[object.Key]; l != nil && l.merged != nil {
		return l
	}
	return nil
}

// recordObjects notes the histories of a merged file's objects, for Diff.
func (m *manifestMerge) recordObjects(file *manifest) {
	for _, object := range file.objects {
		next := &version{path: file.path, tree: object.Node}
		if l := m.following(object); l != nil {
			m.record(l, next)
		} else {
			m.out.histories = append(m.out.histories, history{object: object.String(), disk: next, next: next})
		}
	}
}

func (m *manifestMerge) record(l *lineage, next *version) {
	past := history{l.key.String(), l.base.version(), l.mine.version(), next}
	if l.base != nil && l.mine == nil && m.restores(l) {
		past.base = nil
	}
	m.out.histories = append(m.out.histories, past)
}
