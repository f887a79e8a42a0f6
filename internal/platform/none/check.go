package none

import (
	"path"
	"slices"
	"strings"

	configv1 "github.com/openshift/api/config/v1"

	"slipway/internal/diag"
	"slipway/internal/document"
	"slipway/internal/installconfig"
	"slipway/internal/manifests"
	"slipway/internal/platform"
	"slipway/internal/release"
)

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

// checkMirroredTag finds the manifests that mirror a release which is named by
// its tag. Only the install-config's own mirrors get a tag resolved to a digest.
func checkMirroredTag(cluster platform.Cluster) diag.List {
	image, _ := release.ParsePullSpec(cluster.Release.Image) // It was checked when it was chosen.
	covers := func(source string) bool { return strings.HasPrefix(image.Repository+"/", source+"/") }
	resolves := func(mirror installconfig.Mirror) bool { return covers(mirror.Source) }
	if image.Digest != "" || slices.ContainsFunc(cluster.Config.Mirrors(), resolves) {
		return nil
	}
	var findings diag.List
	for _, object := range cluster.Documents {
		entries, _ := manifests.EffectiveMirrors(document.Set{object}) // The schema's checks report a malformed one.
		for _, entry := range entries {
			if !covers(entry.Source) || len(entry.Mirrors) == 0 {
				continue
			}
			report := object.Warning
			if entry.MirrorSourcePolicy == configv1.NeverContactSource {
				report = object.Error
			}
			findings = append(findings, report("spec", "mirrors the release image "+image.String()+", but nodes can pull from a mirror only by digest",
				"add @sha256:DIGEST to the release image, or list its mirror under the install-config's imageDigestSources"))
		}
	}
	return findings
}
