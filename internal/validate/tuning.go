package validate

import (
	"fmt"
	"slices"

	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	kubeletv1beta1 "k8s.io/kubelet/config/v1beta1"
	"sigs.k8s.io/yaml"

	"slipway/internal/diag"
	"slipway/internal/document"
	"slipway/internal/machineconfig"
	"slipway/internal/release"
	"slipway/internal/schema"
	"slipway/internal/schema/typed"
)

const (
	poolSelector = "spec.machineConfigPoolSelector"
	// maxPerPool is how many objects of one kind a running cluster takes for a pool.
	maxPerPool = 10
)

// checkTuning checks the KubeletConfigs and ContainerRuntimeConfigs.
func (c *Checker) checkTuning(cluster machineconfig.Cluster, installing bool) diag.List {
	var findings diag.List
	sharing := map[[2]string]document.Set{} // by kind and pool
	for _, tuning := range cluster.Tunings {
		object := tuning.Document
		findings = append(findings, c.checkSettings(object)...)
		pools := slices.DeleteFunc(slices.Clone(cluster.Pools), func(pool *mcfgv1.MachineConfigPool) bool { return !tuning.Selects(pool) })
		malformed := checkSelector(object, poolSelector, tuning.Selector)
		if findings = append(findings, malformed...); len(malformed) == 0 && len(pools) == 0 {
			findings = append(findings, object.Warning(poolSelector, "selects no pool, so no node would get these settings",
				`match a pool's label, such as pools.operator.machineconfiguration.openshift.io/worker: ""`))
		}
		for _, pool := range pools {
			key := [2]string{object.Kind, pool.Name}
			sharing[key] = append(sharing[key], object)
			findings = append(findings, checkSharing(pool.Name, sharing[key], installing)...)
		}
	}
	return findings
}

// Tuning checks the settings of one KubeletConfig or ContainerRuntimeConfig that the API server has admitted.
func Tuning(target schema.Target, object *document.Object) diag.List {
	return NewChecker(target).checkSettings(object)
}

func (c *Checker) checkSettings(object *document.Object) diag.List {
	if object.Kind == "KubeletConfig" {
		return c.checkKubelet(object)
	}
	return checkRuntime(object)
}

// checkSharing judges the last of the objects of one kind that select a pool.
func checkSharing(pool string, objects document.Set, installing bool) diag.List {
	first, last := objects[0], objects[len(objects)-1]
	problem := fmt.Sprintf("selects the pool %s, as %s does", pool, first.Key)
	const fix = "put their settings in one object"
	switch {
	case first == last:
		return nil
	case installing:
		return diag.List{last.Error(poolSelector, problem+", and an installation takes one for each pool", fix)}
	case len(objects) > maxPerPool:
		return diag.List{last.Error(poolSelector, fmt.Sprintf("%s, and a pool takes %d at most", problem, maxPerPool), fix)}
	default:
		return diag.List{last.Warning(poolSelector, problem+", and they replace each other rather than combine", fix)}
	}
}

func (c *Checker) checkKubelet(object *document.Object) diag.List {
	var config mcfgv1.KubeletConfig
	undecoded := object.Decode(&config)
	spec, rules := config.Spec, c.target.Release.Traits().KubeletConfig

	settings := part{[]string{"spec", "kubeletConfig"}, typed.KubeletConfiguration}
	value, misfits, unknown := c.decodeStrictly(object, settings)
	kubelet := value.(*kubeletv1beta1.KubeletConfiguration)
	// The operator falls back on this reader, which turns a number or a boolean into text where that is wanted.
	if len(misfits) > 0 && rules.NumbersAsText && spec.KubeletConfig != nil && yaml.Unmarshal(spec.KubeletConfig.Raw, kubelet) == nil {
		misfits = warnings(misfits)
	}
	findings := slices.Concat(misfits, c.unknownToOperator(object, settings, unknown), undecoded)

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

func checkRuntime(object *document.Object) diag.List {
	var config mcfgv1.ContainerRuntimeConfig
	// The schema takes any text for a size.
	findings := object.Decode(&config)
	runtime := config.Spec.ContainerRuntimeConfig
	if runtime == nil {
		return findings
	}
	fail := func(name, problem, fix string) {
		findings = append(findings, object.Error("spec.containerRuntimeConfig."+name, problem, fix))
	}
	choose := func(name, value string, allowed ...string) {
		if value != "" && !slices.Contains(allowed, value) {
			fail(name, "is not an allowed value", schema.Choose(value, allowed))
		}
	}
	if limit := runtime.PidsLimit; limit != nil && *limit != 0 && *limit < 20 {
		fail("pidsLimit", "is too low", "use 20 or more")
	}
	if size := runtime.LogSizeMax; size != nil && size.Value() > 0 && size.Value() <= 8192 {
		fail("logSizeMax", "is too low", "use more than 8Ki, or -1 for no limit")
	}
	if size := runtime.OverlaySize; size != nil && size.Value() < 0 {
		fail("overlaySize", "is negative", "use a size such as 10Gi")
	}
	choose("logLevel", runtime.LogLevel, "fatal", "panic", "error", "warn", "info", "debug", "trace")
	choose("defaultRuntime", string(runtime.DefaultRuntime), "crun", "runc")
	return findings
}
