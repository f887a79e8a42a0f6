package workdir

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strconv"
)

// The files of stagingDir and commitDir, besides the bases and one file for each
// step that writes, named by the step's index.
const (
	journalName = "journal.json"
	recordName  = "state.json"
)

// scratchName is for a file that is about to replace one beside it.
const scratchName = ".slipway-new"

// step is an entry of the journal: the change to one of the user's files.
type step struct {
	Path string `json:"path"`
	// Before and After are digests of the content; they are empty where there is no file.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	// Bases are the paths of the bases that this file is compared with. They keep
	// their old content if the step has to be skipped.
	Bases []string `json:"bases,omitempty"`
	// Moved says that the content holds edits which another step takes out of their old file.
	Moved bool `json:"moved,omitempty"`
	// Private says that directories made for the file are for its owner only.
	Private bool `json:"private,omitempty"`
}

// write is a step with its content.
type write struct {
	step
	*content
}

// commit stages everything under stagingDir, where a kill or a full disk does no
// harm. One rename then makes the commit certain, and finish carries it out.
func (s store) commit(old stored, writes []write, bases bases, state json.RawMessage) (stored, error) {
	if exists(s.path(commitDir)) {
		return old, fmt.Errorf("earlier changes to %s are unfinished; run this command again", s.root)
	}
	if old.exists() && len(writes) == 0 && bases.equal(old.bases) {
		next := stored{record{formatVersion, old.Bases, state}, old.bases}
		if bytes.Equal(state, old.State) {
			return next, nil
		}
		if err := s.replace(stateFile, next.encode(), privateMode); err != nil {
			return old, s.failed("write", stateFile, err)
		}
		return next, nil
	}
	if err := s.prepare(writes, bases, state); err != nil {
		_ = s.disk.removeAll(s.path(stagingDir)) // Otherwise the next command removes it.
		return old, fmt.Errorf("%w; nothing was changed", err)
	}
	return s.finish(old)
}

func (s store) prepare(writes []write, bases bases, state json.RawMessage) error {
	if err := s.stage(writes, bases, state); err != nil {
		return s.failed("write to", ".", err)
	}
	for _, write := range writes {
		found, err := s.digestOf(write.Path)
		if err != nil {
			return err
		}
		if found != write.Before {
			return fmt.Errorf("%s was changed while this command ran, so run it again", s.path(write.Path))
		}
	}
	if err := s.disk.rename(s.path(stagingDir), s.path(commitDir)); err != nil {
		return s.failed("write to", ".", err)
	}
	return nil
}

func (s store) stage(writes []write, bases bases, state json.RawMessage) error {
	files, err := stateFiles(bases, state)
	if err != nil {
		return err
	}
	steps := make([]step, len(writes))
	for i, write := range writes {
		steps[i] = write.step
		if write.content != nil {
			files[strconv.Itoa(i)] = *write.content
		}
	}
	journal, err := json.Marshal(steps)
	if err != nil {
		return err
	}
	files[journalName] = content{journal, privateMode}

	if err := s.disk.mkdirAll(s.path(stagingDir), privateDirMode); err != nil {
		return err
	}
	written := []string{s.path(stagingDir)}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		written = append(written, s.path(stagingDir, name))
		if err := s.disk.write(s.path(stagingDir, name), files[name].data, files[name].mode); err != nil {
			return err
		}
	}
	return syncAll(s.disk, written)
}

// stateFiles gives the files of a stateDir by name.
func stateFiles(bases bases, state json.RawMessage) (map[string]content, error) {
	archive, err := bases.encode()
	if err != nil {
		return nil, err
	}
	record := record{formatVersion, digest(archive), state}
	return map[string]content{
		record.basesName(): {archive, privateMode},
		recordName:         {record.encode(), privateMode},
	}, nil
}

// replace swaps one file's content atomically and durably.
func (s store) replace(name string, data []byte, mode fs.FileMode) error {
	dir := path.Dir(name)
	scratch := s.path(dir, scratchName)
	err := inOrder(
		func() error { return s.disk.removeAll(scratch) }, // A leftover would keep its mode.
		func() error { return s.disk.write(scratch, data, mode) },
		func() error { return s.disk.sync(scratch) },
		func() error { return s.disk.rename(scratch, s.path(name)) },
		func() error { return s.disk.sync(s.path(dir)) },
	)
	if err != nil {
		_ = s.disk.removeAll(scratch) // Otherwise the next call removes it.
	}
	return err
}

// digestOf returns the digest of a file, or nothing when there is no such file.
func (s store) digestOf(name string) (string, error) {
	found, err := s.read(name)
	return found.digest(), err
}

func inOrder(actions ...func() error) error {
	for _, action := range actions {
		if err := action(); err != nil {
			return err
		}
	}
	return nil
}
