// Package release knows the OpenShift and OKD releases that Slipway installs.
package release

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"

	configv1 "github.com/openshift/api/config/v1"
)

// Version is a minor release of OpenShift 4. Later releases compare greater.
type Version int

// The supported releases.
const (
	V419 Version = 19
	V420 Version = 20
	V421 Version = 21
	V422 Version = 22

	Oldest  = V419
	Default = V420
	Newest  = V422
)

var versionPattern = regexp.MustCompile(`^v?(\d+)\.(\d+)(\.\d+)?([-+].*)?$`)

// ParseVersion reads a version such as 4.19, 4.19.0 or 4.20.0-okd-scos.1.
func ParseVersion(text string) (Version, error) {
	parts := versionPattern.FindStringSubmatch(text)
	if parts == nil {
		return 0, fmt.Errorf("%q is not a release version; write one such as %s.0", text, Default)
	}
	minor, err := strconv.Atoi(parts[2])
	if _, supported := traits[Version(minor)]; err != nil || parts[1] != "4" || !supported {
		return 0, fmt.Errorf("release %s.%s is not supported; use one from %s to %s", parts[1], parts[2], Oldest, Newest)
	}
	return Version(minor), nil
}

func (v Version) String() string { return "4." + strconv.Itoa(int(v)) }

// CapabilitySets returns the names of the release's baseline capability sets, sorted.
func (v Version) CapabilitySets() []string {
	var names []string
	for set := range configv1.ClusterVersionCapabilitySets {
		unnumbered := set == configv1.ClusterVersionCapabilitySetNone || set == configv1.ClusterVersionCapabilitySetCurrent
		if unnumbered || set <= v.Traits().CurrentCapabilities {
			names = append(names, string(set))
		}
	}
	slices.Sort(names)
	return names
}

// Capabilities returns the capabilities in one of the release's baseline sets.
// The API library's own vCurrent is that of a later release.
func (v Version) Capabilities(baseline string) []string {
	set := configv1.ClusterVersionCapabilitySet(baseline)
	if set == configv1.ClusterVersionCapabilitySetCurrent {
		set = v.Traits().CurrentCapabilities
	}
	var names []string
	for _, capability := range configv1.ClusterVersionCapabilitySets[set] {
		names = append(names, string(capability))
	}
	return names
}
