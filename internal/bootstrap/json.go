package bootstrap

import (
	"encoding/json"

	ignition "github.com/coreos/ignition/v2/config/v3_2/types"
	"k8s.io/apimachinery/pkg/runtime"
)

// Marshal writes a config on one line, without the empty objects that its Go types would leave.
func Marshal(config ignition.Config) ([]byte, error) {
	tree, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&config)
	if err != nil {
		return nil, err
	}
	dropEmptyObjects(tree)
	return json.Marshal(tree)
}

func dropEmptyObjects(value any) {
	switch value := value.(type) {
	case map[string]any:
		for name, field := range value {
			dropEmptyObjects(field)
			if object, ok := field.(map[string]any); ok && len(object) == 0 {
				delete(value, name)
			}
		}
	case []any:
		for _, item := range value {
			dropEmptyObjects(item)
		}
	}
}
