package installconfig

import (
	"net/netip"
	"slices"

	"slipway/internal/document"
)

// addressRange is a range with its name in findings and, if the file sets it, its field.
type addressRange struct {
	netip.Prefix
	name, field string
}

func (r addressRange) String() string { return r.name + " " + r.Prefix.String() }

func (n *Networking) machineRanges() []addressRange {
	ranges := make([]addressRange, len(n.MachineNetwork))
	for i, entry := range n.MachineNetwork {
		ranges[i] = addressRange{entry.CIDR, "the machine network", document.Index("machineNetwork", i) + ".cidr"}
	}
	return ranges
}

func (n *Networking) serviceRanges() []addressRange {
	ranges := make([]addressRange, len(n.ServiceNetwork))
	for i, prefix := range n.ServiceNetwork {
		ranges[i] = addressRange{prefix, "the service network", document.Index("serviceNetwork", i)}
	}
	return ranges
}

func (n *Networking) clusterRanges() []addressRange {
	ranges := make([]addressRange, len(n.ClusterNetwork))
	for i, entry := range n.ClusterNetwork {
		ranges[i] = addressRange{entry.CIDR, "the cluster network", document.Index("clusterNetwork", i) + ".cidr"}
	}
	return ranges
}

func (n *Networking) joinRanges() []addressRange {
	if subnet, set := n.JoinSubnet(); set {
		return []addressRange{{subnet, "the join subnet", "ovnKubernetesConfig.ipv4.internalJoinSubnet"}}
	}
	return nil
}

func (n *Networking) allRanges() []addressRange {
	return slices.Concat(n.machineRanges(), n.serviceRanges(), n.clusterRanges(), n.joinRanges())
}

// rangeList is one of the three networks.
type rangeList struct {
	field  string
	ranges []addressRange
}

func (n *Networking) lists() []rangeList {
	return []rangeList{
		{"machineNetwork", n.machineRanges()},
		{"serviceNetwork", n.serviceRanges()},
		{"clusterNetwork", n.clusterRanges()},
	}
}

// subnets returns how many nodes the cluster network has room for in one IP family.
func (n *Networking) subnets(f family) int {
	total := 0
	for _, entry := range n.ClusterNetwork {
		if familyOf(entry.CIDR) == f {
			total += count(entry.HostPrefix - entry.CIDR.Bits())
		}
	}
	return total
}

// count returns how many values fit in some bits, capped far above any cluster's size.
func count(bits int) int { return 1 << min(bits, 40) }

// family is an IP version.
type family string

const (
	ipv4 family = "IPv4"
	ipv6 family = "IPv6"
)

func familyOf(prefix netip.Prefix) family {
	if prefix.Addr().Is4() {
		return ipv4
	}
	return ipv6
}

// families returns the IP versions of some ranges, in order of first use.
func families(ranges []addressRange) []family {
	var found []family
	for _, r := range ranges {
		if f := familyOf(r.Prefix); !slices.Contains(found, f) {
			found = append(found, f)
		}
	}
	return found
}
