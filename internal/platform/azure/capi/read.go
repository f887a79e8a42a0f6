package capi

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"slipway/internal/diag"
	"slipway/internal/document"
	"slipway/internal/platform/azure/layout"
	"slipway/internal/platform/cloud"
)

// Machine is one that the installer makes itself.
type Machine struct {
	Name      string
	Bootstrap bool
	MachineSpec
}

// Read finds the specs, and all in them that the provisioner would not or could not act on. That they are absent is no finding.
func Read(documents document.Set) (cloud.Specs[ClusterSpec, Machine], diag.List) {
	return cloud.ReadClusterAPI(documents, ClusterKind, checkCluster, MachineKind, takeMachine)
}

type checker struct{ *cloud.Reading }

func (c checker) ranges(list string, blocks []string) []netip.Prefix {
	c.Require(len(blocks) > 0, list, "is empty", "list a range")
	prefixes := make([]netip.Prefix, len(blocks))
	for i := range blocks {
		prefixes[i] = c.Range(document.Index(list, i))
	}
	return prefixes
}

func checkCluster(r *cloud.Reading, spec ClusterSpec) {
	c := checker{r}
	c.Present("spec", "location", "resourceGroup", "subscriptionID", "networkSpec.privateDNSZoneName")
	network := spec.Network
	c.Require(network.Subnet(ControlPlane).Role != "", "spec.networkSpec.subnets", "has none with the role "+ControlPlane, "add one")
	if network.VNet.Exists() {
		c.existingNetwork(network)
	} else {
		c.newNetwork(network)
	}
	c.subnets(network.Subnets)
	c.internalLB(network)
	if outbound := network.OutboundLB; outbound != nil {
		const at = "spec.networkSpec.controlPlaneOutboundLB"
		c.Present(at, "name")
		c.OneOf(at+".frontendIPsCount", "", "1")
		idle := outbound.IdleTimeoutInMinutes
		c.Require(idle == 0 || 4 <= idle && idle <= 30, at+".idleTimeoutInMinutes", "is out of range", "make it from 4 to 30")
	}
}

func (c checker) existingNetwork(network Network) {
	c.Present("spec.networkSpec.vnet", "name", "resourceGroup")
	named := layout.Group{Name: network.VNet.ResourceGroup}.Resource(layout.VirtualNetworks, network.VNet.Name)
	c.Require(strings.HasSuffix(strings.ToLower(network.VNet.ID), strings.ToLower(named)),
		"spec.networkSpec.vnet.id", "is not that of the network which name and resourceGroup give", "make the three agree")
	for i, subnet := range network.Subnets {
		const problem, fix = "is not acted on, since an existing network's subnets are left as they are", "remove it"
		at := document.Index("spec.networkSpec.subnets", i)
		c.Require(subnet.NATGateway == NATGateway{}, at+".natGateway", problem, fix)
		c.Require(subnet.RouteTable == Named{}, at+".routeTable", problem, fix)
		for j, rule := range subnet.SecurityGroup.Rules {
			c.Require(rule.Name == layout.APISecurityRule, document.Index(at+".securityGroup.securityRules", j), problem, "put the rule in the subnet's own security group")
		}
	}
}

func (c checker) newNetwork(network Network) {
	c.Require(network.VNet.ResourceGroup == "", "spec.networkSpec.vnet.resourceGroup", "is only for a network that exists", "set id as well, or remove it")
	space := c.ranges("spec.networkSpec.vnet.cidrBlocks", network.VNet.CIDRBlocks)
	var taken []netip.Prefix
	for i, subnet := range network.Subnets {
		list := document.Index("spec.networkSpec.subnets", i) + ".cidrBlocks"
		for j, block := range c.ranges(list, subnet.CIDRBlocks) {
			within := func(whole netip.Prefix) bool { return whole.Contains(block.Addr()) && whole.Bits() <= block.Bits() }
			c.Require(slices.ContainsFunc(space, within), document.Index(list, j), "is outside the virtual network", "choose a part of vnet.cidrBlocks")
			c.Require(!slices.ContainsFunc(taken, block.Overlaps), document.Index(list, j), "overlaps an earlier range", "choose a free one")
			taken = append(taken, block)
		}
	}
}

func (c checker) subnets(subnets []Subnet) {
	rules := map[string][]SecurityRule{}
	for i, subnet := range subnets {
		at := document.Index("spec.networkSpec.subnets", i)
		c.Present(at, "name", "securityGroup.name")
		c.OneOf(at+".role", ControlPlane, Node)
		group := subnet.SecurityGroup.Name
		for j, rule := range subnet.SecurityGroup.Rules {
			c.rule(document.Index(at+".securityGroup.securityRules", j), rule, rules[group])
			rules[group] = append(rules[group], rule)
		}
	}
}

