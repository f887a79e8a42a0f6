package assets

import (
	"context"

	"slipway/internal/diag"
	"slipway/internal/manifests"
	"slipway/internal/platform"
	"slipway/internal/workdir"
)

type effectiveManifests struct {
	*workdir.Manifests
	settings *manifests.Settings
	derived  manifests.Derived
	changes  []string
}

// manifests merges with the derived values of the last run, to learn what the
// user has changed, and again if new values follow from that. No derived value
// depends on another, so twice is enough.
func (in Input) manifests(_ context.Context, cluster platform.Cluster, kubeadmin login, pointers pointers) (effectiveManifests, error) {
	source := manifests.Input{
		Config: in.Config, InfraID: cluster.InfraID, ClusterID: cluster.ClusterID, Release: in.Release, Installer: in.Installer,
		PKI: cluster.PKI, KubeadminHash: kubeadmin.Hash, Pointers: pointers.byPool, Derived: in.Stored.Derived,
	}
	if cloud, ok := in.Platform.(platform.Cloud); ok {
		var err error
		if source.Cloud, err = cloud.Manifests(cluster); err != nil {
			return effectiveManifests{}, err
		}
	}
	first, err := in.mergeManifests(source)
	if err != nil {
		return first, err
	}
	if source.Derived = first.settings.Derive(first.derived); source.Derived.Equal(first.derived) {
		return first, nil
	}
	second, err := in.mergeManifests(source)
	if err == nil {
		second.changes = second.settings.Changes(first.settings)
	}
	return second, err
}

func (in Input) mergeManifests(source manifests.Input) (effectiveManifests, error) {
	effective := effectiveManifests{derived: source.Derived}
	generated, err := manifests.Generate(source)
	if err != nil {
		return effective, err
	}
	files := make([]workdir.File, len(generated))
	for i, manifest := range generated {
		files[i] = workdir.File{Path: manifest.Path, Secret: manifest.Secret, Required: manifest.Required}
		if files[i].Data, err = manifest.YAML(); err != nil {
			return effective, err
		}
	}
	if effective.Manifests, err = in.Plan.MergeManifests(files); err != nil {
		return effective, err
	}
	effective.settings, err = manifests.ReadSettings(in.Config, effective.Objects())
	return effective, err
}

// checkedCluster is a cluster whose documents have no errors.
type checkedCluster struct {
	platform.Cluster
	warnings diag.List
}

func (in Input) check(_ context.Context, cluster platform.Cluster, effective effectiveManifests) (checkedCluster, error) {
	cluster.Documents = effective.Objects()
	findings := append(effective.settings.Check(cluster.InfraID), in.Platform.Check(cluster)...)
	// The plan reports copies of a generated object itself.
	if in.Plan.Findings().Err() == nil {
		findings = append(findings, cluster.Documents.Duplicates()...)
	}
	findings = in.Review(effective.Files, findings)
	err := findings.Err()
	if cloud, ok := in.Platform.(platform.Cloud); ok && err == nil {
		cluster.Metadata, err = cloud.Metadata(cluster)
	}
	return checkedCluster{cluster, findings.Only(diag.Warning)}, err
}
