// Package layout is the one table of what a cluster's resources on AWS are called and how they are tagged.
// Operators find them by these names, so a change here needs a new version in Architecture.
package layout

import (
	"fmt"

	"slipway/internal/platform"
	"slipway/internal/platform/cloud"
)

// Architecture gives the layout in which each component is made.
func Architecture() platform.Architecture {
	return platform.Architecture{cloud.Network: 1, cloud.SecurityGroups: 1, cloud.LoadBalancers: 1, cloud.Image: 1, cloud.Identity: 1}
}

// Names is a cluster's infra ID, from which all its names derive.
type Names string

// Group is the role of a security group.
type Group string

// The security groups. Masters join the first three, and workers NodeGroup and LBGroup.
const (
	ControlPlaneGroup Group = "controlplane"
	NodeGroup         Group = "node"
	LBGroup           Group = "lb"
	APIServerLBGroup  Group = "apiserver-lb"
)

// Groups lists the security groups.
func Groups() []Group { return []Group{ControlPlaneGroup, NodeGroup, LBGroup, APIServerLBGroup} }

// The ports of the load balancers.
const (
	APIPort          = 6443
	ConfigServerPort = 22623
)

// BootstrapSSH is the description by which the rule that only the bootstrap needs is known.
const BootstrapSSH = "Bootstrap SSH Access"

func (n Names) with(suffix string) string { return string(n) + "-" + suffix }

// Reach is "public" or "private".
func Reach(public bool) string {
	if public {
		return "public"
	}
	return "private"
}

// VPC names it.
func (n Names) VPC() string { return n.with("vpc") }

// InternetGateway names it.
func (n Names) InternetGateway() string { return n.with("igw") }

// Subnet names one of a zone's two.
func (n Names) Subnet(public bool, zone string) string {
	return n.with("subnet-" + Reach(public) + "-" + zone)
}

// RouteTable names one of a zone's two.
func (n Names) RouteTable(public bool, zone string) string {
	return n.with("rt-" + Reach(public) + "-" + zone)
}

// Address names the Elastic IP address of a zone's NAT gateway.
func (n Names) Address(zone string) string { return n.with("eip-" + zone) }

// NATGateway names a zone's.
func (n Names) NATGateway(zone string) string { return n.with("nat-" + zone) }

// S3Endpoint names the VPC's gateway to S3.
func (n Names) S3Endpoint() string { return n.with("vpce-s3") }

// SecurityGroup names one.
func (n Names) SecurityGroup(group Group) string { return n.with(string(group)) }

// Role names the IAM role of the pool "master" or "worker".
func (n Names) Role(pool string) string { return n.with(pool + "-role") }

// Policy names the inline policy of a pool's role.
func (n Names) Policy(pool string) string { return n.with(pool + "-policy") }

// Profile names a pool's instance profile.
func (n Names) Profile(pool string) string { return n.with(pool + "-profile") }

// InternalLB names the load balancer that the nodes use.
func (n Names) InternalLB() string { return n.with("int") }

// ExternalLB names the load balancer that faces the internet.
func (n Names) ExternalLB() string { return n.with("ext") }

// TargetGroup names the one behind a port of a load balancer. An infra ID leaves room for four characters.
func (n Names) TargetGroup(public bool, port int32) string {
	side := "int"
	if public {
		side = "ext"
	}
	switch port {
	case APIPort:
		return n.with("a" + side)
	case ConfigServerPort:
		return n.with("s" + side)
	default:
		return fmt.Sprintf("%s%c%04x", n, side[0], port)
	}
}

// PrivateZone is the Name tag of the private hosted zone.
func (n Names) PrivateZone() string { return n.with("int") }

// ZoneReference begins that zone's caller reference, which marks it from the moment that it exists. Tags come later.
func (n Names) ZoneReference() string { return "slipway/" + string(n) + "/" }

// Bucket names the one that holds the bootstrap machine's Ignition config.
func (n Names) Bucket() string { return "openshift-bootstrap-data-" + string(n) }

// IgnitionObject is the key of that config.
func (n Names) IgnitionObject() string { return "control-plane/" + cloud.BootstrapName(string(n)) }

// Image is the name of a copied boot image.
func (n Names) Image() string { return n.with("master") }

// ImageTag is its Name tag, by which the Machine API finds it.
func (n Names) ImageTag(region string) string { return n.with("ami-" + region) }
