package installconfig

import (
	"fmt"
	"slices"

	configv1 "github.com/openshift/api/config/v1"

	"slipway/internal/document"
	"slipway/internal/release"
)

const currentCapabilities = string(configv1.ClusterVersionCapabilitySetCurrent)

// Capabilities chooses the cluster's optional components.
type Capabilities struct {
	// BaselineCapabilitySet is the set to start from: None, vCurrent (the default) or a release's, such as v4.18.
	BaselineCapabilitySet string `json:"baselineCapabilitySet,omitempty"`
	// AdditionalEnabledCapabilities adds components to that set, such as Console.
	AdditionalEnabledCapabilities []string `json:"additionalEnabledCapabilities,omitempty"`
}

// HasCapability reports whether the cluster gets an optional component.
func (c *Config) HasCapability(name configv1.ClusterVersionCapability) bool {
	chosen := c.Capabilities
	return chosen == nil || slices.Contains(chosen.AdditionalEnabledCapabilities, string(name)) ||
		slices.Contains(c.version.Capabilities(chosen.BaselineCapabilitySet), string(name))
}

// HasMachineAPI reports whether the cluster will know what a Machine is.
func (c *Config) HasMachineAPI() bool {
	return c.HasCapability(configv1.ClusterVersionCapabilityMachineAPI)
}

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
	known := l.version.Capabilities(currentCapabilities)
	for i, name := range l.Capabilities.AdditionalEnabledCapabilities {
		if !slices.Contains(known, name) {
			fix := "use " + oneOf(known)
			if nearest, found := document.Nearest(name, known); found {
				fix = "did you mean " + nearest + "?"
			}
			l.fail(document.Index("capabilities.additionalEnabledCapabilities", i),
				fmt.Sprintf("is not a capability of release %s", l.version), fix)
		}
	}
	if sets := l.version.CapabilitySets(); !slices.Contains(sets, l.Capabilities.BaselineCapabilitySet) {
		l.fail("capabilities.baselineCapabilitySet", fmt.Sprintf("is not a set of release %s", l.version), "use "+oneOf(sets))
		return
	}
	l.checkRequiredCapabilities()
}

func (l *loader) checkRequiredCapabilities() {
	require := func(capability configv1.ClusterVersionCapability, neededBy string) {
		if !l.HasCapability(capability) {
			l.fail("capabilities", fmt.Sprintf("leaves out %s, which %s needs", capability, neededBy),
				"add it to additionalEnabledCapabilities")
		}
	}
	require(configv1.ClusterVersionCapabilityIngress, "every cluster")
	if l.HasCapability(configv1.ClusterVersionCapabilityMarketplace) {
		require(configv1.ClusterVersionCapabilityOperatorLifecycleManager, "marketplace")
	}
	switch external := l.Platform.External; {
	case external != nil:
		require(configv1.ClusterVersionCapabilityCloudCredential, "platform external")
		if external.CloudControllerManager == CloudControllerManagerExternal {
			require(configv1.ClusterVersionCapabilityCloudControllerManager, "an external cloud controller manager")
		}
	case l.Platform.IsCloud():
		require(configv1.ClusterVersionCapabilityCloudControllerManager, "a cloud")
		require(configv1.ClusterVersionCapabilityCloudCredential, "a cloud")
		if !l.HasMachineAPI() && l.Workers() > 0 {
			l.warn("capabilities", "leaves out MachineAPI, so the cluster will not make its workers",
				"make them yourself, or add it to additionalEnabledCapabilities")
		}
	}
}
