package document

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"pgregory.net/rapid"
	kyaml "sigs.k8s.io/yaml"

	"slipway/internal/testutil"
)

const header = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n"

func parseOne(t *testing.T, text string) *Object {
	t.Helper()
	objects, findings := Parse("f.yaml", []byte(text))
	if len(findings) > 0 || len(objects) != 1 {
		t.Fatalf("got %d objects and findings:\n%v", len(objects), findings)
	}
	return objects[0]
}

func TestSavedFormsReadTheSame(t *testing.T) {
	clean := header + "data:\n  text: |\n    café\n    two\n"
	wide, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\ufeff"+clean)))
	want := string(parseOne(t, clean).JSON)
	for name, text := range map[string]string{
		"CRLF":   strings.ReplaceAll(clean, "\n", "\r\n"),
		"BOM":    "\ufeff" + clean,
		"UTF-16": string(wide),
		"JSON":   strings.ReplaceAll(want, ",", ",\n\t"),
		"marked": "---\n# nothing\n---\n" + clean + "---\n",
		"List":   `{"apiVersion": "v1", "kind": "List", "items": [` + want + `]}`,
	} {
		if got := string(parseOne(t, text).JSON); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestKubernetesReadsEveryDocumentOfAPortableFile(t *testing.T) {
	two := "\ufeff" + header + "---\n" + header
	wide, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune(two)))
	count := func(data []byte) (objects int) {
		for decoder := utilyaml.NewYAMLToJSONDecoder(bytes.NewReader(data)); decoder.Decode(new(map[string]any)) == nil; {
			objects++
		}
		return objects
	}
	for name, c := range map[string]struct {
		data []byte
		want int
	}{"UTF-16": {wide, 2}, "JSON with a mark": {[]byte("\ufeff" + `{"a": "x\/y"}`), 1}} {
		if asSaved, portable := count(c.data), count(Portable(c.data)); asSaved >= c.want || portable != c.want {
			t.Errorf("%s: of %d objects, %d are read as saved and %d when portable", name, c.want, asSaved, portable)
		}
	}
}

func TestFindings(t *testing.T) {
	laughs := []string{"a0: &a0 []"}
	for i := range 30 {
		laughs = append(laughs, fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]", i+1, i))
	}
	nest := func(inner string) string { return strings.Repeat("[", 150) + inner + strings.Repeat("]", 150) }
	for _, test := range []struct{ name, text, want string }{
		{"tab", "a:\n\tb: SECRET\n", "f.yaml:2:1: is not valid YAML: found character that cannot start any token; indent with spaces"},
		{"open quote", "a: 'SECRET\nb: 1\n", "that starts on line 1); close the quote"},
		{"unknown anchor", "a: *SECRET\n", "f.yaml:1:4: refers to an anchor"},
		{"wrong tag", "a: !!int SECRET\n", "f.yaml:1:4: has a value that JSON cannot hold"},
		{"infinity", "a: .inf\n", "f.yaml:1:4: has a value that JSON cannot hold"},
		{"Latin-1", "a: 1\nb: SECRET\xe9 \n", "f.yaml:2: holds bytes that are not text"},
		{"Markdown fence", "```yaml\na: 1\n```\n", "remove the Markdown fence on line 1"},
		{"comment in JSON", "// note\n{\n\"a\": 1\n}", "remove the // comment on line 1"},
		{"block and flow nesting", "a: " + strings.Repeat("[", MaxDepth) + strings.Repeat("]", MaxDepth), "nests more than"},
		{"no-break space", "a:\u00a0SECRET\nb: 1\n", "replace the no-break space on line 1"},
		{"escape", `a: "SECRET\q"`, "use single quotes"},
		{"symbols after !", "a: !SECRET{\n", "is not valid YAML: a tag is malformed; put quotes"},
		{"repeated key", "a: SECRET\nb: 1\na: 2\n", "f.yaml:3:1: a: is already set on line 1"},
		{"repeated odd key", "'u:SECRET': 1\n'u:SECRET': 2\n", "(key not shown): is already set"},
		{"template", "a: {{ SECRET }}\n", "f.yaml:1:5: has a key that is not text; if this is a {{ placeholder }}"},
		{"merged text", "<<: SECRET\n", "f.yaml:1:1: merges something other than a mapping"},
		{"cycle", "a: &a [*a]\n", "f.yaml:1:8: has an alias inside the value"},
		{"expansion", strings.Join(laughs, "\n"), "has aliases that expand past the limit of 16 MiB"},
		{"depth", nest(nest("")), "nests more than 200 levels deep"},
		{"depth by alias", "a: &a " + nest("") + "\nb: " + nest("*a"), "f.yaml:2:154: nests more than 200 levels deep"},
		{"size", strings.Repeat("#", MaxSize+1), "f.yaml: is larger than the limit of 16 MiB"},
		{"separators", "a: [" + strings.Repeat("1,", MaxSeparators+1) + "]", "f.yaml: has more than the limit of 2 million lines and commas"},
		{"not an object", "SECRET\n", "f.yaml:1:1: is text, not a Kubernetes object"},
		{"no kind", "apiVersion: v1\nKind: A\nmetadata: {name: a}\n", "f.yaml:1:1: kind: is missing"},
		{"no name", "apiVersion: v1\nkind: A\nmetadata: {}\n", "f.yaml:3:1: metadata.name: is missing"},
		{"boolean name", "apiVersion: v1\nkind: A\nmetadata: {name: no}\n", "f.yaml:3:12: metadata.name: is a boolean, not text; put it in quotes"},
	} {
		objects, findings := Parse("f.yaml", []byte(test.text))
		if got := findings.Error(); len(objects) > 0 || len(findings) != 1 || !strings.Contains(got, test.want) || strings.Contains(got, "SECRET") {
			t.Errorf("%s: got %d objects and %q, want %q", test.name, len(objects), got, test.want)
		}
	}
}

