package bootstrap

import (
	"encoding/json"

	ignition "github.com/coreos/ignition/v2/config/v3_2/types"
	"k8s.io/apimachinery/pkg/runtime"

	"slipway/internal/document"
)

// Marshal writes a config on one line, without the empty objects that its Go types would leave.
func Marshal(config ignition.Config) ([]byte, error) {
	tree, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&config)
	if err != nil {
		return nil, err
	}
	document.DropEmpty(tree)
	return json.Marshal(tree)
}
