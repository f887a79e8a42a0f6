package render

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"net/netip"
	"slices"

	"slipway/internal/diag"
	"slipway/internal/installconfig"
	"slipway/internal/platform"
	"slipway/internal/platform/aws/capi"
	"slipway/internal/platform/aws/layout"
)

// network is the cluster's VPC, whether it exists or is to be made.
type network struct {
	vpc     capi.VPC
	subnets []capi.Subnet
	config  *installconfig.Config
}

func networkOf(cluster platform.Cluster, known facts) (network, error) {
	config := cluster.Config
	if config.Platform.AWS.VPC.Exists() {
		return existingNetwork(config, known.VPC.Answer), nil
	}
	var zones []string
	for _, pool := range pools(config) {
		if zones = append(zones, pool.Zones...); len(pool.Zones) == 0 {
			zones = append(zones, known.Zones...)
		}
	}
	return newNetwork(config, layout.Names(cluster.InfraID), sorted(zones))
}

func existingNetwork(config *installconfig.Config, vpc existingVPC) network {
	return network{vpc: capi.VPC{ID: vpc.ID}, subnets: vpc.Subnets, config: config}
}

// newNetwork divides the first machine network as openshift-install does, since people plan
// their routes by it: a block for each zone's private subnet, one that the public subnets share, and some to spare.
func newNetwork(config *installconfig.Config, names layout.Names, zones []string) (network, error) {
	const smallest = 28 // AWS allows no longer prefix.
	whole := config.Networking.MachineNetwork[0].CIDR.Masked()
	blockBits, publicBits := bitsFor(len(zones)+1), 0
	if config.PublicAPI() {
		blockBits, publicBits = bitsFor(len(zones)+2), bitsFor(len(zones))
	}
	if longest := smallest - blockBits - publicBits; whole.Bits() > longest {
		return network{}, diag.List{config.Fault("networking.machineNetwork[0].cidr",
			fmt.Sprintf("is too small to divide among %d zones", len(zones)), fmt.Sprintf("use a /%d or a larger range, or name fewer zones", longest))}
	}
	n := network{vpc: capi.VPC{CIDRBlock: whole.String()}, config: config}
	add := func(public bool, zone string, block netip.Prefix) {
		n.subnets = append(n.subnets, capi.Subnet{ID: names.Subnet(public, zone), AvailabilityZone: zone, CIDRBlock: block.String(), IsPublic: public})
	}
	for i, zone := range zones {
		add(false, zone, part(whole, blockBits, i))
		if config.PublicAPI() {
			add(true, zone, part(part(whole, blockBits, len(zones)), publicBits, i))
		}
	}
	return n, nil
}

// bitsFor is how many bits it takes to number n things.
func bitsFor(n int) int { return bits.Len(uint(n - 1)) }

// part returns number i of the equal parts of an IPv4 range whose prefixes are longer by extra bits.
func part(whole netip.Prefix, extra, i int) netip.Prefix {
	address, length := whole.Addr().As4(), whole.Bits()+extra
	binary.BigEndian.PutUint32(address[:], binary.BigEndian.Uint32(address[:])+uint32(i)<<(32-length))
	return netip.PrefixFrom(netip.AddrFrom4(address), length)
}

// wantsPublic says whether a use calls for public subnets.
func wantsPublic(config *installconfig.Config, use installconfig.AWSSubnetUse) bool {
	return config.PublicAPI() && use != installconfig.ClusterNode && use != installconfig.ControlPlaneInternalLB
}

// serving lists the subnets for a use: those that the user gave that role, or else all that suit it.
func (n network) serving(use installconfig.AWSSubnetUse) []capi.Subnet {
	vpc := n.config.Platform.AWS.VPC
	hasRoles, chosen := vpc.HasRoles(), vpc.WithRole(use)
	return slices.DeleteFunc(slices.Clone(n.subnets), func(subnet capi.Subnet) bool {
		if hasRoles {
			return !slices.Contains(chosen, subnet.ID)
		}
		return subnet.IsPublic != wantsPublic(n.config, use)
	})
}

// subnet finds the one for a use in the first of the zones that has one.
func (n network) subnet(use installconfig.AWSSubnetUse, zones ...string) (capi.Subnet, bool) {
	subnets := n.serving(use)
	for _, zone := range zones {
		if i := slices.IndexFunc(subnets, func(subnet capi.Subnet) bool { return subnet.AvailabilityZone == zone }); i >= 0 {
			return subnets[i], true
		}
	}
	return capi.Subnet{}, false
}

func zonesOf(subnets []capi.Subnet) []string {
	zones := make([]string, len(subnets))
	for i, subnet := range subnets {
		zones[i] = subnet.AvailabilityZone
	}
	return sorted(zones)
}
