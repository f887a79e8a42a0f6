package installconfig

import (
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"slipway/internal/document"
	"slipway/internal/release"
)

// The ranges that OVNKubernetes uses inside a cluster.
var (
	ovnJoinSubnet = addressRange{Prefix: netip.MustParsePrefix("100.64.0.0/16"), name: "OVNKubernetes' join subnet"}
	ovnReserved   = []addressRange{
		{Prefix: netip.MustParsePrefix("100.88.0.0/16"), name: "OVNKubernetes' transit subnet"},
		{Prefix: netip.MustParsePrefix("169.254.0.0/17"), name: "OVNKubernetes' masquerade subnet"},
		{Prefix: netip.MustParsePrefix("fd98::/64"), name: "OVNKubernetes' join subnet"},
		{Prefix: netip.MustParsePrefix("fd97::/64"), name: "OVNKubernetes' transit subnet"},
		{Prefix: netip.MustParsePrefix("fd69::/112"), name: "OVNKubernetes' masquerade subnet"},
	}
)

func (c *networkCheck) openShift(version release.Version) {
	const (
		minServiceHostBits = 4  // Cluster DNS takes the tenth address.
		maxHostPrefix      = 30 // Any longer, and a node's share has no usable address.
	)
	c.plugin()
	c.ipFamilies()
	c.primaryFamily(version)
	c.etcdMachineNetwork()
	c.serviceSizes(minServiceHostBits)
	divisible := c.hostPrefixes(maxHostPrefix)
	if c.NetworkType != OVNKubernetes {
		return
	}
	c.avoid(ovnReserved, "choose another range")
	if _, moved := c.JoinSubnet(); !moved {
		c.avoid([]addressRange{ovnJoinSubnet}, "choose another range, or set networking.ovnKubernetesConfig.ipv4.internalJoinSubnet")
	}
	if divisible {
		c.podSubnets(c.nodes)
		c.joinSubnetSize()
	}
}

var pluginName = regexp.MustCompile(`^[\w .-]+$`)

// plugin lets third parties' names through, but not a slip in OVNKubernetes:
// OpenShift would take that for a third party's, and install no network.
func (c *networkCheck) plugin() {
	old, removed := matchCase(c.NetworkType, "OpenShiftSDN", "Kuryr")
	_, nearOVN := document.Nearest(c.NetworkType, []string{OVNKubernetes})
	switch {
	case c.NetworkType == OVNKubernetes:
	case removed:
		c.fail("networkType", old+" is no longer part of OpenShift", "use OVNKubernetes")
	case c.NetworkType == Routed:
		c.fail("networkType", "Routed exists only on platform local", "use OVNKubernetes")
	case nearOVN || !pluginName.MatchString(c.NetworkType):
		c.fail("networkType", "is not a plugin's name", "did you mean OVNKubernetes?")
	case c.OVNKubernetesConfig != nil:
		c.fail("ovnKubernetesConfig", "is only for networkType OVNKubernetes", "remove it")
	}
}

// ipFamilies checks that the networks agree on IPv4, IPv6 or dual stack. Only
// the machines may have a family that the cluster does not use.
func (c *networkCheck) ipFamilies() {
	services := families(c.serviceRanges())
	if len(c.ServiceNetwork) > len(services) {
		c.fail("serviceNetwork", "has two ranges of one IP family", "keep one for IPv4 and one for IPv6 at most")
	}
	for _, f := range families(c.clusterRanges()) {
		if !slices.Contains(services, f) {
			c.fail("serviceNetwork", fmt.Sprintf("has no %s range, though clusterNetwork does", f), "give both the same IP families")
		}
	}
	for _, list := range c.lists() {
		has := families(list.ranges)
		for _, f := range services {
			if !slices.Contains(has, f) {
				c.fail(list.field, fmt.Sprintf("has no %s range, though serviceNetwork does", f), "add one")
			}
		}
	}
}

// primaryFamily checks that a dual-stack cluster's networks list the same family first.
func (c *networkCheck) primaryFamily(version release.Version) {
	services := families(c.serviceRanges())
	if len(services) < 2 {
		return
	}
	primary, fix := services[0], "use the same order as serviceNetwork"
	if !version.Traits().IPv6Primary {
		primary, fix = ipv4, fmt.Sprintf("release %s needs IPv4 first", version)
	}
	for _, list := range c.lists() {
		if has := families(list.ranges); len(has) == 2 && has[0] != primary {
			c.fail(list.field, fmt.Sprintf("lists %s first", has[0]), fix)
		}
	}
}

// etcdMachineNetwork repeats a check of the release's etcd operator, which
// would otherwise stop the bootstrap. The operator compares text, and stops at
// the first range of the cluster's primary family.
func (c *networkCheck) etcdMachineNetwork() {
	for _, r := range c.machineRanges() {
		if text := r.Prefix.String(); strings.HasPrefix(text, "192.0.2.") || strings.HasPrefix(text, "2001:db8:") {
			c.fail(r.field, text+" is reserved for documentation, and the release's etcd operator refuses it",
				"use the range that your machines are in")
		}
		if familyOf(r.Prefix) == familyOf(c.ServiceNetwork[0]) {
			return
		}
	}
}

func (c *networkCheck) joinSubnetSize() {
	const reserved = 3 // The network, gateway and broadcast addresses.
	for _, r := range c.joinRanges() {
		if familyOf(r.Prefix) != ipv4 {
			c.fail(r.field, "is not an IPv4 range", "use one such as 100.68.0.0/16")
		} else if nodes := c.subnets(ipv4); count(32-r.Bits())-reserved <= nodes {
			c.fail(r.field, fmt.Sprintf("%s is too small for the %d nodes that clusterNetwork has room for", r.Prefix, nodes), "use a larger range")
		}
	}
}
