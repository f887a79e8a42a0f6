package schema_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// replacements are tried in place of every value.
var replacements = []any{
	nil, true, 0, -1, 70000, 1 << 40, 1.5, "", "7", "text", "No Such/Value!", strings.Repeat("a", 300), "10.0.0.0/31",
	[]any{},
	[]any{"a"},
	map[string]any{},
	map[string]any{"nonesuch": "a"},
}

// mutations returns copies of a value that differ from it in one place, each with a description.
func mutations(value any) []mutation {
	var all []mutation
	switch value := value.(type) {
	case map[string]any:
		all = mutateMapping(value)
	case []any:
		all = mutateList(value)
	case string:
		all = []mutation{{" in upper case", strings.ToUpper(value)}}
	}
	for _, replacement := range replacements {
		all = append(all, mutation{fmt.Sprintf(" = %.20v (%[1]T)", replacement), replacement})
	}
	return all
}

type mutation struct {
	what  string
	value any
}

func mutateMapping(original map[string]any) []mutation {
	var all []mutation
	for _, key := range slices.Sorted(maps.Keys(original)) {
		removed := maps.Clone(original)
		delete(removed, key)
		with := func(key string, value any) map[string]any {
			changed := maps.Clone(removed)
			changed[key] = value
			return changed
		}
		all = append(all,
			mutation{"." + key + " removed", removed},
			mutation{"." + key + " misspelt", with(key+"x", original[key])},
			mutation{"." + key + " in upper case", with(strings.ToUpper(key), original[key])})
		for _, m := range mutations(original[key]) {
			all = append(all, mutation{"." + key + m.what, with(key, m.value)})
		}
	}
	return all
}

func mutateList(original []any) []mutation {
	all := []mutation{{" with a repeat", append(slices.Clone(original), original[0])}}
	for i, item := range original {
		for _, m := range mutations(item) {
			all = append(all, mutation{fmt.Sprintf("[%d]%s", i, m.what), slices.Replace(slices.Clone(original), i, i+1, m.value)})
		}
	}
	return all
}
