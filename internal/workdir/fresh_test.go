package workdir

import (
	"testing"
)

func cluster(name string) run {
	return run{state: testState{Secret: name}, files: []File{
		file(pathA, objectA(name, "old")), file(pathB, objectB(name, "old")), file(pathC, object("c", "p: "+name)),
		file("master.ign", pointer(name, "")), file("worker.ign", pointer(name, "")),
		file(metadataFile, `{"infraID":"`+name+`"}`), secretFile(passwordPath, name),
	}}
}

func freshCluster(name string) run {
	r := cluster(name)
	r.fresh = true
	return r
}

func treeOf(files []File) tree {
	all := tree{}
	for _, file := range files {
		all[file.Path] = string(file.Data)
	}
	return all
}

func TestFreshStart(t *testing.T) {
	f := newFixture(t)
	f.run(cluster("one"))
	own := object("own", "p: own")
	shared := own + "---\n" + f.read(pathC)
	f.write("install-config.yaml", "config")
	f.write("openshift/own.yaml", object("other", "p: own"))
	f.write(pathA, objectA("one", "edit"))
	f.write(pathMine, shared)
	f.remove(pathC)
	f.write("master.ign", pointer("edit", ""))
	f.write("auth/token", "token")

	next := freshCluster("two")
	next.files = next.files[:3] // As in "create manifests".
	f.run(next)

	want := treeOf(next.files)
	want["install-config.yaml"] = "config"
	want["openshift/own.yaml"] = object("other", "p: own")
	want[pathMine] = own
	want["previous-old/"+pathA] = objectA("one", "edit")
	want["previous-old/"+pathMine] = shared
	want["previous-old/master.ign"] = pointer("edit", "")
	want["previous-old/"+metadataFile] = `{"infraID":"one"}`
	want["previous-old/"+passwordPath] = "one"
	want["previous-old/auth/token"] = "token"
	f.expectEqual(want, f.visible())
	f.expectEqual(privateDirMode, f.mode("previous-old"))
	f.expectEqual(privateMode, f.mode("previous-old/"+passwordPath))
	f.expectEqual(false, f.hasBase("worker.ign"))
	f.expectEqual("two", f.snapshot().State.Secret)
	f.expectEqual("one", fixture{t, newStore(f.store.path("previous-old"))}.snapshot().State.Secret)
}

func TestFreshStartNeverOverwritesAnArchive(t *testing.T) {
	f := newFixture(t)
	f.run(cluster("one"))
	f.run(freshCluster("two"))
	f.run(freshCluster("three"))
	f.expectEqual("one", f.read("previous-old/"+passwordPath))
	f.expectEqual("two", f.read("previous-old-2/"+passwordPath))
}

func TestFailedFreshStartChangesNothing(t *testing.T) {
	f := newFixture(t)
	f.run(cluster("one"))
	f.write("openshift/chrony.bu", "")
	f.refuse(freshCluster("two"), "Butane")
}

func TestEmptied(t *testing.T) {
	f := newFixture(t)
	f.expectEqual(false, f.snapshot().Emptied())
	f.run(cluster("one"))
	for path := range f.visible() {
		f.expectEqual(false, f.snapshot().Emptied())
		f.remove(path)
	}
	f.write(pathMine, objectA("own", "own"))
	f.expectEqual(true, f.snapshot().Emptied())

	f.run(freshCluster("two"))
	want := treeOf(cluster("two").files)
	delete(want, pathA)
	want[pathMine] = objectA("own", "own")
	f.expectEqual(want, f.visible())
}
