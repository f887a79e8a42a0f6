package workdir

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"slipway/internal/document"
	"slipway/internal/merge"
)

const (
	passwordPath   = "auth/kubeadmin-password"
	kubeconfigPath = "auth/kubeconfig"
)

func pointer(version, files string) string {
	return fmt.Sprintf(`{"ignition":{"version":%q},"storage":{"files":[%s]}}`, version, files)
}

func TestEffectiveFiles(t *testing.T) {
	const mine = `{"path":"/mine"}`
	tests := []struct {
		name, path, base, disk, generated string
		wantDisk                          string
		wantEdited                        bool
	}{
		{"untouched", "master.ign", pointer("1", ""), pointer("1", ""), pointer("2", ""), pointer("2", ""), false},
		{"reformatted", "master.ign", pointer("1", ""), " " + pointer("1", ""), pointer("1", ""), " " + pointer("1", ""), false},
		{"edited", "master.ign", pointer("1", ""), pointer("1", mine), pointer("2", ""), pointer("2", mine), true},
		{"with escapes", "master.ign", `{"a":1}`, `{"a":1,"b":"\u00e9\/"}`, `{"a":2}`, `{"a":2,"b":"é/"}`, true},
		{"logged in with", kubeconfigPath, "a: 1\n", "a: 1\ncontext: mine\n", "a: 2\n", "a: 2\ncontext: mine\n", true},
		{"opaque with a line break", passwordPath, "one", "one\r\n", "one", "one\r\n", false},
		{"opaque and replaced", passwordPath, "one", "one\n", "two", "two", false},
		{"opaque and edited", passwordPath, "one", "# \xff", "one", "# \xff", true},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			f := newFixture(t)
			f.create(file(test.path, test.base))
			f.write(test.path, test.disk)
			dir := f.open()
			defer dir.Close()
			plan := dir.Plan(merge.Refuse)
			got, err := plan.Merge(file(test.path, test.generated))
			f.check(err)
			f.check(dir.Commit(plan, testState{}))

			want := Effective{test.path, []byte(test.generated), false}
			if test.wantEdited {
				want = Effective{test.path, []byte(test.wantDisk), true}
			}
			f.expectEqual(want, got)
			f.expectEqual(test.wantDisk, f.read(test.path))
		})
	}
}

func TestOpaqueConflictShowsNoValue(t *testing.T) {
	f := newFixture(t)
	f.create(secretFile(passwordPath, "one"))
	f.write(passwordPath, "two")
	next := []File{secretFile(passwordPath, "three")}
	f.refuse(run{files: next}, passwordPath+": contents: was (hidden), you changed it to (hidden), and it is now generated as (hidden)")
	f.run(run{files: next, onConflict: merge.Generated})
	f.expectEqual("three", f.read(passwordPath))
}

func TestIgnitionThatIsNotJSONIsRefused(t *testing.T) {
	f := newFixture(t)
	files := []File{file("worker.ign", `{"a":1}`)}
	f.create(files...)
	f.write("worker.ign", "{\n  \"a\": 1,\n}")
	f.refuse(run{files: files}, "worker.ign:3:1: is not valid JSON")
	f.write("worker.ign", "")
	f.refuse(run{files: files}, "worker.ign:1:1: is not valid JSON")
}

func TestMissingFilesAreWrittenAgain(t *testing.T) {
	f := newFixture(t)
	files := []File{file("worker.ign", "{}"), secretFile(passwordPath, "one")}
	f.create(files...)
	want := f.visible()
	f.remove("worker.ign")
	f.remove(authDir)
	f.create(files...)
	f.expectEqual(want, f.visible())
}

func TestAddedFileStandsInForOurs(t *testing.T) {
	f := newFixture(t)
	f.write("worker.ign", `{"mine":1}`)
	f.create(file("worker.ign", `{"ours":1}`))
	f.create(file("worker.ign", `{"ours":2}`))
	f.expectEqual(tree{"worker.ign": `{"mine":1}`}, f.visible())
}

func TestAnEarlierTargetKeepsLaterBases(t *testing.T) {
	f := newFixture(t)
	manifest := file(pathA, objectA("old", "old"))
	f.create(manifest, file("bootstrap.ign", `{"a":1}`))
	f.write("bootstrap.ign", `{"a":1,"mine":1}`)
	f.create(file(pathA, objectA("new", "old")))
	if !f.hasBase("bootstrap.ign") {
		t.Error("the base is gone")
	}
	f.create(manifest, file("bootstrap.ign", `{"a":2}`))
	f.expectEqual(`{"a":2,"mine":1}`, f.read("bootstrap.ign"))
}

func TestModes(t *testing.T) {
	f := newFixture(t)
	generate := func(value string) {
		f.create(secretFile(passwordPath, value), secretFile(pathA, objectA(value, "old")), file(pathB, objectB(value, "old")))
	}
	generate("one")
	f.check(os.Chmod(f.store.path(pathA), 0o666))
	f.check(os.Chmod(f.store.path(pathB), 0o400))
	generate("two")
	for path, want := range map[string]os.FileMode{
		passwordPath: 0o600, pathA: 0o600, pathB: 0o400, authDir: 0o700, stateDir: 0o700, stateFile: 0o600,
	} {
		if got := f.mode(path); got != want {
			t.Errorf("%s has mode %o, want %o", path, got, want)
		}
	}
}

func hugeIgnition(version string) File {
	text := pointer(version, `{"path":"/`+strings.Repeat("a", document.MaxSize)+`"}`)
	return File{Path: "bootstrap.ign", Data: []byte(text), KeepEdits: true}
}

func TestEditsToAFileThatOutgrowsTheLimitAreKeptUntilDropped(t *testing.T) {
	f := newFixture(t)
	f.create(File{Path: "bootstrap.ign", Data: []byte(pointer("1", "")), KeepEdits: true})
	f.write("bootstrap.ign", pointer("1", `{"path":"/mine"}`))
	grown := run{files: []File{hugeIgnition("1")}}
	f.refuse(grown, "merged only up to a size of 16 MiB", discardFix)

	f.write("bootstrap.ign", "")
	grown.onConflict = merge.Generated
	f.run(grown)
}

func TestADirectoryInAFilesPlaceIsNamed(t *testing.T) {
	f := newFixture(t)
	f.write("worker.ign/inside", "")
	f.refuse(run{files: []File{file("worker.ign", "{}")}}, "worker.ign: it is not a regular file; move what is in its place")
}
