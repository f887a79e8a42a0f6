package workdir

import (
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"path"
	"slices"
	"strconv"
	"syscall"
)

// unappliedSuffix marks merged content that could not be put in its place.
const unappliedSuffix = ".unapplied"

// recover finishes or discards an interrupted commit, and loads the last one. The
// caller holds the lock.
func (s store) recover() (stored, error) {
	current, err := s.load()
	if err != nil {
		return current, err
	}
	for _, leftover := range []string{stagingDir, path.Join(stateDir, scratchName)} {
		if !exists(s.path(leftover)) {
			continue
		}
		if err := s.disk.removeAll(s.path(leftover)); err != nil {
			return current, s.failed("remove", leftover, err)
		}
	}
	if exists(s.path(commitDir)) {
		return s.finish(current)
	}
	return current, nil
}

// finish carries out the commit in commitDir. It can be killed anywhere and called
// again, because each rename uses up its source. The record moves last.
func (s store) finish(current stored) (stored, error) {
	if exists(s.path(commitDir, recordName)) {
		next, err := s.apply(current)
		if err != nil {
			return current, err
		}
		current = next
	}
	for _, name := range s.basesFiles() {
		if name != current.basesName() {
			if err := s.disk.removeAll(s.path(stateDir, name)); err != nil {
				return current, s.unfinished(stateDir, err)
			}
		}
	}
	if err := s.disk.removeAll(s.path(commitDir)); err != nil {
		return current, s.unfinished(stateDir, err)
	}
	return current, nil
}

func (s store) apply(old stored) (stored, error) {
	next, steps, err := s.loadCommit()
	if err != nil {
		return old, err
	}
	// The commit must be certain on the disk before the first file changes.
	if err := s.disk.sync(s.path(stateDir)); err != nil {
		return old, s.unfinished(stateDir, err)
	}
	changedDirs := map[string]bool{s.path("."): true}
	var stale []string
	for i, step := range steps {
		skipped, err := s.take(step, path.Join(commitDir, strconv.Itoa(i)))
		if err != nil {
			return old, s.unfinished(step.Path, err)
		}
		if skipped {
			stale = append(stale, step.Bases...)
		}
		for dir := path.Dir(step.Path); dir != "."; dir = path.Dir(dir) {
			if exists(s.path(dir)) {
				changedDirs[s.path(dir)] = true
			}
		}
	}
	if len(stale) > 0 {
		if next, err = s.keepBases(old, next, stale); err != nil {
			return old, s.unfinished(stateDir, err)
		}
	}
	if err := s.switchTo(next.record, slices.Sorted(maps.Keys(changedDirs))); err != nil {
		return old, s.unfinished(stateDir, err)
	}
	return next, nil
}

func (s store) loadCommit() (next stored, steps []step, err error) {
	if next.record, err = s.loadRecord(path.Join(commitDir, recordName)); err != nil {
		return next, nil, err
	}
	dir := commitDir
	if !exists(s.path(commitDir, next.basesName())) {
		dir = stateDir // They were moved before the kill.
	}
	if next.bases, err = s.loadBases(dir, next.record); err != nil {
		return next, nil, err
	}
	journal, err := os.ReadFile(s.path(commitDir, journalName))
	if err != nil || json.Unmarshal(journal, &steps) != nil {
		return next, nil, s.damaged(path.Join(commitDir, journalName), "is damaged")
	}
	return next, steps, nil
}

// take makes one step, unless it was made before a kill. It skips the step if the
// user has changed the file since the plan read it.
func (s store) take(step step, staged string) (skipped bool, err error) {
	if step.After != "" && !exists(s.path(staged)) {
		return false, nil
	}
	found, err := s.digestOf(step.Path)
	switch {
	case err != nil:
		return false, err
	case found == step.After:
		return false, nil
	case found != step.Before:
		return true, s.skip(step, staged)
	case step.After == "":
		return false, s.disk.removeAll(s.path(step.Path))
	}
	mode := publicDirMode
	if step.Private {
		mode = privateDirMode
	}
	if err := s.disk.mkdirAll(s.path(path.Dir(step.Path)), mode); err != nil {
		return false, err
	}
	err = s.disk.rename(s.path(staged), s.path(step.Path))
	if errors.Is(err, syscall.EXDEV) { // The directory is a mount, or a link to another file system.
		err = s.copy(staged, step.Path)
	}
	return false, err
}

func (s store) skip(step step, staged string) error {
	slog.Warn(fmt.Sprintf("%s was changed while an update to it was pending, so it was left as it is.", s.path(step.Path)))
	if !step.Moved {
		return nil
	}
	kept := step.Path + unappliedSuffix
	slog.Warn(fmt.Sprintf("The edits that were moving into that file are in %s.", s.path(kept)))
	if err := s.disk.mkdirAll(s.path(path.Dir(kept)), publicDirMode); err != nil {
		return err
	}
	return s.copy(staged, kept)
}

func (s store) copy(from, to string) error {
	found, err := readFile(s.path(from))
	if err != nil {
		return err
	}
	return s.replace(to, found.data, found.mode)
}

// keepBases amends the commit so that files which missed their update keep their
// old bases. Otherwise the update would pass for something that the user had undone.
func (s store) keepBases(old, next stored, paths []string) (stored, error) {
	for _, path := range paths {
		if data, generated := old.bases[path]; generated {
			next.bases[path] = data
		} else {
			delete(next.bases, path)
		}
	}
	archive, err := next.bases.encode()
	if err != nil {
		return next, err
	}
	next.Bases = digest(archive)
	return next, inOrder(
		func() error { return s.replace(path.Join(commitDir, next.basesName()), archive, privateMode) },
		func() error { return s.replace(path.Join(commitDir, recordName), next.encode(), privateMode) },
	)
}

// switchTo moves the new bases and record into place, once the files are durable.
func (s store) switchTo(next record, changedDirs []string) error {
	if staged := s.path(commitDir, next.basesName()); exists(staged) {
		if err := s.disk.rename(staged, s.path(stateDir, next.basesName())); err != nil {
			return err
		}
	}
	return inOrder(
		func() error { return syncAll(s.disk, append(changedDirs, s.path(stateDir))) },
		func() error { return s.disk.rename(s.path(commitDir, recordName), s.path(stateFile)) },
		func() error { return s.disk.sync(s.path(stateDir)) },
	)
}
