package assets

import (
	"context"
	"encoding/json"

	configv1 "github.com/openshift/api/config/v1"

	"slipway/internal/installconfig"
	"slipway/internal/manifests"
	"slipway/internal/platform"
	"slipway/internal/workdir"
)

// MetadataPath is the file in which scripts look up a cluster's identity.
const MetadataPath = "metadata.json"

// Metadata is the content of that file.
type Metadata struct {
	ClusterName string `json:"clusterName"`
	ClusterID   string `json:"clusterID"`
	InfraID     string `json:"infraID"`
	// At most one platform has a section.
	Local json.RawMessage `json:"local,omitempty"`
	AWS   json.RawMessage `json:"aws,omitempty"`
	Azure json.RawMessage `json:"azure,omitempty"`

	Architecture     platform.Architecture        `json:"architecture,omitempty"`
	FeatureSet       configv1.FeatureSet          `json:"featureSet"`
	CustomFeatureSet *configv1.CustomFeatureGates `json:"customFeatureSet"`
}

func (m *Metadata) sections() map[installconfig.PlatformName]*json.RawMessage {
	return map[installconfig.PlatformName]*json.RawMessage{
		installconfig.PlatformLocal: &m.Local, installconfig.PlatformAWS: &m.AWS, installconfig.PlatformAzure: &m.Azure,
	}
}

// Section returns the platform that has one, and what it holds.
func (m *Metadata) Section() (installconfig.PlatformName, json.RawMessage) {
	for name, section := range m.sections() {
		if *section != nil {
			return name, *section
		}
	}
	return installconfig.PlatformNone, nil
}

func (in Input) metadata(_ context.Context, cluster checkedCluster) (workdir.Effective, error) {
	gates, err := manifests.EffectiveFeatureGates(cluster.Documents)
	if err != nil {
		return workdir.Effective{}, err
	}
	content := Metadata{
		ClusterName: in.Config.Metadata.Name, ClusterID: cluster.ClusterID, InfraID: cluster.InfraID,
		FeatureSet: gates.FeatureSet, CustomFeatureSet: gates.CustomNoUpgrade,
	}
	if in.Config.Platform.Local != nil {
		content.Local = json.RawMessage("{}")
	}
	if cloud, ok := in.Platform.(platform.Cloud); ok {
		*content.sections()[in.Config.Platform.Name()], content.Architecture = cluster.Metadata, cloud.Architecture()
	}
	data, err := json.Marshal(content)
	if err != nil {
		return workdir.Effective{}, err
	}
	return in.merge(workdir.File{Path: MetadataPath, Data: data})
}
