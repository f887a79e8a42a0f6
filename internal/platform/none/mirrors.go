package none

import (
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
