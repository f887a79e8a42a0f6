package workdir

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"slipway/internal/merge"
)

// place puts the merged objects into files. An object stays in the file where the
// user has it, unless that file is ours and we have renamed it.
func (m *manifestMerge) place(files []*manifest) error {
	m.kept = map[string]*manifest{}
	var arriving []*lineage
	for _, file := range files {
		tracked := m.family.tracked(file)
		if len(tracked) == 1 && tracked[0].leaves() {
			m.out.changes[file.path] = change{bases: tracked[0].basePaths()}
			continue
		}
		m.kept[file.path] = file
		if err := m.emit(file.path, file, tracked); err != nil {
			return err
		}
	}
	for _, l := range m.family.all {
		switch {
		case l.merged != nil && (l.mine == nil || l.leaves()):
			arriving = append(arriving, l)
		case l.merged == nil && l.base != nil:
			m.record(l, "")
		}
	}
	for _, l := range arriving {
		if err := m.arrive(l); err != nil {
			return err
		}
	}
	return nil
}

// leaves reports whether the object's going leaves its file without a purpose.
func (l *lineage) leaves() bool {
	if l.merged == nil {
		return l.mine.alone()
	}
	return l.atHome() && l.generated != nil && l.generated.file.path != l.mine.file.path
}

// arrive gives a file to an object that is new, restored or moving.
func (m *manifestMerge) arrive(l *lineage) error {
	destination := l.generated.file.path
	if occupant := m.kept[destination]; occupant != nil {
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
	effective := Manifest{Effective{destination, data, true}, file.objects}
	if len(tracked) == 1 && len(file.objects) == 1 {
		l, result := tracked[0], occurrence{file, file.objects[0]}
		if l.generated != nil && !result.differsFrom(l.generated) {
			effective.Data, effective.Edited = l.generated.file.data, false
		}
	}
	m.effective = append(m.effective, effective)

	if len(tracked) < len(file.objects) {
		m.recordAdded(file)
	}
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
	for _, l := range tracked {
		if from != nil && from.path == destination {
			next.bases = append(next.bases, l.basePaths()...)
		} else {
			next.bases = append(next.bases, l.generated.file.path)
		}
		if l.merged != nil {
			m.record(l, destination)
		}
	}
	m.out.changes[destination] = next
}

// record notes an object's history for Diff. destination is empty if the object goes.
func (m *manifestMerge) record(l *lineage, destination string) {
	past := history{object: l.key.String(), base: l.base.version(), disk: l.mine.version()}
	if destination != "" {
		past.next = &version{path: destination, tree: l.merged}
	}
	if l.base != nil && l.mine == nil && m.restores(l) {
		past.base = nil
	}
	m.out.histories = append(m.out.histories, past)
}

// recordAdded notes the objects in a file that are the user's own.
func (m *manifestMerge) recordAdded(file *manifest) {
	for _, object := range file.objects {
		if l := m.family.byKey[object.Key]; l == nil || l.merged == nil {
			added := &version{path: file.path, tree: object.Node}
			m.out.histories = append(m.out.histories, history{object: object.Key.String(), disk: added, next: added})
		}
	}
}
