package installconfig

import (
	"fmt"
	"net/netip"
)

// The address plan of a local cluster.
const (
	// LocalFirstWorkerOffset is the first worker's place in the machine network.
	// The addresses below it are for the gateway, the bootstrap node and the masters.
	LocalFirstWorkerOffset = 20
	// LocalMasterSubnets is the number of pod subnets kept for masters, however many there are.
	LocalMasterSubnets = 3

	localMaxHostPrefix    = 28
	localMaxServicePrefix = 27
)

// checkLocal refuses what nodes in containers cannot honour.
func (l *loader) checkLocal() {
	const (
		sharedKernel = "its nodes share this machine's kernel"
		notOpenShift = "it runs Kubernetes, not an OpenShift release"
	)
	refuse := func(used bool, field, reason string) {
		if used {
			l.fail(field, "cannot be honoured on platform local: "+reason, "remove it")
		}
	}
	refuse(l.FIPS, "fips", sharedKernel)
	refuse(l.CPUPartitioningMode == CPUPartitioningAllNodes, "cpuPartitioningMode", sharedKernel)
	refuse(len(l.ImageDigestSources) > 0, "imageDigestSources", notOpenShift)
	refuse(len(l.ImageContentSources) > 0, "imageContentSources", notOpenShift)
	refuse(l.Capabilities != nil, "capabilities", notOpenShift)
	refuse(l.FeatureSet != "", "featureSet", notOpenShift)
	refuse(len(l.FeatureGates) > 0, "featureGates", notOpenShift)
	refuse(l.Arbiter != nil, "arbiter", notOpenShift)
	refuse(l.ControlPlane.Fencing != nil, "controlPlane.fencing", "its nodes have no BMC")
	refuse(l.BootstrapInPlace != nil, "bootstrapInPlace", "its nodes have no disk to install to")
	for path, pool := range l.pools() {
		refuse(pool.Hyperthreading == Disabled, path+".hyperthreading", sharedKernel)
		refuse(l.isSet(path+".architecture") && pool.Architecture != l.opts.HostArchitecture,
			path+".architecture", "this machine is "+string(l.opts.HostArchitecture))
	}
	if masters := l.Masters(); masters != 1 && masters != 3 {
		l.fail("controlPlane.replicas", fmt.Sprintf("is %d", masters), "use 1 or 3 on platform local")
	}
	if schedulable := l.ControlPlane.Schedulable; schedulable != nil && !*schedulable && l.Workers() == 0 {
		l.warn("controlPlane.schedulable", "leaves no node for ordinary pods", "remove it, or add workers")
	}
	if l.Proxy != nil && l.Platform.Local.Isolated {
		l.warn("proxy", "cannot be reached from an isolated cluster", "remove it or platform.local.isolated")
	}
}

// unroutable are the IPv4 ranges that the kernel does not route as ordinary addresses.
var unroutable = []addressRange{
	{Prefix: netip.MustParsePrefix("0.0.0.0/8"), name: "the unassigned range"},
	{Prefix: netip.MustParsePrefix("127.0.0.0/8"), name: "the loopback range"},
	{Prefix: netip.MustParsePrefix("169.254.0.0/16"), name: "the link-local range"},
	{Prefix: netip.MustParsePrefix("224.0.0.0/4"), name: "the multicast range"},
}

func (c *networkCheck) local() {
	if c.NetworkType != Routed {
		c.fail("networkType", "is not a plugin that platform local has", "remove it, or use Routed")
	}
	if c.OVNKubernetesConfig != nil {
		c.fail("ovnKubernetesConfig", "cannot be honoured on platform local", "remove it")
	}
	for _, list := range c.lists() {
		if len(list.ranges) != 1 || !list.ranges[0].Addr().Is4() {
			c.fail(list.field, "must be a single IPv4 range on platform local", "keep one, without IPv6")
		}
	}
	if len(c.findings) > 0 {
		return
	}
	c.avoid(unroutable, "use a private range")
	machines := c.machineRanges()[0]
	if need := LocalFirstWorkerOffset + c.workers + 1; count(32-machines.Bits()) < need {
		c.fail(machines.field, fmt.Sprintf("%s has %d addresses, and this cluster needs %d", machines.Prefix, count(32-machines.Bits()), need),
			"use a shorter prefix, or fewer workers")
	}
	c.serviceSizes(32 - localMaxServicePrefix)
	if c.hostPrefixes(localMaxHostPrefix) {
		c.podSubnets(LocalMasterSubnets + c.workers)
	}
}