func TestParseNodesKeepsComments(t *testing.T) {
	documents, _ := ParseNodes("f.yaml", []byte("a: 1 # why\n---\n# what\nb: 2\n"))
	if first, second := Fields(documents[0])[0], Fields(documents[1])[0]; first.Value.LineComment != "# why" || second.Key.HeadComment != "# what" {
		t.Errorf("got %q and %q", first.Value.LineComment, second.Key.HeadComment)
	}
}

// sameAsKubernetes compares our reading of a document with sigs.k8s.io/yaml's.
func sameAsKubernetes(t rapid.TB, text string) {
	want, err := kyaml.YAMLToJSON([]byte(text))
	documents, findings := ParseNodes("f.yaml", []byte(text))
	if (err != nil) != (len(findings) > 0) {
		t.Fatalf("%s\nKubernetes says %v, and we say %v", text, err, findings)
	}
	if err != nil {
		return
	}
	if diff := cmp.Diff(string(want), string(encode(Value(documents[0])))); diff != "" {
		t.Fatalf("%s\n-Kubernetes +ours:\n%s", text, diff)
	}
}

var scalars = rapid.OneOf(
	rapid.SampledFrom(strings.Fields(`y Y yes YES yEs n no No on Off true TRUE tRue ~ null Null 0644 0o644 0888 0x1F 0b11 -0b11 1_000
		-0 -0.0 +1 1e3 1.0 .5 1. 1:30 2001-12-14 2001-12-14T21:59:43Z 9223372036854775808 99999999999999999999 .inf .nan = <<`)),
	rapid.StringMatching(`[-+]?[0-9.][0-9_.exob]{0,5}`),
	rapid.StringMatching(`[a-zA-Z][a-z0-9<&é]{0,4}`),
)

func TestScalarsMeanWhatTheyDoToKubernetes(t *testing.T) {
	forms := rapid.SampledFrom([]string{"%s", "%s", "%s", "'%s'", `"%s"`, "|\n  %s", "!!str %s", "!!bool %s", "!custom %s"})
	testutil.Property(t, 5000, func(t *rapid.T) {
		sameAsKubernetes(t, "a: "+fmt.Sprintf(forms.Draw(t, "form"), scalars.Draw(t, "scalar"))+"\n")
	})
}

func TestCollectionsMeanWhatTheyDoToKubernetes(t *testing.T) {
	keys := rapid.SliceOfNDistinct(rapid.SampledFrom([]string{"a", "b", "on", "0x10", "1.5", "'no'", "<<"}), 0, 4, rapid.ID)
	var value func(t *rapid.T, depth int) string
	value = func(t *rapid.T, depth int) string {
		switch rapid.IntRange(0, min(depth, 3)).Draw(t, "shape") {
		case 0:
			return rapid.SampledFrom([]string{"1", "yes", "text", "*one ", "*two ", "!!binary aGk="}).Draw(t, "leaf")
		case 1:
			return "[" + value(t, depth-1) + ", " + value(t, depth-1) + "]"
		}
		var entries []string
		for _, key := range keys.Draw(t, "keys") {
			if key == "<<" {
				entries = append(entries, "<<: "+rapid.SampledFrom([]string{"*one ", "[*one , *two ]", "{a: inline}"}).Draw(t, "merge"))
			} else {
				entries = append(entries, key+": "+value(t, depth-1))
			}
		}
		return "{" + strings.Join(entries, ", ") + "}"
	}
	testutil.Property(t, 1000, func(t *rapid.T) {
		sameAsKubernetes(t, "one: &one {a: 1, c: 1}\ntwo: &two {b: 2, c: 2}\nvalue: "+value(t, 4)+"\n")
	})
}

