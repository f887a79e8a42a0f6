package bootkube

import (
	"encoding/json"
	"os"
	"path/filepath"

	"slipway/internal/diag"
	"slipway/internal/document"
	"slipway/internal/platform/local/seed"
)

// inputs are what bootstrap.ign put on the node.
type inputs struct {
	seed.Seed
	documents document.Set
}

func readInputs() (inputs, error) {
	var in inputs
	data, err := os.ReadFile(seed.File)
	if err != nil {
		return in, err
	}
	if err := json.Unmarshal(data, &in.Seed); err != nil {
		return in, err
	}
	var findings diag.List
	for _, directory := range []string{"manifests", "openshift"} {
		entries, err := os.ReadDir(filepath.Join(seed.Dir, directory))
		if err != nil {
			return in, err
		}
		for _, entry := range entries {
			// Findings name the file as the user knows it.
			name := filepath.Join(directory, entry.Name())
			data, err := os.ReadFile(filepath.Join(seed.Dir, name))
			if err != nil {
				return in, err
			}
			objects, more := document.Parse(name, data)
			in.documents, findings = append(in.documents, objects...), append(findings, more...)
		}
	}
	return in, findings.Err()
}
