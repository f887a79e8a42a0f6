package workdir

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"slipway/internal/diag"
	"slipway/internal/merge"
	"slipway/internal/parallel"
)

// File is a newly generated file.
type File struct {
	Path string
	Data []byte
	// Secret files are for their owner only.
	Secret bool
	// Required makes it an error to delete a manifest, which otherwise stays deleted.
	// Any other file is written again, as is a whole directory of manifests.
	Required bool
	// KeepEdits makes a file other than a manifest come back with the edits that it had.
	KeepEdits bool
}

// Effective is a file with the user's edits: what later steps must read.
type Effective struct {
	Path string
	// Data is exactly what was generated unless Edited, even if the user has
	// reformatted the file.
	Data []byte
	// Edited is true when the user has changed the file's meaning or comments, or
	// has supplied the file.
	Edited bool
}

// Plan is a set of changes to a directory, held in memory. It reads each of the
// user's files once, and its methods may be called concurrently.
type Plan struct {
	store      store
	origin     stored
	onConflict merge.Resolution

	mutex sync.Mutex
	// bases are the origin's, or none in a fresh start.
	bases bases
	// read holds the files as they were found; nil stands for no file.
	read map[string]*content
	// parsed holds each content that a manifest's path has had, and versions those of other paths.
	parsed   map[string][]*manifest
	versions map[string][]*version
	listed   *listing

	archive   string
	fresh     outcome
	manifests *outcome
	files     map[string]*outcome
}

// outcome is what one merge decided.
type outcome struct {
	// changes are by path.
	changes   map[string]change
	bases     bases
	findings  diag.List
	notices   []string
	histories []history
}

func newOutcome() *outcome { return &outcome{changes: map[string]change{}, bases: bases{}} }

// change is what a path should hold: nil for no file.
type change struct {
	*content
	// bases and moved are as in step.
	bases []string
	moved bool
}

func newPlan(store store, origin stored, onConflict merge.Resolution) *Plan {
	return &Plan{
		store: store, origin: origin, onConflict: onConflict, bases: origin.bases,
		read: map[string]*content{}, parsed: map[string][]*manifest{}, versions: map[string][]*version{},
		files: map[string]*outcome{},
	}
}

// Findings returns the conflicts, the required manifests that were deleted, and
// what is among the manifests without being one. Errors among them stop a commit.
func (p *Plan) Findings() diag.List {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	var findings diag.List
	for _, outcome := range p.outcomes() {
		findings = append(findings, outcome.findings...)
	}
	return findings
}

// Notices tell, a sentence each, what a commit of the plan does that may come as a surprise.
func (p *Plan) Notices() []string {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	var notices []string
	for _, outcome := range p.outcomes() {
		notices = append(notices, outcome.notices...)
	}
	return notices
}

// Archive returns the directory to which a fresh start moves the old files. It is
// empty for other plans, and when there is nothing to move.
func (p *Plan) Archive() string { return p.archive }

// outcomes come in the order in which they override each other.
func (p *Plan) outcomes() []*outcome {
	outcomes := []*outcome{&p.fresh}
	if p.manifests != nil {
		outcomes = append(outcomes, p.manifests)
	}
	for _, path := range slices.Sorted(maps.Keys(p.files)) {
		outcomes = append(outcomes, p.files[path])
	}
	return outcomes
}

// onDisk returns a file as it was when first asked for, or nil if there was none.
func (p *Plan) onDisk(path string) (*content, error) {
	if found, known := p.read[path]; known {
		return found, nil
	}
	found, err := p.store.read(path)
	if err != nil {
		return nil, err
	}
	p.read[path] = found
	return found, nil
}

// readAhead reads many files side by side. It leaves those that fail for onDisk to report.
func (p *Plan) readAhead(paths []string) {
	unread := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { _, known := p.read[path]; return known })
	contents := parallel.Map(unread, func(path string) *content {
		found, _ := p.store.read(path)
		return found
	})
	for i, found := range contents {
		if found != nil {
			p.read[unread[i]] = found
		}
	}
}

// current is onDisk, less what a fresh start takes away.
func (p *Plan) current(path string) (*content, error) {
	if change, changed := p.fresh.changes[path]; changed {
		return change.content, nil
	}
	return p.onDisk(path)
}

// writes lists what differs from the disk. A path that was never read was not there.
func (p *Plan) writes() []write {
	changes := map[string]change{}
	for _, outcome := range p.outcomes() {
		maps.Copy(changes, outcome.changes)
	}
	var writes []write
	for _, path := range slices.Sorted(maps.Keys(changes)) {
		change, before := changes[path], p.read[path]
		if change.same(before) {
			continue
		}
		writes = append(writes, write{step{
			Path: path, Before: before.digest(), After: change.digest(),
			Bases: append([]string{path}, change.bases...), Moved: change.moved,
			Private: within(path, authDir) || within(path, p.archive),
		}, change.content})
	}
	return writes
}

// nextBases keeps the bases of the files on which this plan has not decided.
func (p *Plan) nextBases() bases {
	next := bases{}
	for name, data := range p.bases {
		path := strings.TrimPrefix(name, editedPrefix)
		if decided := p.files[path] != nil || p.manifests != nil && isManifest(path); !decided {
			next[name] = data
		}
	}
	for _, outcome := range p.outcomes() {
		maps.Copy(next, outcome.bases)
	}
	return next
}
