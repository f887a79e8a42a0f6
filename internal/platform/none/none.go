// Package none is the platform for machines that the user provides, which run
// an OpenShift release. It serves both "none" and "external".
package none

import (
	"path"

	configv1 "github.com/openshift/api/config/v1"

	"slipway/internal/diag"
	"slipway/internal/document"
	"slipway/internal/manifests"
	"slipway/internal/platform"
)

// Platform implements platform.Platform.
type Platform struct{}

// ConfigServerToken is empty, since OpenShift's config server asks for none.
func (Platform) ConfigServerToken(platform.Cluster, string) (string, error) { return "", nil }

// fixedPaths gives the objects that a release's bootstrap programs look for in one file only.
var fixedPaths = map[document.Key]string{
	{Group: configv1.GroupName, Kind: "ClusterVersion", Namespace: "openshift-cluster-version", Name: "version"}: manifests.ClusterVersionPath,

	{Group: configv1.GroupName, Kind: "DNS", Name: "cluster"}:                  manifests.DNSPath,
	{Group: configv1.GroupName, Kind: "FeatureGate", Name: "cluster"}:          manifests.FeatureGatePath,
	{Group: configv1.GroupName, Kind: "Infrastructure", Name: "cluster"}:       manifests.InfrastructurePath,
	{Group: configv1.GroupName, Kind: "Network", Name: "cluster"}:              manifests.NetworkPath,
	{Group: configv1.GroupName, Kind: "Proxy", Name: "cluster"}:                manifests.ProxyPath,
	{Kind: "ConfigMap", Namespace: "kube-system", Name: "cluster-config-v1"}:   manifests.ClusterConfigPath,
	{Kind: "ConfigMap", Namespace: "openshift-config", Name: "user-ca-bundle"}: manifests.TrustBundlePath,
	{Kind: "Secret", Namespace: "openshift-config", Name: "pull-secret"}:       manifests.PullSecretPath,
}

// Check finds what in the manifests would stop the bootstrap node.
func (Platform) Check(cluster platform.Cluster) diag.List {
	return append(checkFileNames(cluster), checkMirroredTag(cluster)...)
}

// checkFileNames finds the objects that the release would miss. The bootstrap node
// copies both manifest directories into one, so only a file's own name counts.
func checkFileNames(cluster platform.Cluster) diag.List {
	var findings diag.List
	files := map[string]string{}
	for _, object := range cluster.Documents {
		file := object.Position.File
		name := path.Base(file)
		if want, fixed := fixedPaths[object.Key]; fixed && name != path.Base(want) {
			findings = append(findings, object.Error("", "OpenShift reads "+object.String()+" from "+want+" only", "move it there"))
		}
		if other, taken := files[name]; taken && other != file {
			findings = append(findings, object.Error("", "this file would overwrite "+other+" on the bootstrap node", "rename one of the two"))
		}
		files[name] = file
	}
	return findings
}
