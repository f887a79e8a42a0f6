package workdir

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
)

// Amendment changes a file's content.
type Amendment func([]byte) ([]byte, error)

// Amend makes a change of ours both to a secret file as the user left it and to
// its base, so that the change never counts as an edit. What is generated from
// then on must include it. It is not for a File with KeepEdits.
func (p *Plan) Amend(path string, amend Amendment) error {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	out := newOutcome()
	p.files[path] = out
	found, err := p.current(path)
	if err != nil {
		return err
	}
	if found != nil {
		data, err := amend(found.data)
		if err != nil {
			return err
		}
		out.changes[path] = change{content: found.replacement(data, true)}
	}
	if base, generated := p.bases[path]; generated {
		out.bases[path], err = amend(base)
	}
	return err
}

// AmendUnmanaged changes a secret file in a directory that has no state of ours, all at once or not at all.
func AmendUnmanaged(name string, amend Amendment) error {
	name, err := filepath.EvalSymlinks(name)
	if err != nil {
		return err
	}
	found, err := readFile(name)
	if err != nil {
		return err
	}
	data, err := amend(found.data)
	if err != nil || bytes.Equal(data, found.data) {
		return err
	}
	staged, err := os.CreateTemp(filepath.Dir(name), ".slipway-*")
	if err != nil {
		return err
	}
	defer os.Remove(staged.Name())
	_, err = staged.Write(data)
	if err := cmp.Or(err, staged.Sync(), staged.Close()); err != nil {
		return err
	}
	InheritOwner(staged.Name())
	return os.Rename(staged.Name(), name)
}
