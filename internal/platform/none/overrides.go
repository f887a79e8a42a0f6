package none

import (
	"bytes"
	"encoding/json"
	"errors"
	"path"
	"slices"
	"strings"

	ignition "github.com/coreos/ignition/v2/config/v3_2/types"
	configv1 "github.com/openshift/api/config/v1"
	"go.yaml.in/yaml/v2"

	"slipway/internal/bootstrap"
	"slipway/internal/document"
)

// overrideFiles keeps the cluster-version operator from replacing our objects
// with the release's defaults while the cluster bootstraps. It returns the
// ClusterVersion's file with an override for each, and the patch that takes them away again.
func overrideFiles(documents document.Set) ([]ignition.File, error) {
	source := documents.Find(configv1.GroupName, "ClusterVersion", "version")
	if source == nil {
		return nil, errors.New("no manifest defines the ClusterVersion named version, and no cluster can boot without it")
	}
	var version configv1.ClusterVersion
	if err := source.Decode(&version).Err(); err != nil {
		return nil, err
	}
	patch, err := json.Marshal(map[string]any{"spec": map[string]any{"overrides": version.Spec.Overrides}})
	if err != nil {
		return nil, err
	}
	text, err := withOverrides(documents, source, unmanaged(documents, source, version.Spec.Overrides))
	if err != nil {
		return nil, err
	}
	return []ignition.File{
		bootstrap.File(bootstrap.AssetDir+source.Position.File, 0o644, text),
		bootstrap.File(bootstrap.AssetDir+"original_cvo_overrides.patch", 0o644, patch),
	}, nil
}

// unmanaged adds to the user's overrides one for each object that they do not mention.
func unmanaged(documents document.Set, version *document.Object, own []configv1.ComponentOverride) []configv1.ComponentOverride {
	mentioned := map[document.Key]bool{version.Key: true}
	for _, o := range own {
		mentioned[document.Key{Group: o.Group, Kind: o.Kind, Namespace: o.Namespace, Name: o.Name}] = true
	}
	overrides := slices.Clone(own)
	for _, o := range documents {
		if !mentioned[o.Key] && !describesMachines(o.Position.File) {
			overrides = append(overrides, configv1.ComponentOverride{Group: o.Group, Kind: o.Kind, Namespace: o.Namespace, Name: o.Name, Unmanaged: true})
		}
	}
	return overrides
}

func describesMachines(file string) bool {
	name := path.Base(file)
	return strings.HasPrefix(file, "cluster-api/") || strings.HasPrefix(name, "99_openshift-cluster-api_") || strings.HasPrefix(name, "99_openshift-machineconfig_")
}

// withOverrides rewrites the ClusterVersion's file, keeping fields newer than our types and any other objects in it.
func withOverrides(documents document.Set, version *document.Object, overrides []configv1.ComponentOverride) ([]byte, error) {
	var texts [][]byte
	for _, object := range documents {
		if object.Position.File != version.Position.File {
			continue
		}
		fields, _ := document.Value(object.Node).(map[string]any)
		if spec, ok := fields["spec"].(map[string]any); ok && object == version {
			spec["overrides"] = overrides
		}
		// This is the writer behind Kubernetes' own, without its detour through JSON. It ignores
		// JSON tags, but an override's keys are just its fields' names in lower case.
		text, err := yaml.Marshal(fields)
		if err != nil {
			return nil, err
		}
		texts = append(texts, text)
	}
	return bytes.Join(texts, []byte("---\n")), nil
}