func TestPublicManifestsMeanWhatTheyDoToKubernetes(t *testing.T) {
	paths, _ := filepath.Glob(testutil.Reference(t, "public", "manifests", "*.y*ml"))
	compared := 0
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if documents, _ := ParseNodes(path, data); len(documents) > 0 {
			sameAsKubernetes(t, string(data))
			compared++
		}
	}
	if compared <= len(paths)/2 {
		t.Errorf("only %d of %d files could be read", compared, len(paths))
	}
}

func TestAnyJSONReadsAsItself(t *testing.T) {
	testutil.Property(t, 500, func(t *rapid.T) {
		text := rapid.StringMatching(`[\x00-\x7e\x{a0}-\x{2fff}😀]{0,20}`).Draw(t, "text")
		want, _ := json.Marshal(map[string]any{text: []any{text, rapid.Int64().Draw(t, "number")}})
		documents, findings := ParseNodes("f.json", want)
		if len(findings) > 0 || string(encode(Value(documents[0]))) != string(want) {
			t.Fatalf("%s was misread: %v", want, findings)
		}
	})
}

func TestEscapesThatOnlyJSONHas(t *testing.T) {
	const text = `{"\uD83D\uDE00": "\"\ud83d\ude00\\ud83d\\ude00\u00e9\/", "next": 1}`
	documents, findings := ParseNodes("f.json", []byte(text))
	if len(findings) > 0 {
		t.Fatal(findings)
	}
	fields := Fields(documents[0])
	if fields[0].Name != "😀" || fields[0].Value.Value != `"😀\ud83d\ude00é/` {
		t.Errorf("got %q: %q", fields[0].Name, fields[0].Value.Value)
	}
	if got, want := fields[1].Key.Column, strings.Index(text, `"next"`)+1; got != want {
		t.Errorf("the next key is in column %d, want %d", got, want)
	}
	sameAsKubernetes(t, string(Portable([]byte(text))))
	sameAsKubernetes(t, `a: '"\ud83d\ude00"'`)
}

func BenchmarkParse(b *testing.B) {
	for _, scale := range []int{1, 10} {
		for name, text := range map[string]string{
			"objects": strings.Repeat("---\n"+header+"data: {a: b, mode: 0644} # comment\n", 1000*scale),
			"scalar":  header + "source: data:;base64," + strings.Repeat("QUJD", 250_000*scale) + "\n",
			"list":    header + "files:\n" + strings.Repeat("# comment\n- {path: /etc/a, mode: 0644}\n", 5000*scale),
			"line":    header + "files: [" + strings.Repeat(`{"path": "/etc/a"},`, 5000*scale) + "]",
		} {
			b.Run(fmt.Sprintf("%s/x%d", name, scale), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					if _, findings := Parse("f.yaml", []byte(text)); len(findings) > 0 {
						b.Fatal(findings)
					}
				}
			})
		}
	}
}

func TestItemsOfATypedListNeedNoKind(t *testing.T) {
	objects, findings := Parse("list.yaml", []byte("{apiVersion: v1, kind: ConfigMapList, items: [{metadata: {name: a}}]}"))
	if len(findings) > 0 || objects.Find("", "ConfigMap", "a") == nil {
		t.Errorf("got %v and the findings %v", objects, findings)
	}
	if _, findings := Parse("list.yaml", []byte("{apiVersion: v1, kind: List, items: [{metadata: {name: a}}]}")); findings.Err() == nil {
		t.Error("an item of a plain List passed without a kind")
	}
}

func TestBracesAtTheStartAreReadAsTheLibraryWould(t *testing.T) {
	for _, text := range []string{`{"a": [1, {"b": null}]}`, "{\"a\": {\"b\":\n1},\n\t\"c\": 2\n}\n", "{a: 1} # note\n---\n{b: 2}", "{a: 1}: 2", `{"a": 1`} {
		got, gotErr := load([]byte(text))
		want, wantErr := loadAll(strings.NewReader(text))
		if !reflect.DeepEqual(got, want) || !reflect.DeepEqual(gotErr, wantErr) {
			t.Errorf("%q is read otherwise, with the error %v for %v", text, gotErr, wantErr)
		}
	}
}
