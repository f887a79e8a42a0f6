package validate

import (
	"fmt"
	"slices"

	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	kubeletv1beta1 "k8s.io/kubelet/config/v1beta1"
	"sigs.k8s.io/yaml"

	"slipway/internal/diag"
	"slipway/internal/document"
	"slipway/internal/release"
	"slipway/internal/schema/typed"
)

func (c *Checker) checkKubelet(object *document.Object) diag.List {
	var config mcfgv1.KubeletConfig
	undecoded := object.Decode(&config)
	spec, rules := config.Spec, c.target.Release.Traits().KubeletConfig

	settings := part{[]string{"spec", "kubeletConfig"}, typed.KubeletConfiguration}
	value, tree, misfits := settings.decode(object)
	kubelet := value.(*kubeletv1beta1.KubeletConfiguration)
	// The operator falls back on this reader, which turns a number or a boolean into text where that is wanted.
	if len(misfits) > 0 && rules.NumbersAsText && spec.KubeletConfig != nil && yaml.Unmarshal(spec.KubeletConfig.Raw, kubelet) == nil {
		misfits = warnings(misfits)
	}
	findings := slices.Concat(misfits, c.unknownToOperator(object, settings, tree), undecoded)

	for _, name := range reservedSettings(kubelet, rules) {
		findings = append(findings, object.Error("spec.kubeletConfig."+name, "is the cluster's to set in release "+c.target.Release.String(), "remove it"))
	}
	if len(kubelet.SystemReserved) > 0 && spec.AutoSizingReserved != nil && *spec.AutoSizingReserved {
		findings = append(findings, object.Error("spec.kubeletConfig.systemReserved", "cannot be set with autoSizingReserved: true", "keep one of the two"))
	}
	if reserved, system := kubelet.SystemReservedCgroup, kubelet.SystemCgroups; rules.OneSystemCgroup && reserved != "" && system != "" && reserved != system {
		findings = append(findings, object.Error("spec.kubeletConfig.systemReservedCgroup", "differs from systemCgroups", "name the same cgroup in both"))
	}
	if level := spec.LogLevel; level != nil && (*level < rules.LowestLogLevel || *level > 10) {
		findings = append(findings, object.Error("spec.logLevel", "is out of range", fmt.Sprintf("use %d to 10", rules.LowestLogLevel)))
	}
	return findings
}

// reservedSettings returns those that are set although the operator refuses them.
func reservedSettings(kubelet *kubeletv1beta1.KubeletConfiguration, rules release.KubeletConfigRules) []string {
	var names []string
	for name, set := range map[string]bool{
		"cgroupDriver":            kubelet.CgroupDriver != "",
		"clusterDNS":              len(kubelet.ClusterDNS) > 0,
		"clusterDomain":           kubelet.ClusterDomain != "",
		"featureGates":            len(kubelet.FeatureGates) > 0,
		"staticPodPath":           kubelet.StaticPodPath != "",
		"failSwapOn":              kubelet.FailSwapOn != nil && rules.SwapReserved,
		"memorySwap.swapBehavior": kubelet.MemorySwap.SwapBehavior != "" && rules.SwapReserved,
	} {
		if set {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
