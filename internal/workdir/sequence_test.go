package workdir

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"slipway/internal/document"
	"slipway/internal/merge"
	"slipway/internal/testutil"
)

var (
	objectNames = []string{"a", "b", "c", "d"}
	fieldNames  = []string{"p", "q"}
)

// values is an object's data.
type values map[string]string

func (v values) manifest(name string) string { return object(name, "p: "+v["p"], "q: "+v["q"]) }

// world predicts, without looking at files, which objects a directory holds.
type world struct {
	fixture
	t *rapid.T
	// generated is what the next run generates, each object in the file of its slot.
	generated map[string]values
	slots     []string
	// base is what the last run generated, and disk what the files should hold.
	base, disk map[string]values
	// comments are those that the user wrote, by object.
	comments map[string]string
	counter  int
}

func TestNoEditIsLostInAnySequence(t *testing.T) {
	if exists("/dev/shm") {
		t.Setenv("TMPDIR", "/dev/shm") // Even unsynced, a disk makes this several times slower.
	}
	root := t.TempDir()
	testutil.Property(t, 2000, func(t *rapid.T) {
		w := &world{
			fixture: fixture{t, store{root, unsynced{}}}, t: t, slots: slices.Clone(objectNames),
			generated: map[string]values{}, disk: map[string]values{}, comments: map[string]string{},
		}
		w.remove("manifests")
		w.remove(stateDir)
		for _, name := range objectNames[:3] {
			w.generated[name] = values{"p": "first", "q": "first"}
		}
		w.commit()
		actions := []func(){
			w.edit, w.changeGenerated, w.commit, w.renameGenerated, w.toggleGenerated,
			w.edit, w.comment, w.delete, w.add, w.rename, w.combine, w.reformat,
		}
		for _, action := range rapid.SliceOfN(rapid.IntRange(0, len(actions)-1), 4, 16).Draw(t, "actions") {
			actions[action]()
		}
		last := w.commitOrSettle()
		before := w.everything()
		w.expectEqual(effectiveTree(last), effectiveTree(w.create(w.files()...)))
		w.expectEqual(before, w.everything())
	})
}

func (w *world) unique(prefix string) string {
	w.counter++
	return fmt.Sprint(prefix, w.counter)
}

func pick[T any](w *world, among []T) T { return rapid.SampledFrom(among).Draw(w.t, "pick") }

// withObject calls action with one of the objects on disk, and the file that holds it.
func (w *world) withObject(action func(name, path string)) {
	if len(w.disk) == 0 {
		return
	}
	name := pick(w, slices.Sorted(maps.Keys(w.disk)))
	for path, text := range w.visible() {
		if strings.Contains(text, "name: "+name+"\n") || strings.Contains(text, "name: "+name+"\r") {
			action(name, path)
			return
		}
	}
	w.t.Fatalf("%s is in no file", name)
}

// rewrite changes one object's part of a file, or removes it.
func (w *world) rewrite(name, path string, change func(string) string) {
	var documents []string
	for text := range strings.SplitSeq(strings.ReplaceAll(w.read(path), "\r", ""), "---\n") {
		if strings.Contains(text, "name: "+name+"\n") {
			text = change(text)
		}
		if text != "" {
			documents = append(documents, text)
		}
	}
	w.write(path, strings.Join(documents, "---\n"))
	if len(documents) == 0 {
		w.remove(path)
	}
}

func (w *world) edit() {
	w.withObject(func(name, path string) {
		field, value := pick(w, fieldNames), w.unique("edit")
		w.rewrite(name, path, func(text string) string {
			return strings.Replace(text, field+": "+w.disk[name][field], field+": "+value, 1)
		})
		w.disk[name][field] = value
	})
}

func (w *world) comment() {
	w.withObject(func(name, path string) {
		w.comments[name] = w.unique("# note")
		w.rewrite(name, path, func(text string) string {
			return strings.Replace(text, "kind: ConfigMap\n", w.comments[name]+"\nkind: ConfigMap\n", 1)
		})
	})
}

func (w *world) delete() {
	w.withObject(func(name, path string) {
		w.rewrite(name, path, func(string) string { return "" })
		delete(w.disk, name)
		delete(w.comments, name)
	})
}

func (w *world) add() {
	name := w.unique("own")
	w.disk[name] = values{"p": "own", "q": "own"}
	w.write("manifests/"+name+".yaml", w.disk[name].manifest(name))
}

func (w *world) rename() {
	w.withObject(func(_, path string) { w.fixture.rename(path, w.unique("manifests/renamed")+".yml") })
}

func (w *world) combine() {
	w.withObject(func(_, from string) {
		w.withObject(func(_, to string) {
			if from != to {
				w.write(to, w.read(to)+"---\n"+w.read(from))
				w.remove(from)
			}
		})
	})
}

