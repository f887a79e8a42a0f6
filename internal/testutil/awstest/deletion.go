package awstest

import "cmp"

// deletionRule has the parts of a network refuse to go while they are in use.
func deletionRule(operation string) func(call) reply {
	return map[string]func(call) reply{
		"ec2:DeleteVpc":              call.deleteVPC,
		"ec2:DeleteSubnet":           call.deleteSubnet,
		"ec2:DeleteRouteTable":       call.deleteTable,
		"ec2:DeleteSecurityGroup":    call.deleteGroup,
		"ec2:DetachInternetGateway":  call.detachGateway,
		"ec2:ReleaseAddress":         call.releaseAddress,
		"ec2:DeleteNetworkInterface": call.deleteInterface,
		"ec2:DeleteNatGateway":       call.deleteNAT,
		"ec2:DeleteVpcEndpoints":     call.deleteEndpoints,
	}[operation]
}

func (c call) inUse(id string) reply {
	return c.refuse("DependencyViolation", "%s has dependencies and cannot be deleted", id)
}

func (c call) deleteVPC() reply {
	id := c.params.Get("VpcId")
	group := first(c.live(groups), func(group *node) bool { return group.get("vpcId") == id && group.get("groupName") != "default" })
	if cmp.Or(group, c.gatewayOf(id), with(c.live(endpoints), "vpcId", id)) != nil {
		return c.inUse(id)
	}
	return c.forward()
}

func (c call) deleteSubnet() reply {
	id := c.params.Get("SubnetId")
	if with(c.live(interfaces), "subnetId", id) != nil {
		return c.inUse(id)
	}
	// A subnet takes its association with it.
	if association := with(with(c.live(tables), "subnetId", id).list("associationSet"), "subnetId", id); association != nil {
		c.ask(ec2, "DisassociateRouteTable", "AssociationId", association.get("routeTableAssociationId"))
	}
	return c.forward()
}

func (c call) deleteTable() reply {
	id := c.params.Get("RouteTableId")
	if len(c.lookUp(tables, id).list("associationSet")) > 0 {
		return c.inUse(id)
	}
	// Left to itself, moto could never delete the endpoint afterwards.
	if endpoint := with(c.live(endpoints), "item", id); endpoint != nil {
		c.ask(ec2, "ModifyVpcEndpoint", "VpcEndpointId", endpoint.get(endpoints.id), "RemoveRouteTableId.1", id)
	}
	return c.forward()
}

func (c call) deleteGroup() reply {
	id := c.params.Get("GroupId")
	if c.lookUp(groups, id).get("groupName") == "default" {
		return c.refuse("CannotDelete", "%s is the default group of its VPC", id)
	}
	referrer := first(c.live(groups), func(other *node) bool { return other.get("groupId") != id && other.has("groupId", id) })
	if cmp.Or(referrer, with(c.live(interfaces), "groupId", id)) != nil {
		return c.inUse(id)
	}
	return c.forward()
}

func (c call) detachGateway() reply {
	vpc := c.params.Get("VpcId")
	for _, item := range c.live(interfaces) {
		made := c.account.made[item.get(interfaces.id)]
		if item.get("vpcId") == vpc && (item.get("publicIp") != "" || made != nil && made.public) {
			return c.refuse("DependencyViolation", "the network %s has public addresses in use", vpc)
		}
	}
	return c.forward()
}

func (c call) releaseAddress() reply {
	if id := c.params.Get("AllocationId"); c.lookUp(addresses, id).get("associationId") != "" {
		return c.refuse("InvalidIPAddress.InUse", "the address %s is in use", id)
	}
	return c.forward()
}

func (c call) deleteInterface() reply {
	id := c.params.Get("NetworkInterfaceId")
	if item := c.lookUp(interfaces, id); c.ownerOf(item) != "" || item.get("instanceId") != "" {
		return c.refuse("InvalidNetworkInterface.InUse", "the interface %s is in use", id)
	}
	return c.forward()
}

func (c call) deleteNAT() reply {
	id := c.params.Get("NatGatewayId")
	if c.lookUp(nats, id) == nil {
		return c.missing(nats, id)
	}
	c.deleteSlowly(id, natDeletion, func() {
		c.forward()
		c.releaseInterfaces(id)
	})
	return c.succeed(leaf(nats.id, id))
}

// deleteEndpoints succeeds whatever happens, and lists the failures in its reply.
func (c call) deleteEndpoints() reply {
	failures := branch("unsuccessful")
	for _, id := range c.numbered("VpcEndpointId.%d") {
		if with(c.live(endpoints), endpoints.id, id) != nil {
			c.ask(ec2, c.action, "VpcEndpointId.1", id)
			continue
		}
		failures.kids = append(failures.kids, branch("item", leaf("resourceId", id), branch("error", leaf("code", "InvalidVpcEndpoint.NotFound"), leaf("message", "it does not exist"))))
	}
	return c.succeed(failures)
}
