package workdir

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"slipway/internal/merge"
)

// Diff is what the user has done to a directory, and what a commit would do.
// Secrets are masked.
type Diff struct {
	// Edits compare the disk with what was last generated.
	Edits []Difference `json:"edits"`
	// Pending compares the plan with the disk.
	Pending []Difference `json:"pending"`
}

// Action is what happens to an object or a file.
type Action string

// The actions.
const (
	Added   Action = "added"
	Removed Action = "removed"
	// Changed includes a move to another file.
	Changed Action = "changed"
)

// Difference concerns one object among the manifests, or one other file.
type Difference struct {
	Action Action `json:"action"`
	Path   string `json:"path"`
	// From is the former path of an object that has moved.
	From   string `json:"from,omitempty"`
	Object string `json:"object,omitempty"`
	// Commented says that the user has added comments.
	Commented bool           `json:"commented,omitempty"`
	Fields    []merge.Change `json:"fields,omitempty"`
}

// String gives a heading, and an indented line for each detail.
func (d Difference) String() string {
	lines := []string{fmt.Sprintf("%s %s", d.Action, d.Path)}
	if d.Object != "" {
		lines[0] += " (" + d.Object + ")"
	}
	if d.From != "" {
		lines = append(lines, "moved from "+d.From)
	}
	if d.Commented {
		lines = append(lines, "comments added")
	}
	for _, change := range d.Fields {
		lines = append(lines, change.String())
	}
	return strings.Join(lines, "\n  ")
}

// Diff describes the files that have been merged so far. It fails if another
// command has committed files since the directory was read.
func (p *Plan) Diff() (Diff, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	committing := exists(p.store.path(commitDir))
	latest, _ := p.store.loadRecord(stateFile) // Without state it is empty, as the origin is.
	if committing || latest.Bases != p.origin.Bases {
		return Diff{}, p.store.overtaken()
	}
	diff := Diff{Edits: []Difference{}, Pending: []Difference{}}
	for _, outcome := range p.outcomes() {
		for _, past := range outcome.histories {
			diff.Edits = append(diff.Edits, compare(past.object, past.base, past.disk)...)
			diff.Pending = append(diff.Pending, compare(past.object, past.disk, past.next)...)
		}
	}
	byPath := func(a, b Difference) int { return cmp.Compare(a.Path, b.Path) }
	slices.SortStableFunc(diff.Edits, byPath)
	slices.SortStableFunc(diff.Pending, byPath)
	return diff, nil
}

// history is an object, or another file, at three times. A nil version is an absence.
type history struct {
	object           string
	base, disk, next *version
}

// compare returns at most one difference.
func compare(object string, older, newer *version) []Difference {
	switch {
	case older == newer:
		return nil
	case older == nil:
		return []Difference{{Action: Added, Path: newer.path, Object: object}}
	case newer == nil:
		return []Difference{{Action: Removed, Path: older.path, Object: object}}
	}
	d := Difference{Action: Changed, Path: newer.path, Object: object}
	if older.path != newer.path {
		d.From = older.path
	}
	if older.data == nil || !bytes.Equal(older.data, newer.data) {
		if cmp.Or(older.parse(), newer.parse()) != nil {
			return []Difference{d} // It is too large to compare by field, or Merge has reported it.
		}
		d.Fields = merge.Diff(older.tree, newer.tree)
		d.Commented = commented(newer.path, older.data, newer.data)
	}
	if d.From == "" && !d.Commented && len(d.Fields) == 0 {
		return nil
	}
	return []Difference{d}
}
