package installconfig

import (
	"slices"

	configv1 "github.com/openshift/api/config/v1"

	"slipway/internal/diag"
	"slipway/internal/document"
)

// onlyDefaults holds the fields of a cloud that a file may have as long as they ask for nothing.
type onlyDefaults struct {
	// UserProvisionedDNS can only be Disabled so far: the cluster's records are in the cloud's DNS.
	UserProvisionedDNS Toggle `json:"userProvisionedDNS,omitempty"`
	// IPFamily can only be IPv4 so far.
	IPFamily string `json:"ipFamily,omitempty"`
}

// checkAnyCloud checks what holds on every cloud. The cloud's settings are at a path.
func (l *loader) checkAnyCloud(at string, settings *onlyDefaults) {
	if settings.UserProvisionedDNS == Enabled {
		l.fail(at+".userProvisionedDNS", notYet, notYetFix)
	}
	if settings.IPFamily, _ = matchCase(settings.IPFamily, "IPv4"); settings.IPFamily != "" && settings.IPFamily != "IPv4" {
		l.fail(at+".ipFamily", "anything but IPv4 "+notYet, notYetFix)
	}
	l.refuseUnknown("", "osImageStream")
	for path := range l.pools() {
		l.refuseUnknown(path, "diskSetup")
	}
	for i, entry := range l.Networking.MachineNetwork {
		if entry.CIDR.Addr().Is6() {
			l.fail(document.Index("networking.machineNetwork", i)+".cidr", "IPv6 on a cloud "+notYet, notYetFix)
		}
	}
	l.checkCloudCapabilities()
}

func (l *loader) checkCloudCapabilities() {
	if l.Capabilities == nil || !slices.Contains(l.version.CapabilitySets(), l.Capabilities.BaselineCapabilitySet) {
		return
	}
	for _, needed := range []configv1.ClusterVersionCapability{
		configv1.ClusterVersionCapabilityCloudControllerManager, configv1.ClusterVersionCapabilityCloudCredential,
	} {
		if !l.HasCapability(needed) {
			l.fail("capabilities", "leaves out "+string(needed)+", which a cloud needs", "add it to additionalEnabledCapabilities")
		}
	}
	if !l.HasMachineAPI() && l.Workers() > 0 {
		l.warn("capabilities", "leaves out MachineAPI, so the cluster will not make its workers",
			"make them yourself, or add it to additionalEnabledCapabilities")
	}
}

// HasMachineAPI reports whether the cluster will know what a Machine is.
func (c *Config) HasMachineAPI() bool {
	return c.HasCapability(configv1.ClusterVersionCapabilityMachineAPI)
}

// HasCapability reports whether the cluster gets an optional component.
func (c *Config) HasCapability(name configv1.ClusterVersionCapability) bool {
	chosen := c.Capabilities
	return chosen == nil || slices.Contains(chosen.AdditionalEnabledCapabilities, string(name)) ||
		slices.Contains(c.version.Capabilities(chosen.BaselineCapabilitySet), string(name))
}

// Fault is an error in a field, under the file's own spelling of it. It is for what only a cloud can show.
func (c *Config) Fault(field, problem, fix string) diag.Finding {
	return diag.Finding{Position: c.Locate(field), Severity: diag.Error, Field: c.source.spelling(field), Problem: problem, Fix: fix}
}
