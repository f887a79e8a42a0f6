package machineconfig

import (
	"bytes"
	"encoding/json"
	"iter"

	"github.com/coreos/ignition/v2/config/v3_5/types"

	"slipway/internal/document"
)

// compact returns a config as a JSON tree, without the empty objects that its Go types leave.
func compact(config types.Config) map[string]any {
	tree, _ := parseTree(marshal(config))
	return tree
}

// parseTree reads a JSON object, and drops the fields that are null or hold an empty object or list.
func parseTree(data []byte) (tree map[string]any, err error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	err = decoder.Decode(&tree)
	document.DropEmpty(tree)
	return tree, err
}

// marshal writes plain data, which cannot fail.
func marshal(value any) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return data
}

// mapping returns the mapping under a key, or nil.
func mapping(tree map[string]any, key string) map[string]any {
	inner, _ := tree[key].(map[string]any)
	return inner
}

// items yields the mappings in a list of a config's section, each with its path.
func items(tree map[string]any, section, list string) iter.Seq2[string, map[string]any] {
	return func(yield func(string, map[string]any) bool) {
		all, _ := mapping(tree, section)[list].([]any)
		for i, item := range all {
			if item, ok := item.(map[string]any); ok && !yield(document.Index(configField+"."+section+"."+list, i), item) {
				return
			}
		}
	}
}
