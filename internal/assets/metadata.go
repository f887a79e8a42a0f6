package assets

import (
	"context"
	"encoding/json"

	configv1 "github.com/openshift/api/config/v1"

	"slipway/internal/manifests"
	"slipway/internal/workdir"
)

// MetadataPath is the file in which scripts look up a cluster's identity.
const MetadataPath = "metadata.json"

type metadata struct {
	ClusterName      string                       `json:"clusterName"`
	ClusterID        string                       `json:"clusterID"`
	InfraID          string                       `json:"infraID"`
	Local            *struct{}                    `json:"local,omitempty"`
	FeatureSet       configv1.FeatureSet          `json:"featureSet"`
	CustomFeatureSet *configv1.CustomFeatureGates `json:"customFeatureSet"`
}

func (in Input) metadata(_ context.Context, cluster checkedCluster) (workdir.Effective, error) {
	gates, err := manifests.EffectiveFeatureGates(cluster.Documents)
	if err != nil {
		return workdir.Effective{}, err
	}
	content := metadata{
		ClusterName: in.Config.Metadata.Name, ClusterID: cluster.ClusterID, InfraID: cluster.InfraID,
		FeatureSet: gates.FeatureSet, CustomFeatureSet: gates.CustomNoUpgrade,
	}
	if in.Config.Platform.Local != nil {
		content.Local = &struct{}{}
	}
	data, err := json.Marshal(content)
	if err != nil {
		return workdir.Effective{}, err
	}
	return in.merge(workdir.File{Path: MetadataPath, Data: data})
}
