package render

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"slipway/internal/document"
	"slipway/internal/installconfig"
	"slipway/internal/platform/aws/capi"
	"slipway/internal/platform/aws/layout"
)

// existingVPC describes the user's subnets, and checks that a cluster can live in them.
func (j *judge) existingVPC() existingVPC {
	var vpc existingVPC
	for _, listed := range j.Config.Platform.AWS.VPC.Subnets {
		i := slices.IndexFunc(j.subnets, func(subnet types.Subnet) bool { return aws.ToString(subnet.SubnetId) == listed.ID })
		if i < 0 {
			j.failSubnet(listed.ID, "does not exist in "+j.Config.Platform.AWS.Region, "check the ID, the region and the account")
			continue
		}
		vpc.ID = cmp.Or(vpc.ID, aws.ToString(j.subnets[i].VpcId))
		vpc.Subnets = append(vpc.Subnets, j.describeSubnet(j.subnets[i], vpc.ID))
	}
	slices.SortFunc(vpc.Subnets, func(a, b capi.Subnet) int {
		return cmp.Or(cmp.Compare(layout.Reach(a.IsPublic), layout.Reach(b.IsPublic)), cmp.Compare(a.AvailabilityZone, b.AvailabilityZone), cmp.Compare(a.ID, b.ID))
	})
	// What seems to be missing may be one of the subnets that are at fault.
	if len(j.Findings) == 0 {
		j.checkUses(existingNetwork(j.Config, vpc))
		j.checkNeighbours(vpc)
	}
	return vpc
}

func (j *judge) failSubnet(id, problem, fix string) {
	i := slices.IndexFunc(j.Config.Platform.AWS.VPC.Subnets, func(listed installconfig.AWSSubnet) bool { return listed.ID == id })
	j.Fail(document.Index(installconfig.AWSSubnetsField, i), id+" "+problem, fix)
}

func (j *judge) describeSubnet(found types.Subnet, vpc string) capi.Subnet {
	subnet := capi.Subnet{
		ID: aws.ToString(found.SubnetId), AvailabilityZone: aws.ToString(found.AvailabilityZone),
		CIDRBlock: aws.ToString(found.CidrBlock), IsPublic: j.isPublic(found),
	}
	block, err := netip.ParsePrefix(subnet.CIDRBlock)
	holds := func(entry installconfig.MachineNetworkEntry) bool { return entry.CIDR.Contains(block.Addr()) }
	switch other := aws.ToString(found.VpcId); {
	case other != vpc:
		j.failSubnet(subnet.ID, "is in "+other+", but the first subnet is in "+vpc, "list the subnets of one VPC")
	case strings.HasPrefix(subnet.AvailabilityZone, j.Config.Platform.AWS.Region+"-"):
		j.failSubnet(subnet.ID, "is in the Local or Wavelength Zone "+subnet.AvailabilityZone+", which is not supported yet", "remove it")
	case err != nil:
		j.failSubnet(subnet.ID, "has no IPv4 range", "remove it")
	case !slices.ContainsFunc(j.Config.Networking.MachineNetwork, holds):
		j.failSubnet(subnet.ID, "has the range "+subnet.CIDRBlock+", which is outside networking.machineNetwork", "put the VPC's range there")
	}
	return subnet
}

// isPublic looks for an internet gateway in the subnet's route table, which is its VPC's main one unless it has its own.
func (s *survey) isPublic(subnet types.Subnet) bool {
	var routes []types.Route
	for _, table := range s.routeTables {
		if slices.ContainsFunc(table.Associations, func(a types.RouteTableAssociation) bool {
			return aws.ToString(a.SubnetId) == aws.ToString(subnet.SubnetId)
		}) {
			routes = table.Routes
			break
		}
		isMain := slices.ContainsFunc(table.Associations, func(a types.RouteTableAssociation) bool { return aws.ToBool(a.Main) })
		if isMain && aws.ToString(table.VpcId) == aws.ToString(subnet.VpcId) {
			routes = table.Routes
		}
	}
	return slices.ContainsFunc(routes, func(route types.Route) bool { return strings.HasPrefix(aws.ToString(route.GatewayId), "igw-") })
}

// checkUses finds whether every zone with nodes has one fitting subnet for each load balancer.
func (j *judge) checkUses(n network) {
	hasRoles, nodeZones := j.Config.Platform.AWS.VPC.HasRoles(), zonesOf(n.serving(installconfig.ClusterNode))
	if len(nodeZones) == 0 {
		j.Fail(installconfig.AWSSubnetsField, "has no private subnet for the nodes", "add one that has no route to an internet gateway")
		return
	}
	for _, use := range j.Config.AWSSubnetUses() {
		kind := layout.Reach(wantsPublic(j.Config, use)) + " subnet"
		if hasRoles {
			kind = "subnet with the role " + string(use)
		}
		j.checkServing(n.serving(use), use, kind)
		lacking := slices.DeleteFunc(slices.Clone(nodeZones), func(zone string) bool {
			_, found := n.subnet(use, zone)
			return found
		})
		// The bootstrap machine needs only one zone that the load balancers reach.
		if len(lacking) == len(nodeZones) || len(lacking) > 0 && (use != installconfig.BootstrapNode || !hasRoles) {
			j.Fail(installconfig.AWSSubnetsField, fmt.Sprintf("has no %s in %s, where there is one for nodes", kind, strings.Join(lacking, ", ")), "add one there")
		}
	}
}

func (j *judge) checkServing(subnets []capi.Subnet, use installconfig.AWSSubnetUse, kind string) {
	public := wantsPublic(j.Config, use)
	for i, subnet := range subnets {
		if k := slices.IndexFunc(subnets[:i], func(other capi.Subnet) bool { return other.AvailabilityZone == subnet.AvailabilityZone }); k >= 0 {
			j.failSubnet(subnet.ID, fmt.Sprintf("is a second %s in %s, beside %s", kind, subnet.AvailabilityZone, subnets[k].ID), "keep one of the two")
		}
		if subnet.IsPublic != public {
			j.failSubnet(subnet.ID, fmt.Sprintf("is %s, but its role %s needs a %s subnet when publish is %s", layout.Reach(subnet.IsPublic), use, layout.Reach(public), j.Config.Publish),
				"give that role to another; a subnet is public if it has a route to an internet gateway")
		}
	}
}

// checkNeighbours finds the VPC's other subnets in which the cloud controller would feel free to put the routers' load balancer.
func (j *judge) checkNeighbours(vpc existingVPC) {
	var free []string
	for _, subnet := range j.neighbours {
		id := aws.ToString(subnet.SubnetId)
		if !slices.ContainsFunc(vpc.Subnets, func(listed capi.Subnet) bool { return listed.ID == id }) &&
			!slices.ContainsFunc(subnet.Tags, func(tag types.Tag) bool { return strings.HasPrefix(aws.ToString(tag.Key), layout.ClusterTagPrefix) }) {
			free = append(free, id)
		}
	}
	if len(free) > 0 {
		j.Fail(installconfig.AWSSubnetsField, fmt.Sprintf("leaves out %s of %s, where the cluster might put a load balancer", strings.Join(sorted(free), ", "), vpc.ID),
			"tag each with the key "+layout.UnmanagedTag+", or give roles to those that are listed")
	}
}
