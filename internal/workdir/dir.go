// Package workdir keeps the install directory: the files that we generate, the
// user's edits to them, and the state that belongs with both.
//
// For every generated file it stores the base, which is what we last generated.
// A command opens the directory, merges newly generated files into a Plan in
// memory, and commits the plan with its own state: all of it, or nothing.
//
//	dir, err := workdir.Open[State](ctx, "demo", "create manifests")
//	defer dir.Close()
//	plan := dir.Plan(merge.Refuse)
//	manifests, err := plan.MergeManifests(generated)
//	metadata, err := plan.Merge(workdir.File{Path: "metadata.json", Data: data})
//	err = dir.Commit(plan, state)
//
// Paths are relative to the directory and use slashes.
package workdir

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"slipway/internal/merge"
)

// Snapshot is the directory as of one commit. S is the caller's own state,
// which is stored as JSON.
type Snapshot[S any] struct {
	// State is what was last committed: the zero value in a new directory.
	State S

	store  store
	stored stored
}

// Dir is a directory that this process alone may change, until Close.
type Dir[S any] struct {
	Snapshot[S]
	lock *lock
}

// Open locks an existing directory, finishes or discards an interrupted commit,
// and loads the state. If another process holds the lock, Open waits a moment
// and then names it. command, such as "create cluster", is how this process is
// named to others.
func Open[S any](ctx context.Context, path, command string) (*Dir[S], error) {
	return open[S](ctx, newStore(path), command)
}

func open[S any](ctx context.Context, store store, command string) (*Dir[S], error) {
	lock, err := store.lock(ctx, command)
	if err != nil {
		return nil, err
	}
	dir := &Dir[S]{Snapshot: Snapshot[S]{store: store}, lock: lock}
	stored, err := store.recover()
	if err == nil {
		err = dir.adopt(stored)
	}
	if err != nil {
		dir.Close()
		return nil, err
	}
	return dir, nil
}

// Read loads the last commit without keeping the lock, so it works while another
// command runs. It writes only to finish a commit whose process was killed.
func Read[S any](ctx context.Context, path string) (*Snapshot[S], error) {
	snapshot := &Snapshot[S]{store: newStore(path)}
	stored, err := snapshot.store.peek(ctx)
	if err != nil {
		return nil, err
	}
	if err := snapshot.adopt(stored); err != nil {
		return nil, err
	}
	return snapshot, nil
}

// Salvage returns what is legible of a state that Read refuses, since the damage is often in another part or file of it.
func Salvage[S any](path string) S {
	var record struct{ State S }
	data, _ := os.ReadFile(newStore(path).path(stateFile))
	_ = json.Unmarshal(data, &record) // A value of the wrong type costs only itself.
	return record.State
}

// Foreign reports whether openshift-install wrote the directory at path.
func Foreign(path string) bool {
	return exists(filepath.Join(path, ".openshift_install_state.json"))
}

func (s *Snapshot[S]) adopt(stored stored) error {
	var state S
	if stored.exists() {
		if json.Unmarshal(stored.State, &state) != nil {
			return s.store.damaged(stateFile, "holds a value of the wrong type")
		}
	}
	s.State, s.stored = state, stored
	return nil
}

// Path returns the directory's path, as it was given.
func (s *Snapshot[S]) Path() string { return s.store.root }

// HasState reports whether anything was ever committed here.
func (s *Snapshot[S]) HasState() bool { return s.stored.exists() }

// Emptied reports whether files were generated here and none is left, as after
// "rm -r dir/*".
func (s *Snapshot[S]) Emptied() bool { return s.store.emptied(s.stored.bases) }

// Plan starts a set of changes that builds on what was generated before.
func (s *Snapshot[S]) Plan(onConflict merge.Resolution) *Plan {
	return newPlan(s.store, s.stored, onConflict)
}

// FreshPlan starts a set of changes as if nothing had been generated. Committing
// it also moves the old auth/, metadata.json, state and edited files to
// previous-<infraID>/ and removes the other generated files. Files that the user
// added stay.
func (s *Snapshot[S]) FreshPlan(infraID string) (*Plan, error) {
	plan := newPlan(s.store, s.stored, merge.Refuse)
	if err := plan.startAfresh("previous-" + infraID); err != nil {
		return nil, err
	}
	return plan, nil
}

// Commit writes the plan's files and the state, all or nothing, and does not touch
// the disk when neither has changed. It refuses when the plan's findings hold an
// error, returning them as a diag.List, and when a file that it would replace has
// changed since the plan read it. A plan is spent once it is committed.
func (d *Dir[S]) Commit(plan *Plan, state S) error {
	if err := plan.Findings().Err(); err != nil {
		return err
	}
	if plan.origin.Bases != d.stored.Bases {
		return d.store.overtaken()
	}
	return d.commit(plan.writes(), plan.nextBases(), state)
}

// Save commits the state alone, as when a phase has finished.
func (d *Dir[S]) Save(state S) error { return d.commit(nil, d.stored.bases, state) }

func (d *Dir[S]) commit(writes []write, bases bases, state S) error {
	encoded, err := json.Marshal(state)
	if err != nil {
		return fmt.Errorf("cannot store the state: %w", err)
	}
	stored, err := d.store.commit(d.stored, writes, bases, encoded)
	if err != nil {
		return err
	}
	d.State, d.stored = state, stored
	return nil
}

// Close releases the lock. If nothing was ever committed, no trace is left.
func (d *Dir[S]) Close() { d.lock.release() }

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