// rule checks one beside the earlier rules of its group, which several subnets may list.
func (c checker) rule(at string, rule SecurityRule, earlier []SecurityRule) {
	c.Present(at, "name", "source", "sourcePorts", "destination", "destinationPorts")
	c.OneOf(at+".action", "", "Allow", "Deny")
	c.OneOf(at+".direction", "Inbound", "Outbound")
	c.OneOf(at+".protocol", "Tcp", "Udp", "Icmp", "*")
	c.Require(100 <= rule.Priority && rule.Priority <= 4096 && (rule.Priority != SSHPriority || rule.Direction != "Inbound"),
		at+".priority", "is not a free priority", fmt.Sprintf("make it from 100 to 4096, but not %d, which is for SSH to the bootstrap machine", SSHPriority))
	for _, other := range earlier {
		c.Require(other == rule || other.Name != rule.Name, at, "differs from an earlier rule of this name in the same security group", "make the two agree, or remove one")
		c.Require(other.Name == rule.Name || other.Priority != rule.Priority || other.Direction != rule.Direction, at+".priority", "is also that of "+other.Name, "choose another")
	}
}

func (c checker) internalLB(network Network) {
	const at = "spec.networkSpec.apiServerLB"
	c.Present(at, "name", "frontendIPs[0].name")
	c.OneOf(at+".type", "Internal")
	c.Require(len(network.APIServerLB.FrontendIPs) == 1, at+".frontendIPs", "does not have one item", "list one")
	const field = at + ".frontendIPs[0].privateIP"
	address, _ := netip.ParseAddr(c.Object.Text(field))
	c.Require(address.Is4(), field, "is not an IPv4 address", "write it as 10.0.0.100")
	holds := func(block string) bool {
		prefix, _ := netip.ParsePrefix(block)
		return prefix.Contains(address)
	}
	c.Require(network.VNet.Exists() || slices.ContainsFunc(network.Subnet(ControlPlane).CIDRBlocks, holds), field, "is outside the masters' subnet", "choose an address in it")
}

func takeMachine(r *cloud.Reading, spec MachineSpec, cluster *ClusterSpec) Machine {
	c, machine := checker{r}, Machine{Name: r.Object.Name, Bootstrap: r.IsBootstrap(), MachineSpec: spec}
	c.Require(len(machine.Name) <= layout.MaxMachineName, "metadata.name", fmt.Sprintf("is longer than the %d characters that Azure allows", layout.MaxMachineName), "shorten it")
	c.Present("spec", "vmSize", "osDisk.diskSizeGB", "osDisk.managedDisk.storageAccountType")
	c.OneOf("spec.osDisk.osType", "Linux")
	c.OneOf("spec.osDisk.cachingType", "", "None", "ReadOnly", "ReadWrite")
	for i := range machine.DataDisks {
		at := document.Index("spec.dataDisks", i)
		c.Present(at, "nameSuffix", "diskSizeGB", "lun")
		c.OneOf(at+".cachingType", "", "None", "ReadOnly", "ReadWrite")
	}
	c.Require((machine.Image.ID == "") != (machine.Image.Marketplace == nil), "spec.image", "does not name one image", "set either id or marketplace")
	if machine.Image.Marketplace != nil {
		c.Present("spec.image.marketplace", "publisher", "offer", "sku", "version")
	}
	c.OneOf("spec.identity", "", NoIdentity, UserAssigned)
	c.Require((machine.Identity == UserAssigned) == (len(machine.UserAssignedIdentities) > 0),
		"spec.identity", "does not go with userAssignedIdentities", "make it "+UserAssigned+" if and only if those are listed")
	boot := machine.Diagnostics.Boot
	c.OneOf("spec.diagnostics.boot.storageAccountType", "", Managed, UserManaged, Disabled)
	c.Require((boot.StorageAccountType == UserManaged) == (boot.UserManaged != nil),
		"spec.diagnostics.boot.storageAccountType", "does not go with userManaged", "make it "+UserManaged+" if and only if that is set")
	c.OneOf("spec.securityProfile.securityType", "", "TrustedLaunch", "ConfidentialVM")
	c.Require(machine.Bootstrap || !machine.AllocatePublicIP, "spec.allocatePublicIP", "is only for the bootstrap machine", "remove it")
	c.Require(len(machine.NetworkInterfaces) <= 1, "spec.networkInterfaces", "has more than one item", "keep one")
	if name := machine.NIC().SubnetName; name != "" && cluster != nil {
		c.Require(slices.ContainsFunc(cluster.Network.Subnets, func(subnet Subnet) bool { return subnet.Name == name }),
			"spec.networkInterfaces[0].subnetName", "is not among the subnets of the "+ClusterKind, "name one of those")
	}
	return machine
}
