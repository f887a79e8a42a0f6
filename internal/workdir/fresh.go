package workdir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"

	"slipway/internal/merge"
)

// What may be a running cluster's only credentials, and the means to destroy it.
const (
	authDir      = "auth"
	metadataFile = "metadata.json"
)

// startAfresh clears the old cluster's files out of the plan's view of the disk.
func (p *Plan) startAfresh(archive string) error {
	if !p.origin.exists() {
		return nil
	}
	p.fresh, p.archive = *newOutcome(), archive
	for n := 2; exists(p.store.path(p.archive)); n++ {
		p.archive = fmt.Sprintf("%s-%d", archive, n)
	}
	err := inOrder(p.archiveState, p.clearManifests, p.clearOtherFiles, p.archiveAuth)
	p.bases = nil
	return err
}

// archiveState leaves the archive an install directory of its own.
func (p *Plan) archiveState() error {
	files, err := stateFiles(p.origin.bases, p.origin.State)
	for name, file := range files {
		p.fresh.changes[path.Join(p.archive, stateDir, name)] = change{content: &file}
	}
	return err
}

// clear removes a file, after copying it to the archive if it is worth keeping.
func (p *Plan) clear(file string, keep bool) {
	found := p.read[file]
	if _, cleared := p.fresh.changes[file]; cleared || found == nil {
		return
	}
	p.fresh.changes[file] = change{}
	old := &version{path: file, data: found.data}
	past := history{base: old, disk: old}
	if keep {
		if base, generated := p.bases[file]; generated {
			past.base = &version{path: file, data: base}
		}
		past.next = &version{path: path.Join(p.archive, file), data: found.data}
		p.fresh.changes[past.next.path] = change{content: found}
	}
	p.fresh.histories = append(p.fresh.histories, past)
}

func (p *Plan) clearOtherFiles() error {
	for _, file := range p.bases.otherFiles() {
		base, generated := p.bases[file]
		mine, err := p.userFile(file)
		switch {
		case err != nil:
			return err
		case mine.away:
			p.fresh.changes[path.Join(p.archive, file)] = change{content: mine.content}
		case mine.content != nil && generated:
			p.clear(file, file == metadataFile || within(file, authDir) || differs(file, base, mine.data))
		}
	}
	return nil
}

// archiveAuth takes what the user has put in auth/ too: it is for the old cluster.
func (p *Plan) archiveAuth() error {
	return fs.WalkDir(os.DirFS(p.store.root), authDir, func(file string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil:
			return p.store.failed("read", file, err)
		case !entry.Type().IsRegular():
			return nil
		}
		_, err = p.onDisk(file)
		p.clear(file, true)
		return err
	})
}

func (p *Plan) clearManifests() error {
	// After "rm -r dir/*", whatever is there has been added since.
	if p.store.emptied(p.bases) {
		return nil
	}
	files, err := p.currentManifests()
	if err != nil {
		return err
	}
	family := p.trace(files)
	family.match(files)
	for _, file := range files {
		if err := p.clearManifest(file, family.tracked(file)); err != nil {
			return err
		}
	}
	return nil
}

func (p *Plan) clearManifest(file *manifest, tracked []*lineage) error {
	if _, ours := p.bases[file.path]; ours {
		untouched := len(file.findings) == 0 && len(tracked) == 1 && tracked[0].atHome() && !tracked[0].mine.differsFrom(tracked[0].base)
		p.clear(file.path, !untouched)
		return nil
	}
	if len(tracked) == 0 || len(file.findings) > 0 {
		return nil
	}
	p.clear(file.path, true)
	if len(tracked) == len(file.objects) {
		return nil
	}
	// The user has moved our objects in with their own, which stay.
	removals := merge.Replacements{}
	for _, l := range tracked {
		removals[l.mine.node()] = nil
	}
	data, err := merge.Rewrite(file.path, file.data, removals)
	p.fresh.changes[file.path] = change{content: p.read[file.path].replacement(data, false)}
	return err
}
