package workdir

import (
	"maps"
	"os"
	"strings"
	"testing"

	"slipway/internal/diag"
	"slipway/internal/merge"
)

const (
	pathA = "manifests/a.yaml"
	pathB = "manifests/b.yaml"
	pathC = "manifests/c.yaml"
	// pathMine is one that we never generate.
	pathMine = "manifests/mine.yaml"
)

// objectA and objectB have two fields, which tests let the user and the generator change.
func objectA(p, q string) string { return object("a", "p: "+p, "q: "+q) }
func objectB(p, q string) string { return object("b", "p: "+p, "q: "+q) }

func filesOf(files tree) []File {
	var list []File
	for path, text := range files {
		list = append(list, file(path, text))
	}
	return list
}

func TestWhatBecomesOfManifests(t *testing.T) {
	a, b := objectA("old", "old"), objectB("old", "old")
	newA, editedA, mergedA := objectA("new", "old"), objectA("old", "edit # why"), objectA("new", "edit # why")
	own := object("own", "p: own")
	crlf := strings.ReplaceAll(a, "\n", "\r\n")

	tests := []struct {
		name string
		// disk is what the user leaves of the first run's a and b.
		disk, generated tree
		// want is the result, and with a conflict that of --on-conflict=mine.
		want tree
		// conflict has words of the refusal, and wantGenerated the result of --on-conflict=generated.
		conflict      []string
		wantGenerated tree
	}{
		{
			name: "untouched files follow",
			disk: tree{pathA: a, pathB: b}, generated: tree{pathA: newA, pathC: object("c", "p: new")},
			want: tree{pathA: newA, pathC: object("c", "p: new")},
		},
		{
			name: "an edited file keeps its bytes",
			disk: tree{pathA: "\n\n" + editedA, pathB: b}, generated: tree{pathA: a, pathB: b},
			want: tree{pathA: "\n\n" + editedA, pathB: b},
		},
		{
			name: "an edited file merges",
			disk: tree{pathA: editedA, pathB: b}, generated: tree{pathA: newA, pathB: b},
			want: tree{pathA: mergedA, pathB: b},
		},
		{
			name: "conflicts come together",
			disk: tree{pathA: objectA("edit", "edit"), pathB: objectB("edit", "old")}, generated: tree{pathA: newA, pathB: objectB("new", "new")},
			conflict: []string{
				`manifests/a.yaml:6:3: data.p: was "old", you changed it to "edit", and it is now generated as "new"; `,
				"manifests/b.yaml:6:3: data.p: ", "--on-conflict=mine",
			},
			want:          tree{pathA: objectA("edit", "edit"), pathB: objectB("edit", "new")},
			wantGenerated: tree{pathA: objectA("new", "edit"), pathB: objectB("new", "new")},
		},
		{
			name: "an edited file is no longer generated",
			disk: tree{pathA: editedA, pathB: b}, generated: tree{pathB: b},
			conflict: []string{`manifests/a.yaml:7:3: data.q: was "old", you changed it to "edit", and ConfigMap a is no longer generated`},
			want:     tree{pathA: editedA, pathB: b}, wantGenerated: tree{pathB: b},
		},
		{
			name: "a commented file is no longer generated",
			disk: tree{pathA: "# note\n\n" + a, pathB: b}, generated: tree{pathB: b},
			conflict: []string{"has your comments"},
			want:     tree{pathA: "# note\n\n" + a, pathB: b}, wantGenerated: tree{pathB: b},
		},
		{
			name: "a reformatted file is no longer generated",
			disk: tree{pathA: crlf, pathB: b}, generated: tree{pathB: b},
			want: tree{pathB: b},
		},
		{
			name: "a reformatted file follows",
			disk: tree{pathA: "\ufeff" + crlf, pathB: b}, generated: tree{pathA: newA, pathB: b},
			want: tree{pathA: newA, pathB: b},
		},
		{
			name: "a deleted manifest stays deleted under any name",
			disk: tree{pathB: b}, generated: tree{pathC: newA, pathB: b},
			want: tree{pathB: b},
		},
		{
			name: "an emptied manifest stays empty",
			disk: tree{pathA: "# not wanted\n", pathB: b}, generated: tree{pathA: newA, pathB: b},
			want: tree{pathA: "# not wanted\n", pathB: b},
		},
		{
			name: "a missing directory is written again",
			disk: tree{}, generated: tree{pathA: newA, pathB: b},
			want: tree{pathA: newA, pathB: b},
		},
		{
			name: "an added file at our path stands in for ours",
			disk: tree{pathA: a, pathB: b, pathC: own}, generated: tree{pathA: a, pathB: b, pathC: object("c", "p: new")},
			want: tree{pathA: a, pathB: b, pathC: own},
		},
		{
			name: "an added file with our new object stands in for ours",
			disk: tree{pathA: a, pathB: b, pathMine: own}, generated: tree{pathA: a, pathB: b, pathC: object("own", "q: new")},
			want: tree{pathA: a, pathB: b, pathMine: own},
		},
		{
			name: "an added file with our old object stands in for ours",
			disk: tree{pathA: a, pathB: b, pathMine: editedA}, generated: tree{pathA: newA, pathB: b},
			want: tree{pathB: b, pathMine: editedA},
		},
		{
			name: "a renamed file follows",
			disk: tree{"openshift/mine.yml": editedA, pathB: b}, generated: tree{pathA: newA, pathB: b},
			want: tree{"openshift/mine.yml": mergedA, pathB: b},
		},
		{
			name: "an object moved in with others follows",
			disk: tree{pathMine: own + "---\n" + editedA + "---\n" + b}, generated: tree{pathA: newA},
			want: tree{pathMine: own + "---\n" + mergedA},
		},
		{
			name: "a file of several objects goes with the last of them",
			disk: tree{pathMine: a + "---\n" + b}, generated: tree{pathC: own},
			want: tree{pathC: own},
		},
		{
			name: "edits move with their objects",
			disk: tree{pathA: editedA, pathB: objectB("edit", "old")}, generated: tree{pathB: newA, pathA: b},
			want: tree{pathB: mergedA, pathA: objectB("edit", "old")},
		},
		{
			name: "a move goes around an added file",
			disk: tree{pathA: editedA, pathB: b, pathC: own}, generated: tree{pathC: newA, pathB: b},
			want: tree{"manifests/c-2.yaml": mergedA, pathB: b, pathC: own},
		},
		{
			name: "a new object goes around a renamed file",
			disk: tree{pathC: a, pathB: b}, generated: tree{pathA: a, pathB: b, pathC: own},
			want: tree{pathC: a, pathB: b, "manifests/c-2.yaml": own},
		},
	}
	for _, test := range tests {
		results := map[merge.Resolution]tree{merge.Refuse: test.want}
		if test.conflict != nil {
			results = map[merge.Resolution]tree{merge.Mine: test.want, merge.Generated: test.wantGenerated}
		}
		for resolution, want := range results {
			t.Run(test.name+"/"+string(resolution), func(t *testing.T) {
				f := newFixture(t)
				f.create(file(pathA, a), file(pathB, b))
				f.remove("manifests")
				for path, text := range test.disk {
					f.write(path, text)
				}
				generated := filesOf(test.generated)
				if test.conflict != nil {
					f.refuse(run{files: generated}, test.conflict...)
				}
				manifests := f.run(run{files: generated, onConflict: resolution})
				f.expectEqual(want, f.visible())
				f.expectEqual(want, effectiveTree(manifests))

				before := f.everything()
				f.create(generated...)
				f.expectEqual(before, f.everything())
			})
		}
	}
}

