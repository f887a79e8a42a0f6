package workdir

import (
	"go.yaml.in/yaml/v4"

	"slipway/internal/document"
	"slipway/internal/merge"
)

// occurrence is an object in a file. A nil *occurrence stands for its absence.
type occurrence struct {
	file   *manifest
	object *document.Object
}

func (o *occurrence) node() *yaml.Node {
	if o == nil {
		return nil
	}
	return o.object.Node
}

func (o *occurrence) alone() bool { return len(o.file.objects) == 1 }

// differsFrom reports whether o has another meaning than original, or more comments.
// In a file with other objects, the comments count as the file's.
func (o *occurrence) differsFrom(original *occurrence) bool {
	return !merge.Equal(original.node(), o.node()) || o.alone() && merge.Commented(original.file.data, o.file.data)
}

// lineage follows one object that we generate, or once did.
type lineage struct {
	key             document.Key
	base, generated *occurrence
	// options came with generated.
	options File
	// mine is the object on disk: in the file where we put it, if it is there.
	mine *occurrence
	// copies are its other occurrences on disk.
	copies []*occurrence
	// merged is what becomes of it; nil when it is not to exist.
	merged *yaml.Node
}

// atHome reports whether the object is where we put it, with the file to itself.
func (l *lineage) atHome() bool {
	return l.base != nil && l.mine != nil && l.mine.file.path == l.base.file.path && l.mine.alone()
}

// basePaths gives the paths of some objects' bases, before and after the commit.
func basePaths(lineages []*lineage) []string {
	var paths []string
	for _, l := range lineages {
		paths = append(paths, l.base.file.path)
		if l.generated != nil {
			paths = append(paths, l.generated.file.path)
		}
	}
	return paths
}

// family is all the lineages, in an order that depends on paths alone.
type family struct {
	all   []*lineage
	byKey map[document.Key]*lineage
	// first is the first object of each file on disk.
	first map[string]document.Key
}

func (f *family) lineage(key document.Key) *lineage {
	if f.byKey[key] == nil {
		f.byKey[key] = &lineage{key: key}
		f.all = append(f.all, f.byKey[key])
	}
	return f.byKey[key]
}

// trace starts a lineage for every base.
func (p *Plan) trace(files []*manifest) *family {
	f := &family{byKey: map[document.Key]*lineage{}, first: map[string]document.Key{}}
	for _, file := range files {
		if len(file.objects) > 0 {
			f.first[file.path] = file.objects[0].Key
		}
	}
	for _, path := range p.bases.paths() {
		if !isManifest(path) {
			continue
		}
		base := p.parse(path, p.bases[path])
		for _, object := range base.objects {
			// An update that was skipped during a move leaves an object with two bases.
			if l := f.lineage(object.Key); l.base == nil || f.first[path] == object.Key {
				l.base = &occurrence{base, object}
			}
		}
	}
	return f
}

// match finds the family's objects on disk.
func (f *family) match(files []*manifest) {
	for _, file := range files {
		for _, object := range file.objects {
			l, found := f.byKey[object.Key], &occurrence{file, object}
			switch {
			case l == nil:
			case l.mine == nil:
				l.mine = found
			case l.base != nil && file.path == l.base.file.path:
				l.mine, l.copies = found, append(l.copies, l.mine)
			default:
				l.copies = append(l.copies, found)
			}
		}
	}
}

// tracked returns the lineages of those objects in a file that follow a base.
func (f *family) tracked(file *manifest) []*lineage {
	var lineages []*lineage
	for _, object := range file.objects {
		if l := f.byKey[object.Key]; l != nil && l.base != nil && l.mine.object == object {
			lineages = append(lineages, l)
		}
	}
	return lineages
}
