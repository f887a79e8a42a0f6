package merge

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"testing"

	"go.yaml.in/yaml/v4"
	"pgregory.net/rapid"

	"slipway/internal/document"
	"slipway/internal/testutil"
)

var (
	someKeys    = []string{"a", "b", "c"}
	someScalars = []any{1, 2, true, nil, "", "yes", "1", "two\nlines\n", "# not a comment"}
)

func drawValue(t *rapid.T, depth int) any {
	switch rapid.IntRange(0, min(depth, 1)*3).Draw(t, "shape") {
	case 1:
		return drawMapping(t, depth-1)
	case 2:
		items := []any{}
		for _, name := range rapid.SliceOfDistinct(rapid.SampledFrom(someKeys), rapid.ID).Draw(t, "names") {
			items = append(items, map[string]any{"name": name, "value": drawValue(t, depth-1)})
		}
		return items
	case 3:
		return rapid.SliceOfN(rapid.SampledFrom(someScalars), 0, 2).Draw(t, "list")
	default:
		return rapid.SampledFrom(someScalars).Draw(t, "scalar")
	}
}

func drawMapping(t *rapid.T, depth int) map[string]any {
	mapping := map[string]any{}
	for _, key := range someKeys {
		if rapid.Bool().Draw(t, "has") {
			mapping[key] = drawValue(t, depth)
		}
	}
	return mapping
}

// drawVariant changes some parts of a mapping, and keeps the others.
func drawVariant(t *rapid.T, original map[string]any) map[string]any {
	variant := maps.Clone(original)
	for _, key := range someKeys {
		inner, isMapping := variant[key].(map[string]any)
		switch change := rapid.IntRange(0, 4).Draw(t, "change"); {
		case change == 1:
			delete(variant, key)
		case change == 2:
			variant[key] = drawValue(t, 2)
		case isMapping:
			variant[key] = drawVariant(t, inner)
		}
	}
	return variant
}

func toNode(t *rapid.T, value any) *yaml.Node {
	data, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return parse(t, string(data))
}

func TestMergeProperties(t *testing.T) {
	testutil.Property(t, 2000, func(t *rapid.T) {
		original := drawMapping(t, 3)
		base, mine, generated := toNode(t, original), toNode(t, drawVariant(t, original)), toNode(t, drawVariant(t, original))
		checkLaws(t, base, mine, generated)

		merged, conflicts := Merge(base, mine, generated, Refuse)
		if len(conflicts) > 0 {
			return
		}
		// Whatever either side changed is still changed, and nothing else is.
		for _, key := range someKeys {
			b, m, g, got := At(base, key), At(mine, key), At(generated, key), At(merged, key)
			if Equal(b, m) && !Equal(got, g) || Equal(b, g) && !Equal(got, m) {
				t.Fatalf("%s became %s", key, canonical(merged))
			}
		}
	})
}

// checkLaws checks what holds for any three documents.
func checkLaws(t failer, base, mine, generated *yaml.Node) {
	t.Helper()
	before := []string{canonical(base), canonical(mine), canonical(generated)}
	clean := func(law string, base, mine, generated, want *yaml.Node) {
		if got, conflicts := Merge(base, mine, generated, Refuse); !Equal(got, want) || len(conflicts) > 0 {
			t.Fatalf("%s: got %s with %v, want %s", law, canonical(got), conflicts, canonical(want))
		}
	}
	clean("without edits the result is what was generated", base, base, generated, generated)
	clean("without generated changes the result is mine", base, mine, base, mine)
	clean("agreement is no conflict", base, mine, mine, mine)

	merged, conflicts := Merge(base, mine, generated, Refuse)
	keptMine, _ := Merge(base, mine, generated, Mine)
	keptGenerated, _ := Merge(base, mine, generated, Generated)
	if !Equal(merged, keptMine) || Equal(keptMine, keptGenerated) != (len(conflicts) == 0) {
		t.Fatalf("mine gives %s and generated %s, with the conflicts %v", canonical(keptMine), canonical(keptGenerated), conflicts)
	}
	if _, mirrored := Merge(base, generated, mine, Refuse); len(mirrored) != len(conflicts) {
		t.Fatalf("the conflicts are %v one way and %v the other", conflicts, mirrored)
	}
	if (len(Diff(base, mine)) == 0) != Equal(base, mine) {
		t.Fatalf("Diff and Equal disagree: %v", Diff(base, mine))
	}
	if !slices.Equal(before, []string{canonical(base), canonical(mine), canonical(generated)}) {
		t.Fatalf("an argument was changed")
	}
}

func FuzzMerge(f *testing.F) {
	f.Add("a: 1\nb: [x]\n", "# c\nb: [x, y] # d\na: 1\n", "a: |\n  text\nb: [x]\n")
	f.Add("l:\n- name: a\n  v: 1\n", "l: &l\n- name: a # c\n  v: 1\nm: *l\n", "l:\n- name: b\n- name: a\n  v: {k: 'yes'}\n")
	f.Add(`{"a":{"b":1}}`, "{\n\t\"a\": {\"b\": 1, \"c\": 0644}\n}", "a:\n  <<: {d: ~}\n  b: >\n    folded\n")
	f.Fuzz(func(t *testing.T, base, mine, generated string) {
		var trees []*yaml.Node
		for _, text := range []string{base, mine, generated} {
			documents, _ := document.ParseNodes("test.yaml", []byte(text))
			if len(documents) != 1 || document.Resolve(documents[0]).Kind != yaml.MappingNode {
				t.Skip()
			}
			trees = append(trees, documents[0])
		}
		checkLaws(t, trees[0], trees[1], trees[2])

		merged, _ := Merge(trees[0], trees[1], trees[2], Generated)
		text, _ := mergeText(t, "test.yaml", base, mine, generated, Generated)
		if !reflect.DeepEqual(document.Value(parse(t, text)), document.Value(merged)) {
			t.Fatalf("%s was written as %q", canonical(merged), text)
		}
		if text, _ := mergeText(t, "test.ign", base, mine, generated, Generated); !json.Valid([]byte(text)) {
			t.Fatalf("%q is not JSON", text)
		}
	})
}