func effectiveTree(manifests *Manifests) tree {
	files := tree{}
	for _, file := range manifests.Files {
		files[file.Path] = string(file.Data)
	}
	return files
}

func TestRequiredManifest(t *testing.T) {
	f := newFixture(t)
	files := []File{{Path: pathA, Data: []byte(objectA("old", "old")), Required: true}}
	f.create(files...)
	want := f.visible()

	f.edit(pathA, "ConfigMap", "Configmap")
	f.refuse(run{files: files}, "the file now defines Configmap a")
	f.remove(pathA)
	f.refuse(run{files: files, onConflict: merge.Mine}, "manifests/a.yaml: ConfigMap a was deleted, but the cluster cannot boot without it")
	f.run(run{files: files, onConflict: merge.Generated})
	f.expectEqual(want, f.visible())
}

func TestOursReturnsWhenTheUsersFileGoes(t *testing.T) {
	f := newFixture(t)
	ours := file(pathA, objectA("old", "old"))
	f.write(pathA, objectA("own", "own"))
	f.create(ours)
	f.remove(pathA)
	f.create(ours)
	f.expectEqual(tree{pathA: string(ours.Data)}, f.visible())
}

func TestTwoEditedCopiesAreRefused(t *testing.T) {
	f := newFixture(t)
	files := []File{file(pathA, objectA("old", "old"))}
	f.create(files...)
	f.write(pathA, objectA("one", "old"))
	f.write("manifests/0.yaml", objectA("two", "old"))
	f.refuse(run{files: files, onConflict: merge.Generated}, "manifests/0.yaml:4:3: metadata.name: ConfigMap a is also at manifests/a.yaml:1:1")
}

