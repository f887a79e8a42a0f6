package awstest

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// kind is a kind of resource that has an ID.
type kind struct {
	// name is as in an ARN.
	name string
	// create and describe are operations, and list and id are elements of their replies.
	create, describe, list, id string
	// unknown is the code of the error for an ID that EC2 has not heard of.
	unknown string
	// state, if the kind takes time, is the element that reads pending while it is made and deleting while it goes.
	state, pending, deleting string
	takes                    time.Duration
}

var (
	vpcs       = &kind{name: "vpc", create: "ec2:CreateVpc", describe: "ec2:DescribeVpcs", list: "vpcSet", id: "vpcId", unknown: "InvalidVpcID.NotFound"}
	subnets    = &kind{name: "subnet", create: "ec2:CreateSubnet", describe: "ec2:DescribeSubnets", list: "subnetSet", id: "subnetId", unknown: "InvalidSubnetID.NotFound"}
	gateways   = &kind{name: "internet-gateway", create: "ec2:CreateInternetGateway", describe: "ec2:DescribeInternetGateways", list: "internetGatewaySet", id: "internetGatewayId", unknown: "InvalidInternetGatewayID.NotFound"}
	addresses  = &kind{name: "elastic-ip", create: "ec2:AllocateAddress", describe: "ec2:DescribeAddresses", list: "addressesSet", id: "allocationId", unknown: "InvalidAllocationID.NotFound"}
	tables     = &kind{name: "route-table", create: "ec2:CreateRouteTable", describe: "ec2:DescribeRouteTables", list: "routeTableSet", id: "routeTableId", unknown: "InvalidRouteTableID.NotFound"}
	groups     = &kind{name: "security-group", create: "ec2:CreateSecurityGroup", describe: "ec2:DescribeSecurityGroups", list: "securityGroupInfo", id: "groupId", unknown: "InvalidGroup.NotFound"}
	endpoints  = &kind{name: "vpc-endpoint", create: "ec2:CreateVpcEndpoint", describe: "ec2:DescribeVpcEndpoints", list: "vpcEndpointSet", id: "vpcEndpointId", unknown: "InvalidVpcEndpointId.NotFound"}
	interfaces = &kind{name: "network-interface", create: "ec2:CreateNetworkInterface", describe: "ec2:DescribeNetworkInterfaces", list: "networkInterfaceSet", id: "networkInterfaceId", unknown: "InvalidNetworkInterfaceID.NotFound"}
	volumes    = &kind{name: "volume", create: "ec2:CreateVolume", describe: "ec2:DescribeVolumes", list: "volumeSet", id: "volumeId", unknown: "InvalidVolume.NotFound"}
	snapshots  = &kind{name: "snapshot", create: "ec2:CreateSnapshot", describe: "ec2:DescribeSnapshots", list: "snapshotSet", id: "snapshotId", unknown: "InvalidSnapshot.NotFound"}
	nats       = &kind{
		name: "natgateway", create: "ec2:CreateNatGateway", describe: "ec2:DescribeNatGateways", list: "natGatewaySet", id: "natGatewayId", unknown: "NatGatewayNotFound",
		state: "state", pending: "pending", deleting: "deleting", takes: natCreation,
	}
	instances = &kind{
		name: "instance", create: "ec2:RunInstances", describe: "ec2:DescribeInstances", list: "reservationSet", id: "instanceId", unknown: "InvalidInstanceID.NotFound",
		state: "instanceState", pending: "pending", deleting: "shutting-down", takes: instanceLaunch,
	}
	images = &kind{
		name: "image", create: "ec2:CopyImage", describe: "ec2:DescribeImages", list: "imagesSet", id: "imageId", unknown: "InvalidAMIID.NotFound",
		state: "imageState", pending: "pending", takes: imageCopy,
	}
	balancers = &kind{
		name: "loadbalancer", create: elb + ":CreateLoadBalancer", describe: elb + ":DescribeLoadBalancers", list: "LoadBalancers", id: "LoadBalancerArn",
		state: "State", pending: "provisioning", takes: balancerCreation,
	}
	targetGroups = &kind{name: "targetgroup", create: elb + ":CreateTargetGroup", describe: elb + ":DescribeTargetGroups", list: "TargetGroups", id: "TargetGroupArn"}
	profiles     = &kind{name: "instance-profile", create: "iam:CreateInstanceProfile", describe: "iam:ListInstanceProfiles", list: "InstanceProfiles", id: "InstanceProfileName"}
	roles        = &kind{name: "role", create: "iam:CreateRole", describe: "iam:ListRoles", list: "Roles", id: "RoleName"}
	users        = &kind{name: "user", create: "iam:CreateUser", describe: "iam:ListUsers", list: "Users", id: "UserName"}

	ec2Kinds = []*kind{vpcs, subnets, gateways, addresses, tables, groups, endpoints, interfaces, volumes, snapshots, nats, instances, images}
	kinds    = slices.Concat(ec2Kinds, []*kind{balancers, targetGroups, profiles, roles, users})
)

func findKind(wanted func(*kind) bool) *kind {
	if i := slices.IndexFunc(kinds, wanted); i >= 0 {
		return kinds[i]
	}
	return nil
}

func kindMadeBy(operation string) *kind {
	return findKind(func(k *kind) bool { return k.create == operation })
}

// stateIn returns the element that holds the word for a resource's state.
func (k *kind) stateIn(item *node) *node {
	state := item.find(cmp.Or(k.state, "state"))
	return cmp.Or(state.find("name"), state.find("Code"), state, &node{})
}

// listed returns all of a kind that moto lists, which includes some that are deleted.
func (c call) listed(k *kind) []*node {
	service, action, _ := strings.Cut(k.describe, ":")
	return c.ask(service, action).list(k.list)
}

// live returns all of a kind that exist.
func (c call) live(k *kind) []*node {
	return slices.DeleteFunc(c.listed(k), k.gone)
}

func (k *kind) gone(item *node) bool {
	state := k.stateIn(item).text
	return state == "deleted" || state == "terminated"
}

// lookUp returns nil if there is no such resource.
func (c call) lookUp(k *kind, id string) *node {
	return first(c.listed(k), func(item *node) bool { return item.get(k.id) == id })
}

func (c call) missing(k *kind, id string) reply {
	return c.refuse(k.unknown, "the %s '%s' does not exist", k.name, id)
}
