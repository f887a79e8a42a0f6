package merge

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v4"

	"slipway/internal/document"
)

type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func parse(t failer, text string) *yaml.Node {
	t.Helper()
	documents, findings := document.ParseNodes("test.yaml", []byte(text))
	if len(documents) != 1 {
		t.Fatalf("%q has %d documents: %v", text, len(documents), findings)
	}
	return documents[0]
}

// mergeText merges three files, and words the conflicts.
func mergeText(t failer, file, base, mine, generated string, resolution Resolution) (merged string, conflicts []string) {
	t.Helper()
	myTree := parse(t, mine)
	tree, found := Merge(parse(t, base), myTree, parse(t, generated), resolution)
	for _, c := range found {
		conflicts = append(conflicts, fmt.Sprintf("%d %s: %s | %s | %s", c.At.Line, c.Field, c.Base, c.Mine, c.Generated))
	}
	data, err := Rewrite(file, []byte(mine), Replacements{myTree: tree})
	if err != nil {
		t.Fatalf("%v", err)
	}
	return string(data), conflicts
}

func TestMerge(t *testing.T) {
	tests := []struct {
		name, base, mine, generated string
		resolution                  Resolution
		want                        string
		conflicts                   []string
	}{
		{
			name: "different fields, with comments and order",
			base: "a: 1\nb: 1\n", mine: "# top\n\n# why\nb: 2 # mine\na: 1 # ours\n", generated: "a: 3\nb: 1\n",
			want: "# top\n\n# why\nb: 2 # mine\na: 3 # ours\n",
		},
		{
			name: "a new field follows its generated neighbour",
			base: "a: 1\nc: 1\n", mine: "a: 1\nc: 1\nz: 1\n", generated: "a: 1\nb: 1\nc: 1\n",
			want: "a: 1\nb: 1\nc: 1\nz: 1\n",
		},
		{
			name: "removals on both sides",
			base: "a: 1\nb: 1\nc: 1\n", mine: "b: 1\nc: 1\n", generated: "a: 1\nc: 1\n",
			want: "c: 1\n",
		},
		{
			name: "the comment of a removed field moves to the end",
			base: "a: 1\nb: 1\n", mine: "a: 1 # ask Kim\nb: 1\n", generated: "b: 1\n",
			want: "b: 1\n# ask Kim\n",
		},
		{
			name: "both add the same mapping",
			base: "a: 1\n", mine: "a: 1\nlabels:\n  mine: x\n", generated: "a: 1\nlabels:\n  ours: x\n",
			want: "a: 1\nlabels:\n  ours: x\n  mine: x\n",
		},
		{
			name: "an empty mapping fills in block style",
			base: "a: 1\nspec: {}\n", mine: "a: 2\nspec: {}\n", generated: "a: 1\nspec:\n  b: 1\n",
			want: "a: 2\nspec:\n  b: 1\n",
		},
		{
			name: "another spelling is not an edit",
			base: "mode: 420\nup: true\ntext: a\n", mine: "mode: 0644\r\nup: yes\r\ntext: 'a'\r\n", generated: "mode: 384\nup: false\ntext: b\n",
			want: "mode: 384\nup: false\ntext: b\n",
		},
		{
			name:      "lists merge by name",
			base:      "l:\n- {name: a, v: 1}\n- {name: b, v: 1}\n- {name: c}\n",
			mine:      "l:\n- {name: mine}\n- {name: b, v: 2}\n- {name: a, v: 1}\n- {name: c}\n",
			generated: "l:\n- {name: a, v: 3}\n- {name: new}\n- {name: b, v: 1}\n",
			want:      "l:\n- {name: mine}\n- {name: b, v: 2}\n- {name: a, v: 3}\n- {name: new}\n",
		},
		{
			name: "a list that only we reordered takes our order",
			base: "l:\n- name: a\n- name: b\n", mine: "l:\n- name: a\n  v: 1\n- name: b\n", generated: "l:\n- name: b\n- name: a\n",
			want: "l:\n- name: b\n- name: a\n  v: 1\n",
		},
		{
			name: "a list without keys keeps its items' comments",
			base: "l:\n- a\n", mine: "l:\n- a # first\n", generated: "l:\n- b\n- a\n",
			want: "l:\n- b\n- a # first\n",
		},
		{
			name: "a list without keys is one value",
			base: "l: [a]\n", mine: "l: [a, b]\n", generated: "l: [a, c]\n",
			want: "l: [a, b]\n", conflicts: []string{`1 l: ["a"] | ["a", "b"] | ["a", "c"]`},
		},
		{
			name: "a change to an anchored value does not reach its aliases",
			base: "a:\n  v: 1\n", mine: "a: &x\n  v: 1\nb: *x\nc:\n  <<: *x\n", generated: "a:\n  v: 2\n",
			want: "a:\n  v: 2\nb:\n  v: 1\nc:\n  v: 1\n",
		},
		{
			name: "every conflict is reported",
			base: "a: 1\ns:\n  b: 1\n  c: 1\n", mine: "a: 2\ns:\n  c: 2\n", generated: "a: 3\ns:\n  b: 3\n",
			want:      "a: 2\ns:\n  c: 2\n",
			conflicts: []string{"1 a: 1 | 2 | 3", "2 s.b: 1 |  | 3", "3 s.c: 1 | 2 | "},
		},
		{
			name: "mine settles only the conflict", resolution: Mine,
			base: "a: 1\nb: 1\n", mine: "a: 2\nb: 1\n", generated: "a: 3\nb: 3\n",
			want: "a: 2\nb: 3\n",
		},
		{
			name: "generated settles only the conflict", resolution: Generated,
			base: "a: 1\nb: 1\n", mine: "a: 2\nb: 2\n", generated: "a: 3\nb: 1\n",
			want: "a: 3\nb: 2\n",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got, conflicts := mergeText(t, "test.yaml", test.base, test.mine, test.generated, test.resolution)
			if diff := cmp.Diff(test.want, got) + cmp.Diff(test.conflicts, conflicts); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestIgnitionMergesByPathAndUnitAndStaysJSON(t *testing.T) {
	const (
		base      = `{"systemd":{"units":[{"name":"a.service","enabled":true}]},"storage":{"files":[{"path":"/a","mode":420}]}}`
		mine      = `{"systemd":{"units":[{"name":"a.service","enabled":false}]},"storage":{"files":[{"path":"/mine<é>"},{"path":"/a","mode":420}]}}`
		generated = `{"systemd":{"units":[{"name":"b.service"},{"name":"a.service","enabled":true}]},"storage":{"files":[{"path":"/a","mode":384}]}}`
		want      = `{"systemd":{"units":[{"name":"b.service"},{"name":"a.service","enabled":false}]},"storage":{"files":[{"path":"/mine<é>"},{"path":"/a","mode":384}]}}`
	)
	if got, conflicts := mergeText(t, "x.ign", base, mine, generated, Refuse); got != want || conflicts != nil {
		t.Errorf("got %s\nconflicts: %v", got, conflicts)
	}
	got, _ := mergeText(t, "x.ign", base, strings.ReplaceAll(mine, "{", "{\r\n\t"), generated, Refuse)
	if !json.Valid([]byte(got)) || !Equal(parse(t, got), parse(t, want)) || !strings.Contains(got, "\n  ") {
		t.Errorf("an indented file became:\n%s", got)
	}
}

func TestRewriteLeavesOtherDocuments(t *testing.T) {
	data := []byte("# first\na: 1\n---\nb: 1 # gone\n---\nitems:\n- c: 1\n- d: 1\n")
	documents, _ := document.ParseNodes("test.yaml", data)
	items := At(documents[2], "items").Content
	got, err := Rewrite("test.yaml", data, Replacements{documents[1]: nil, items[0]: nil, items[1]: parse(t, "d: 2")})
	if want := "# first\na: 1\n---\nitems:\n- d: 2\n# gone\n"; string(got) != want || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestDiff(t *testing.T) {
	older := parse(t, "a: 1\ngone: x\nl: [{name: p, v: 1}, {name: q}]\ntext: \"one\\ntwo\\nthree\\n\"\n")
	newer := parse(t, "a: '1'\nl: [{name: q}, {name: p, v: 2}]\ntext: \"one\\n2\\nthree\\n\"\nadded: {b: [true, null]}\n")
	var got []string
	for _, change := range Diff(older, newer) {
		got = append(got, change.String())
	}
	want := []string{
		`a: 1 -> "1"`,
		`gone: "x" -> (absent)`,
		`l: in the order p, q -> in the order q, p`,
		`l[name=p].v: 1 -> 2`,
		`text: "...two\n..." -> "...2\n..."`,
		`added: (absent) -> {b: [true, null]}`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestCommented(t *testing.T) {
	const base = "# ours\na: 1\n"
	for mine, want := range map[string]bool{
		"# ours\r\na: 1\r\n":      false,
		"a: '# text'\n":           false,
		"# ours\na: 1 # mine\n":   true,
		"# mine\n---\na: 1\n":     true,
		"a: 1\n---\n# mine\n":     true,
		"# ours\na: 1\n# ours\n":  true,
		"# ours\na: 1\n\n# end\n": true,
	} {
		if got := Commented([]byte(base), []byte(mine)); got != want {
			t.Errorf("%q: got %v", mine, got)
		}
	}
}

// Comments stay on nodes whose shape changes, which is where YAML emitters go wrong.
func TestCommentsSurviveAChangeOfShape(t *testing.T) {
	shapes := []string{
		"v: 1 #c\n", "v: #c\n", "v: {} #c\n", "v: [] #c\n", "v: #c\n  a: 1\n", "v: #c\n- a\n", "v: | #c\n  a\n  b\n",
		"v: |+\n  a\n\n#c\n", "v: >\n  a\n   b\n#c\n", "v: {a: 1, #c\n  b: }\n", "v:\n#c\n- name: a #c\n", "v: [{name: b}, #c\n  ]\n",
		"v:\n  a: | #c\n    text\n", "v:\n  a: #c\n    b: 1\n",
	}
	for _, mine := range shapes {
		for _, other := range shapes {
			base, generated := strings.ReplaceAll(mine, "#c", "#base"), strings.ReplaceAll(other, "#c\n", "\n")
			got, _ := mergeText(t, "test.yaml", base, mine, generated, Refuse)
			if !Equal(parse(t, got), parse(t, generated)) || Commented([]byte(got), []byte(mine)) {
				t.Errorf("%q with %q became %q", mine, generated, got)
			}
		}
	}
}
