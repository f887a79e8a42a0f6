package workdir

import (
	"strings"
	"testing"
)

func lines(differences []Difference) string {
	var text strings.Builder
	for _, difference := range differences {
		text.WriteString("\n" + difference.String())
	}
	return text.String()
}

func TestDiff(t *testing.T) {
	f := newFixture(t)
	secret := func(value string) File {
		return secretFile("openshift/secret.yaml", strings.Replace(object("s", "p: "+value), "ConfigMap", "Secret", 1))
	}
	c := file(pathC, object("c", "p: old"))
	f.create(file(pathA, objectA("old", "old")), file(pathB, objectB("old", "old")), c, secret("hunter1"),
		file("master.ign", pointer("1", "")), file("worker.ign", "{}"), secretFile(passwordPath, "hunter1"))
	f.write(pathA, objectA("old", "edit # why"))
	f.remove(pathB)
	f.edit(pathC, "\n", "\r\n")
	f.write(pathMine, object("own", "p: own"))
	f.write("master.ign", pointer("1", `{"path":"/a","contents":{"source":"data:,hunter2"}}`))
	f.remove("worker.ign")
	before := f.everything()

	plan, _, err := run{files: []File{
		file("manifests/z.yaml", objectA("new", "old")), file(pathB, objectB("new", "old")), c, secret("hunter3"),
		file("master.ign", pointer("2", "")), file("worker.ign", "{}"), secretFile(passwordPath, "hunter3"),
	}}.plan(f.snapshot())
	f.check(err)
	diff, err := plan.Diff()
	f.check(err)
	f.expectEqual(`
changed manifests/a.yaml (ConfigMap a)
  comments added
  data.q: "old" -> "edit"
removed manifests/b.yaml (ConfigMap b)
added manifests/mine.yaml (ConfigMap own)
changed master.ign
  storage.files[path=/a]: (absent) -> {path: "/a", contents: {source: (hidden)}}`, lines(diff.Edits))
	f.expectEqual(`
changed auth/kubeadmin-password
  contents: (hidden) -> (hidden)
changed manifests/z.yaml (ConfigMap a)
  moved from manifests/a.yaml
  data.p: "old" -> "new"
changed master.ign
  ignition.version: "1" -> "2"
changed openshift/secret.yaml (Secret s)
  data.p: (hidden) -> (hidden)
added worker.ign`, lines(diff.Pending))
	f.expectEqual(before, f.everything())
}

func TestDiffNoticesAnotherCommit(t *testing.T) {
	f := newFixture(t)
	old := run{files: []File{file(pathA, objectA("old", "old"))}}
	f.run(old)
	snapshot := f.snapshot()
	f.create(file(pathA, objectA("new", "old")))
	plan, _, err := old.plan(snapshot)
	f.check(err)
	_, err = plan.Diff()
	f.expectError(err, "another command changed")
}

func TestDiffListsAFileTooLargeToCompareByField(t *testing.T) {
	f := newFixture(t)
	f.create(hugeIgnition("1"))
	plan, _, err := run{files: []File{hugeIgnition("2")}}.plan(f.snapshot())
	f.check(err)
	diff, err := plan.Diff()
	f.check(err)
	f.expectEqual("\nchanged bootstrap.ign", lines(diff.Pending))
}