func TestUnreadableManifestsComeTogether(t *testing.T) {
	f := newFixture(t)
	f.write(pathA, "a: [")
	f.write(pathB, "kind: ConfigMap\n")
	f.refuse(run{}, "manifests/a.yaml:", "is not valid YAML", "manifests/b.yaml:1:1: apiVersion: is missing")
}

func TestStraysAreReported(t *testing.T) {
	f := newFixture(t)
	want := map[string]diag.Severity{
		"openshift/chrony.bu":  diag.Error,
		"openshift/x.YAML":     diag.Error,
		"openshift/x.yaml.txt": diag.Error,
		"openshift/done.bu":    diag.Warning,
		"openshift/README.md":  diag.Warning,
	}
	for path := range maps.Keys(want) {
		f.write(path, "text")
	}
	for _, path := range []string{"openshift/done.yaml", "openshift/extra/a.yaml", "openshift/.a.yaml", "openshift/a.yaml~", "cluster-api/machines/a.yaml"} {
		f.write(path, object("a", "from: "+path))
	}
	f.check(os.Symlink("nowhere", f.store.path("openshift/link.yaml")))
	want["openshift/extra"], want["openshift/link.yaml"] = diag.Error, diag.Error

	plan, manifests, err := run{}.plan(f.snapshot())
	f.check(err)
	got := map[string]diag.Severity{}
	for _, finding := range plan.Findings() {
		got[finding.File] = finding.Severity
	}
	f.expectEqual(want, got)
	f.expectEqual(2, len(manifests.Objects()))
}

func TestMergingAgainReplacesTheFirstResult(t *testing.T) {
	f := newFixture(t)
	f.create(file(pathA, objectA("old", "old")), file(pathB, objectB("old", "old")))
	f.write(pathA, objectA("typed", "old"))
	dir := f.open()
	defer dir.Close()
	plan := dir.Plan(merge.Refuse)

	first, err := plan.MergeManifests([]File{file(pathA, objectA("derived", "new")), file(pathB, objectB("old", "old")), file(pathC, object("c", "p: 1"))})
	f.check(err)
	f.expectError(plan.Findings().Err(), "data.p")

	second, err := plan.MergeManifests([]File{file(pathA, objectA("old", "new")), file(pathB, objectB("old", "old"))})
	f.check(err)
	if first.Files[1].Objects[0] != second.Files[1].Objects[0] {
		t.Error("an untouched file was parsed twice")
	}
	f.check(dir.Commit(plan, testState{}))
	f.expectEqual(tree{pathA: objectA("typed", "new"), pathB: objectB("old", "old")}, f.visible())
}

func TestReformattingDoesNotReachLaterSteps(t *testing.T) {
	f := newFixture(t)
	ours := file(pathA, objectA("old", "old"))
	f.create(ours)
	f.edit(pathA, "\n", "\r\n\r\n")
	reformatted := f.read(pathA)
	got := f.create(ours).Files[0]
	f.expectEqual(Effective{Path: pathA, Data: ours.Data}, got.Effective)
	f.expectEqual(13, got.Objects[0].Locate("data.q").Line)
	f.expectEqual(reformatted, f.read(pathA))
}

func TestGeneratorMistakesAreRefused(t *testing.T) {
	f := newFixture(t)
	a := objectA("old", "old")
	f.refuse(run{files: []File{file(pathA, a), file(pathB, a)}}, "ConfigMap a was generated in both")
	f.refuse(run{files: []File{file(pathA, a+"---\n"+objectB("old", "old"))}}, "not generated as one object")
}

func TestOnlyAnAutosaveIsIgnoredForItsHashes(t *testing.T) {
	f := newFixture(t)
	f.write("openshift/#1.yaml", object("first", "p: own"))
	f.write("openshift/#draft.yaml#", object("draft", "p: own"))
	files := f.create().Files
	if len(files) != 1 || files[0].Path != "openshift/#1.yaml" {
		t.Errorf("got %v", files)
	}
}
