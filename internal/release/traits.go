package release

import configv1 "github.com/openshift/api/config/v1"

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

// Traits returns what is particular to this release.
func (v Version) Traits() Traits { return traits[v] }
