package installconfig

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	configv1 "github.com/openshift/api/config/v1"

	"slipway/internal/document"
	"slipway/internal/release"
)

const currentCapabilities = string(configv1.ClusterVersionCapabilitySetCurrent)

func (c *Capabilities) normalize(version release.Version) {
	c.BaselineCapabilitySet, _ = matchCase(c.BaselineCapabilitySet, version.CapabilitySets()...)
	known := version.Capabilities(currentCapabilities)
	for i, name := range c.AdditionalEnabledCapabilities {
		c.AdditionalEnabledCapabilities[i], _ = matchCase(name, known...)
	}
}

func (l *loader) checkCapabilities() {
	if l.Capabilities == nil {
		return
	}
	version, baseline := l.version, l.Capabilities.BaselineCapabilitySet
	known := version.Capabilities(currentCapabilities)
	for i, name := range l.Capabilities.AdditionalEnabledCapabilities {
		if !slices.Contains(known, name) {
			fix := "use " + oneOf(known)
			if nearest, found := document.Nearest(name, known); found {
				fix = "did you mean " + nearest + "?"
			}
			l.fail(document.Index("capabilities.additionalEnabledCapabilities", i),
				fmt.Sprintf("is not a capability of release %s", version), fix)
		}
	}
	if sets := version.CapabilitySets(); !slices.Contains(sets, baseline) {
		l.fail("capabilities.baselineCapabilitySet", fmt.Sprintf("is not a set of release %s", version), "use "+oneOf(sets))
		return
	}
	l.checkRequiredCapabilities(slices.Concat(version.Capabilities(baseline), l.Capabilities.AdditionalEnabledCapabilities))
}

func (l *loader) checkRequiredCapabilities(enabled []string) {
	has := func(capability configv1.ClusterVersionCapability) bool {
		return slices.Contains(enabled, string(capability))
	}
	require := func(capability configv1.ClusterVersionCapability, neededBy string) {
		if !has(capability) {
			l.fail("capabilities", fmt.Sprintf("leaves out %s, which %s needs", capability, neededBy),
				"add it to additionalEnabledCapabilities")
		}
	}
	require(configv1.ClusterVersionCapabilityIngress, "every cluster")
	if has(configv1.ClusterVersionCapabilityMarketplace) {
		require(configv1.ClusterVersionCapabilityOperatorLifecycleManager, "marketplace")
	}
	if external := l.Platform.External; external != nil {
		require(configv1.ClusterVersionCapabilityCloudCredential, "platform external")
		if external.CloudControllerManager == CloudControllerManagerExternal {
			require(configv1.ClusterVersionCapabilityCloudControllerManager, "an external cloud controller manager")
		}
	}
}

func (l *loader) checkFeatures() {
	if l.FeatureSet == OKD && !l.version.Traits().OKDFeatureSet {
		l.fail("featureSet", fmt.Sprintf("OKD is not a feature set of release %s", l.version), "remove it")
	}
	if len(l.FeatureGates) > 0 && l.FeatureSet != CustomNoUpgrade && !l.unreadable["featureSet"] {
		l.fail("featureGates", "needs a custom feature set", "add `featureSet: CustomNoUpgrade`")
	}
	final := l.CustomFeatureGates()
	for i, gate := range l.FeatureGates {
		switch name, on, ok := parseFeatureGate(gate); {
		case !ok:
			l.fail(document.Index("featureGates", i), "is not a gate with a value", "write Name=true or Name=false")
		case on != final[name]:
			l.fail(document.Index("featureGates", i), "is contradicted further down", "keep one of the two")
		}
	}
}

// CustomFeatureGates returns, by name, whether each gate in featureGates is on.
func (c *Config) CustomFeatureGates() map[string]bool {
	gates := map[string]bool{}
	for _, gate := range c.FeatureGates {
		if name, on, ok := parseFeatureGate(gate); ok {
			gates[name] = on
		}
	}
	return gates
}

func parseFeatureGate(gate string) (name string, on, ok bool) {
	name, value, _ := strings.Cut(gate, "=")
	on, err := strconv.ParseBool(value)
	return name, on, err == nil && name != "" && !strings.ContainsAny(name, " \t\n")
}
