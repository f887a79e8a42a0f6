package installconfig

import (
	"fmt"
	"slices"

	"slipway/internal/diag"
	"slipway/internal/document"
)

// NetworkFinding is a finding without a position. Its fields are relative to the
// networks that were checked, such as clusterNetwork[0].cidr.
type NetworkFinding struct {
	diag.Finding
	// Overlaps is the field of the range that this one runs into, if it has one.
	Overlaps string
}

// CheckNetworking checks networks against this cluster's platform and size. Load
// runs it on the file's own; run it again on ranges edited in a manifest.
func (c *Config) CheckNetworking(n Networking) []NetworkFinding {
	check := networkCheck{Networking: &n, workers: c.Workers(), nodes: c.Masters() + c.Arbiters() + c.Workers()}
	if !check.wellFormed() {
		return check.findings
	}
	if c.Platform.Local != nil {
		check.local()
	} else {
		check.openShift(c.version)
	}
	check.disjoint()
	return check.findings
}

type networkCheck struct {
	*Networking
	workers, nodes int
	findings       []NetworkFinding
}

func (c *networkCheck) fail(field, problem, fix string) {
	c.findings = append(c.findings, NetworkFinding{Finding: diag.ErrorAt(diag.Position{}, field, problem, fix)})
}

// wellFormed reports whether every range is there to be compared with the others.
func (c *networkCheck) wellFormed() bool {
	complete := true
	for _, list := range c.lists() {
		if len(list.ranges) == 0 {
			c.fail(list.field, "is empty", "add a range")
			complete = false
		}
	}
	for _, r := range c.allRanges() {
		switch {
		case !r.IsValid():
			c.fail(r.field, "is missing", "add a range such as 10.0.0.0/16")
			complete = false
		case r.Masked().Addr().IsUnspecified():
			c.fail(r.field, r.Prefix.String()+" starts at the zero address", "use a range of real addresses")
			complete = false
		case r.Prefix != r.Masked():
			c.fail(r.field, r.Prefix.String()+" does not start at its range's first address", "write "+r.Masked().String())
		}
	}
	return complete
}

// disjoint blames each overlap on the later range, so that the machine network,
// which is rarely the user's to choose, is never the one to move.
func (c *networkCheck) disjoint() {
	ranges := c.allRanges()
	for i, r := range ranges {
		c.overlap(r, ranges[:i], "choose a range that no other network uses")
	}
}

func (c *networkCheck) avoid(reserved []addressRange, fix string) {
	for _, r := range c.allRanges() {
		c.overlap(r, reserved, fix)
	}
}

func (c *networkCheck) overlap(r addressRange, others []addressRange, fix string) {
	if i := slices.IndexFunc(others, func(other addressRange) bool { return r.Overlaps(other.Prefix) }); i >= 0 {
		c.fail(r.field, fmt.Sprintf("%s overlaps %s", r.Prefix, others[i]), fix)
		c.findings[len(c.findings)-1].Overlaps = others[i].field
	}
}

func (c *networkCheck) serviceSizes(minHostBits int) {
	const maxHostBits = 20 // kube-apiserver refuses a larger range.
	for _, r := range c.serviceRanges() {
		if bits := r.Addr().BitLen(); r.Bits() < bits-maxHostBits || r.Bits() > bits-minHostBits {
			c.fail(r.field, r.Prefix.String()+" is not a size that the service network can have",
				fmt.Sprintf("use a prefix from /%d to /%d", bits-maxHostBits, bits-minHostBits))
		}
	}
}

// hostPrefixes checks how the cluster network is shared out, and reports whether it can be.
func (c *networkCheck) hostPrefixes(maxIPv4 int) bool {
	before := len(c.findings)
	firstIPv4 := slices.IndexFunc(c.ClusterNetwork, func(e ClusterNetworkEntry) bool { return e.CIDR.Addr().Is4() })
	for i, entry := range c.ClusterNetwork {
		field, is4 := document.Index("clusterNetwork", i)+".hostPrefix", entry.CIDR.Addr().Is4()
		switch prefix := entry.HostPrefix; {
		case prefix == 0 && c.NetworkType != OVNKubernetes && c.NetworkType != Routed:
			// Other plugins may share the range out in their own way.
		case prefix == 0:
			c.fail(field, "is missing", "give the prefix length of each node's share, such as 23, or 64 for IPv6")
		case !is4 && prefix != 64:
			c.fail(field, fmt.Sprintf("gives each node a /%d", prefix), "IPv6 needs a /64")
		case prefix < entry.CIDR.Bits():
			c.fail(field, fmt.Sprintf("gives each node a /%d, which is more than all of %s", prefix, entry.CIDR),
				"use a longer host prefix, or a larger range")
		case is4 && prefix > maxIPv4:
			c.fail(field, fmt.Sprintf("gives each node a /%d, which is too small for its pods", prefix), fmt.Sprintf("give it at least a /%d", maxIPv4))
		case is4 && prefix != c.ClusterNetwork[firstIPv4].HostPrefix:
			c.fail(field, "differs from the first IPv4 entry's", "use the same for all")
		}
	}
	return len(c.findings) == before
}

func (c *networkCheck) podSubnets(need int) {
	for _, f := range families(c.clusterRanges()) {
		if have := c.subnets(f); have < need {
			c.fail("clusterNetwork", fmt.Sprintf("has %s subnets for %d of the %d nodes that it must hold", f, have, need),
				"use a larger range, or a longer hostPrefix")
		}
	}
}
