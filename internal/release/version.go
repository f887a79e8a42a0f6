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

// Traits are what differs between releases.
type Traits struct {
	// Arbiter says whether platforms none and external can have arbiter machines.
	Arbiter bool
	// IPv6Primary says whether a dual-stack cluster on those platforms can list IPv6 first.
	IPv6Primary bool
	// TwoNodeFeatureSets are the feature sets that allow two masters with fencing. "" is the default set.
	TwoNodeFeatureSets []configv1.FeatureSet
	// OKDFeatureSet says whether the feature set OKD exists.
	OKDFeatureSet bool
	// CurrentCapabilities is the numbered capability set that vCurrent stands for.
	CurrentCapabilities configv1.ClusterVersionCapabilitySet
	// KubeletTakesPauseImage says whether the kubelet still has the flag --pod-infra-container-image.
	KubeletTakesPauseImage bool
	// RenderHonoursOverrides says whether the cluster-version operator's render can be given the ClusterVersion.
	RenderHonoursOverrides bool
	// WasmExtension says whether a MachineConfig can ask for the extension wasm.
	WasmExtension bool
	// AzureMarketplace says whether machines on Azure boot a marketplace image, and not a copy of the release's disk.
	AzureMarketplace bool
	// KubeletConfig is what the Machine Config Operator takes in a KubeletConfig.
	KubeletConfig KubeletConfigRules
}

// KubeletConfigRules are the rules for a KubeletConfig that differ between releases.
type KubeletConfigRules struct {
	LowestLogLevel int32
	// NumbersAsText says whether a number or a boolean is read where text belongs, as in cpu: 1.
	NumbersAsText bool
	// SwapReserved says whether the swap settings are the cluster's to set.
	SwapReserved bool
	// OneSystemCgroup says whether systemReservedCgroup and systemCgroups must agree.
	OneSystemCgroup bool
}

var traits = map[Version]Traits{
	V419: {
		WasmExtension:          true,
		KubeletConfig:          KubeletConfigRules{LowestLogLevel: 1},
		KubeletTakesPauseImage: true,
		TwoNodeFeatureSets:     []configv1.FeatureSet{configv1.DevPreviewNoUpgrade},
		CurrentCapabilities:    configv1.ClusterVersionCapabilitySet4_18,
	},
	V420: {
		WasmExtension:          true,
		KubeletConfig:          KubeletConfigRules{LowestLogLevel: 1, NumbersAsText: true},
		KubeletTakesPauseImage: true,
		TwoNodeFeatureSets:     []configv1.FeatureSet{configv1.TechPreviewNoUpgrade, configv1.DevPreviewNoUpgrade},
		CurrentCapabilities:    configv1.ClusterVersionCapabilitySet4_18,
	},
	V421: {
		WasmExtension:          true,
		KubeletConfig:          KubeletConfigRules{LowestLogLevel: 1, NumbersAsText: true, SwapReserved: true},
		KubeletTakesPauseImage: true,
		IPv6Primary:            true,
		AzureMarketplace:       true,
		TwoNodeFeatureSets:     []configv1.FeatureSet{configv1.TechPreviewNoUpgrade, configv1.DevPreviewNoUpgrade},
		CurrentCapabilities:    configv1.ClusterVersionCapabilitySet4_18,
	},
	V422: {
		KubeletConfig:          KubeletConfigRules{NumbersAsText: true, SwapReserved: true, OneSystemCgroup: true},
		RenderHonoursOverrides: true,
		Arbiter:                true,
		IPv6Primary:            true,
		AzureMarketplace:       true,
		TwoNodeFeatureSets:     []configv1.FeatureSet{configv1.Default, configv1.OKD, configv1.TechPreviewNoUpgrade, configv1.DevPreviewNoUpgrade},
		OKDFeatureSet:          true,
		CurrentCapabilities:    configv1.ClusterVersionCapabilitySet4_18,
	},
}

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

// Traits returns what is particular to this release.
func (v Version) Traits() Traits { return traits[v] }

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
