package awstest

import (
	"fmt"
	"slices"
	"strings"
)

func networkRule(operation string) func(call) reply {
	return map[string]func(call) reply{
		"ec2:CreateVpc":                      call.createVPC,
		"ec2:AllocateAddress":                call.allocateAddress,
		"ec2:CreateNatGateway":               call.createNAT,
		"ec2:CreateRoute":                    call.createRoute,
		"ec2:CreateVpcEndpoint":              call.createEndpoint,
		"ec2:CreateSecurityGroup":            call.createGroup,
		"ec2:AuthorizeSecurityGroupIngress":  call.changeRules,
		"ec2:RevokeSecurityGroupIngress":     call.changeRules,
		"ec2:DescribeSecurityGroups":         call.describeGroups,
		"ec2:DescribeNetworkInterfaces":      call.describeInterfaces,
		"ec2:DescribeVpcEndpointConnections": func(c call) reply { return c.succeed(branch("vpcEndpointConnectionSet")) },
		"ec2:RejectVpcEndpointConnections":   func(c call) reply { return c.succeed() },
		"ec2:DescribePublicIpv4Pools":        func(c call) reply { return c.succeed(branch("publicIpv4PoolSet")) },
	}[operation]
}

func (c call) createVPC() reply {
	if c.reached(vpcQuota, len(c.live(vpcs))) {
		return c.refuse("VpcLimitExceeded", "the region has as many VPCs as it may")
	}
	return c.forward()
}

func (c call) allocateAddress() reply {
	if c.reached(addressQuota, len(c.live(addresses))) {
		return c.refuse("AddressLimitExceeded", "the region has as many addresses as it may")
	}
	c.params.Set("Domain", "vpc") // moto's default is EC2-Classic.
	return c.forward()
}

// gatewayOf returns the internet gateway that is attached to a VPC, or nil.
func (c call) gatewayOf(vpc string) *node { return with(c.live(gateways), "vpcId", vpc) }

// createNAT refuses at once a gateway that AWS would leave in the state "failed".
func (c call) createNAT() reply {
	if subnet := c.lookUp(subnets, c.params.Get("SubnetId")); subnet != nil && c.gatewayOf(subnet.get("vpcId")) == nil {
		return c.refuse("Gateway.NotAttached", "the network %s has no internet gateway", subnet.get("vpcId"))
	}
	result := c.forward()
	if result.ok() {
		c.account.made[result.doc.get("networkInterfaceId")] = &resource{owner: result.doc.get(nats.id), public: true}
	}
	return result
}

func (c call) createRoute() reply {
	table, gateway := c.lookUp(tables, c.params.Get("RouteTableId")), c.params.Get("GatewayId")
	if table != nil && strings.HasPrefix(gateway, "igw-") && c.gatewayOf(table.get("vpcId")).get(gateways.id) != gateway {
		return c.refuse("InvalidParameterValue", "the route table and the gateway %s belong to different networks", gateway)
	}
	return c.forward()
}

func (c call) createEndpoint() reply {
	if !c.params.Has("VpcEndpointType") {
		c.params.Set("VpcEndpointType", "Gateway") // moto cannot delete one that has no type.
	}
	for _, id := range c.numbered("RouteTableId.%d") {
		if other := with(c.live(endpoints), "item", id); other.get("serviceName") == c.params.Get("ServiceName") {
			return c.refuse("RouteAlreadyExists", "the route table %s already has a route to the service", id)
		}
	}
	return c.forward()
}

func (c call) createGroup() reply {
	if strings.HasPrefix(c.params.Get("GroupName"), "sg-") {
		return c.refuse("InvalidParameterValue", "a group's name cannot start with sg-")
	}
	return c.forward()
}

// hasPorts reports whether AWS reads and shows the ports in a rule for a protocol. moto needs them for all.
func hasPorts(protocol string) bool {
	return slices.Contains([]string{"tcp", "udp", "icmp", "icmpv6", "6", "17", "1", "58"}, protocol)
}

func (c call) changeRules() reply {
	for i, protocol := range c.numbered("IpPermissions.%d.IpProtocol") {
		prefix := fmt.Sprintf("IpPermissions.%d.", i+1)
		if !hasPorts(protocol) {
			c.params.Set(prefix+"FromPort", "-1")
			c.params.Set(prefix+"ToPort", "-1")
		}
	}
	return c.forward()
}

func (c call) describeGroups() reply {
	result := c.forward()
	for _, group := range result.doc.list(groups.list) {
		for _, rule := range group.list("ipPermissions") {
			if !hasPorts(rule.get("ipProtocol")) {
				rule.drop("fromPort", "toPort")
			}
		}
	}
	return result
}

// describeInterfaces marks those that AWS manages.
func (c call) describeInterfaces() reply {
	result := c.forward()
	for _, item := range result.doc.list(interfaces.list) {
		if owner := c.ownerOf(item); owner != "" {
			item.set("status", "in-use")
			item.set("requesterManaged", "true")
			item.set("interfaceType", "network_load_balancer")
			if strings.HasPrefix(owner, "nat-") {
				item.set("interfaceType", "nat_gateway")
			}
		}
	}
	return result
}

// ownerOf returns the NAT gateway or load balancer that an interface belongs to, if any.
func (c call) ownerOf(item *node) string {
	if made := c.account.made[item.get(interfaces.id)]; made != nil {
		return made.owner
	}
	return ""
}

// releaseInterfaces deletes those of a NAT gateway or load balancer.
func (c call) releaseInterfaces(owner string) {
	for _, item := range c.live(interfaces) {
		if id := item.get(interfaces.id); c.ownerOf(item) == owner {
			if address := with(c.live(addresses), interfaces.id, id); address != nil {
				c.ask(ec2, "DisassociateAddress", "AssociationId", address.get("associationId"))
			}
			c.ask(ec2, "DeleteNetworkInterface", "NetworkInterfaceId", id)
		}
	}
}
