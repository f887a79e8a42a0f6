package workdir

import (
	"context"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"slipway/internal/merge"
)

func TestMain(m *testing.M) {
	slog.SetDefault(slog.New(slog.DiscardHandler))
	if job := os.Getenv(childJob); job != "" {
		runChild(job)
		return
	}
	m.Run()
}

type testState struct {
	Secret string
	Phase  int
}

// tester is a *testing.T, *testing.B or *rapid.T.
type tester interface {
	Helper()
	Fatalf(format string, args ...any)
}

// fixture is an install directory, with a user who works in it.
type fixture struct {
	t     tester
	store store
}

// unsynced saves the time that syncing takes, in tests that do not depend on it.
type unsynced struct{ osDisk }

func (unsynced) sync(string) error { return nil }

func newFixture(t *testing.T) fixture {
	t.Helper()
	return fixture{t, store{t.TempDir(), unsynced{}}}
}

func (f fixture) check(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatalf("%v", err)
	}
}

// run is one create command.
type run struct {
	files      []File
	onConflict merge.Resolution
	fresh      bool
	state      testState
}

func (r run) plan(snapshot *Snapshot[testState]) (plan *Plan, manifests *Manifests, err error) {
	plan = snapshot.Plan(r.onConflict)
	if r.fresh {
		if plan, err = snapshot.FreshPlan("old"); err != nil {
			return nil, nil, err
		}
	}
	var generated []File
	for _, file := range r.files {
		if isManifest(file.Path) {
			generated = append(generated, file)
		} else if _, err := plan.Merge(file); err != nil {
			return nil, nil, err
		}
	}
	manifests, err = plan.MergeManifests(generated)
	return plan, manifests, err
}

func (r run) in(store store) (*Manifests, error) {
	dir, err := open[testState](context.Background(), store, "create")
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	plan, manifests, err := r.plan(&dir.Snapshot)
	if err != nil {
		return nil, err
	}
	return manifests, dir.Commit(plan, r.state)
}

func (f fixture) run(r run) *Manifests {
	f.t.Helper()
	manifests, err := r.in(f.store)
	f.check(err)
	return manifests
}

func (f fixture) create(files ...File) *Manifests {
	f.t.Helper()
	return f.run(run{files: files})
}

// refuse checks that a run fails with the given words, and changes nothing.
func (f fixture) refuse(r run, words ...string) {
	f.t.Helper()
	before := f.everything()
	_, err := r.in(f.store)
	f.expectError(err, words...)
	f.expectEqual(before, f.everything())
}

func (f fixture) expectError(err error, words ...string) {
	f.t.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			f.t.Fatalf("got the error %v, want one with %q", err, word)
		}
	}
}

func (f fixture) expectEqual(want, got any) {
	f.t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		f.t.Fatalf("(-want +got)\n%s", diff)
	}
}

func (f fixture) open() *Dir[testState] {
	f.t.Helper()
	dir, err := open[testState](context.Background(), f.store, "create cluster")
	f.check(err)
	return dir
}

func (f fixture) snapshot() *Snapshot[testState] {
	f.t.Helper()
	snapshot, err := Read[testState](context.Background(), f.store.root)
	f.check(err)
	return snapshot
}

func (f fixture) hasBase(path string) bool {
	f.t.Helper()
	_, generated := f.snapshot().stored.bases[path]
	return generated
}

func (f fixture) read(path string) string {
	f.t.Helper()
	data, err := os.ReadFile(f.store.path(path))
	f.check(err)
	return string(data)
}

func (f fixture) write(path, text string) {
	f.t.Helper()
	f.check(os.MkdirAll(filepath.Dir(f.store.path(path)), publicDirMode))
	f.check(os.WriteFile(f.store.path(path), []byte(text), publicMode))
}

func (f fixture) edit(path, old, replacement string) {
	f.t.Helper()
	text := f.read(path)
	if !strings.Contains(text, old) {
		f.t.Fatalf("%s lacks %q:\n%s", path, old, text)
	}
	f.write(path, strings.ReplaceAll(text, old, replacement))
}

func (f fixture) remove(path string) {
	f.t.Helper()
	f.check(os.RemoveAll(f.store.path(path)))
}

func (f fixture) rename(from, to string) {
	f.t.Helper()
	f.check(os.Rename(f.store.path(from), f.store.path(to)))
}

func (f fixture) mode(path string) fs.FileMode {
	f.t.Helper()
	info, err := os.Stat(f.store.path(path))
	f.check(err)
	return info.Mode().Perm()
}

// tree is the content of files, by path.
type tree map[string]string

func (f fixture) everything() tree {
	f.t.Helper()
	files := tree{}
	f.check(fs.WalkDir(os.DirFS(f.store.root), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			files[path] = f.read(path)
		}
		return err
	}))
	return files
}

// visible is everything but state.
func (f fixture) visible() tree {
	f.t.Helper()
	files := f.everything()
	for path := range files {
		if strings.Contains(path, stateDir+"/") {
			delete(files, path)
		}
	}
	return files
}

// object writes a ConfigMap whose data is the given lines.
func object(name string, data ...string) string {
	return fmt.Sprintf("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: %s\ndata:\n  %s\n", name, strings.Join(data, "\n  "))
}

func file(path, text string) File { return File{Path: path, Data: []byte(text)} }

func secretFile(path, text string) File { return File{Path: path, Data: []byte(text), Secret: true} }