func (w *world) reformat() {
	w.withObject(func(_, path string) { w.write(path, strings.NewReplacer("\r", "", "\n", "\r\n").Replace(w.read(path))) })
}

func (w *world) changeGenerated() {
	if generated := w.generated[pick(w, objectNames)]; generated != nil {
		generated[pick(w, fieldNames)] = w.unique("generated")
	}
}

func (w *world) renameGenerated() { w.slots = rapid.Permutation(w.slots).Draw(w.t, "slots") }

func (w *world) toggleGenerated() {
	if name := pick(w, objectNames); w.generated[name] != nil {
		delete(w.generated, name)
	} else {
		w.generated[name] = values{"p": w.unique("generated"), "q": "first"}
	}
}

func (w *world) files() []File {
	var files []File
	for i, name := range w.slots {
		if generated := w.generated[name]; generated != nil {
			files = append(files, file(fmt.Sprintf("manifests/%d.yaml", i), generated.manifest(name)))
		}
	}
	return files
}

func (w *world) commit() { w.commitOrSettle() }

func (w *world) commitOrSettle() *Manifests {
	resolution := merge.Refuse
	manifests, err := run{files: w.files()}.in(w.store)
	if certain, possible := w.conflicts(); err == nil && certain || err != nil && !possible {
		w.t.Fatalf("got the error %v; a conflict was certain: %v", err, certain)
	}
	if err != nil {
		w.expectError(err, "--on-conflict")
		w.expectDisk()
		resolution = pick(w, []merge.Resolution{merge.Mine, merge.Generated})
		manifests = w.run(run{files: w.files(), onConflict: resolution})
	}
	w.advance(resolution, err)
	w.expectDisk()
	w.expectEqual(w.disk, w.valuesOf(manifests.Objects()))
	return manifests
}

// conflicts predicts them. That a file has comments may make one of a removal.
func (w *world) conflicts() (certain, possible bool) {
	for name, base := range w.base {
		disk, generated := w.disk[name], w.generated[name]
		for field := range disk {
			certain = certain || disk[field] != base[field] && generated[field] != base[field]
		}
		possible = possible || disk != nil && generated == nil
	}
	return certain, certain || possible
}

// advance predicts a successful run, given any conflicts that were reported before it.
func (w *world) advance(resolution merge.Resolution, reported error) {
	next := map[string]values{}
	for _, name := range objectNames {
		base, disk, generated := w.base[name], w.disk[name], w.generated[name]
		switch {
		case base == nil && (disk != nil || generated == nil), w.isShadowed(name):
			continue
		case base == nil:
			w.disk[name] = maps.Clone(generated)
		case generated == nil:
			if resolution == merge.Mine && strings.Contains(reported.Error(), "ConfigMap "+name+" is no longer") {
				continue
			}
			delete(w.disk, name)
			if resolution == merge.Generated {
				delete(w.comments, name)
			}
			continue
		}
		for field := range disk {
			if generated[field] != base[field] && (disk[field] == base[field] || resolution == merge.Generated) {
				disk[field] = generated[field]
			}
		}
		next[name] = maps.Clone(generated)
	}
	w.base = next
}

// isShadowed reports whether a new object's path is taken by a file that holds only
// the user's own objects.
func (w *world) isShadowed(name string) bool {
	path := fmt.Sprintf("manifests/%d.yaml", slices.Index(w.slots, name))
	if w.base[name] != nil || w.generated[name] == nil || !exists(w.store.path(path)) {
		return false
	}
	objects, _ := document.Parse(path, []byte(w.read(path)))
	return !w.hasBase(path) && !slices.ContainsFunc(objects, func(o *document.Object) bool { return w.base[o.Name] != nil })
}

func (w *world) expectDisk() {
	var objects document.Set
	var all strings.Builder
	for path, text := range w.visible() {
		parsed, findings := document.Parse(path, []byte(text))
		w.check(findings.Err())
		objects = append(objects, parsed...)
		all.WriteString(text)
	}
	w.expectEqual(w.disk, w.valuesOf(objects))
	for name, comment := range w.comments {
		if !strings.Contains(all.String(), comment) {
			w.t.Fatalf("the comment %q on %s is lost", comment, name)
		}
		if w.disk[name] == nil {
			delete(w.comments, name) // It is now loose in a file that the user may delete.
		}
	}
}

func (w *world) valuesOf(objects document.Set) map[string]values {
	w.check(objects.Duplicates().Err())
	all := map[string]values{}
	for _, object := range objects {
		all[object.Name] = values{"p": merge.At(object.Node, "data", "p").Value, "q": merge.At(object.Node, "data", "q").Value}
	}
	return all
}
