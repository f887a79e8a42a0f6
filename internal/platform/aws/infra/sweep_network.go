package infra

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"slipway/internal/platform/aws/account"
	"slipway/internal/platform/cloud"
)

func (s *survey) networkSurveyors() []surveyor {
	// The fabric is what every machine in the VPC relies on.
	fabric := append(s.gatewaySurveyors(),
		func(context.Context) ([]cloud.Leftover, error) {
			return claimed(s, KindVPC, s.ownVPCs, func(ctx context.Context, vpc item[types.Vpc]) error {
				return errOf(s.EC2.DeleteVpc(ctx, &ec2.DeleteVpcInput{VpcId: &vpc.id}))
			}), nil
		},
		sweepOf(s, KindSubnet, s.subnets, func(ctx context.Context, subnet item[types.Subnet]) error {
			return errOf(s.EC2.DeleteSubnet(ctx, &ec2.DeleteSubnetInput{SubnetId: &subnet.id}))
		}, "vpc-id"),
		sweepOf(s, KindRouteTable, s.addedRouteTables, s.deleteRouteTable, "vpc-id"),
		sweepOf(s, KindAddress, s.addresses, s.releaseAddress),
		sweepOf(s, kindNetworkACL, s.addedACLs, func(ctx context.Context, acl item[types.NetworkAcl]) error {
			return errOf(s.EC2.DeleteNetworkAcl(ctx, &ec2.DeleteNetworkAclInput{NetworkAclId: &acl.id}))
		}, "vpc-id"),
		sweepOf(s, kindDHCPOptions, s.dhcpOptions, func(ctx context.Context, options item[types.DhcpOptions]) error {
			return errOf(s.EC2.DeleteDhcpOptions(ctx, &ec2.DeleteDhcpOptionsInput{DhcpOptionsId: &options.id}))
		}))
	return append(mapped(fabric, s.unlessHosting), s.securityLeftovers, sweepOf(s, kindInterface, s.looseInterfaces, s.deleteInterface, "vpc-id"))
}

// unlessHosting keeps what another cluster would be cut off without.
func (s *survey) unlessHosting(find surveyor) surveyor {
	return func(ctx context.Context) ([]cloud.Leftover, error) {
		left, err := find(ctx)
		if len(s.guests) > 0 {
			reason := fmt.Errorf("the VPC also holds the cluster %s; destroy that first", strings.Join(s.guests, " and "))
			left = mapped(left, func(one cloud.Leftover) cloud.Leftover { return refused(one, reason) })
		}
		return left, err
	}
}

// addedRouteTables leaves out the main one, which goes with its VPC.
func (s *site) addedRouteTables(ctx context.Context, q query) ([]item[types.RouteTable], error) {
	all, err := s.routeTables(ctx, q)
	return where(all, func(table item[types.RouteTable]) bool {
		return !slices.ContainsFunc(table.is.Associations, func(a types.RouteTableAssociation) bool { return aws.ToBool(a.Main) })
	}), err
}

func (s *site) deleteRouteTable(ctx context.Context, table item[types.RouteTable]) error {
	err := each(table.is.Associations, func(association types.RouteTableAssociation) error {
		return errOf(s.EC2.DisassociateRouteTable(ctx, &ec2.DisassociateRouteTableInput{AssociationId: association.RouteTableAssociationId}))
	})
	if err != nil {
		return err
	}
	return errOf(s.EC2.DeleteRouteTable(ctx, &ec2.DeleteRouteTableInput{RouteTableId: &table.id}))
}

// releaseAddress takes an address from an instance. A gateway or load balancer gives its own up when it goes.
func (s *site) releaseAddress(ctx context.Context, address item[types.Address]) error {
	if aws.ToString(address.is.InstanceId) != "" {
		if _, err := s.EC2.DisassociateAddress(ctx, &ec2.DisassociateAddressInput{AssociationId: address.is.AssociationId}); unlessGone(err) != nil {
			return err
		}
	}
	_, err := s.EC2.ReleaseAddress(ctx, &ec2.ReleaseAddressInput{AllocationId: &address.id})
	// That is EC2's misleading answer for as long as one of its own services holds the address.
	if account.Is(err, "AuthFailure") {
		return fmt.Errorf("%w by a NAT gateway or a load balancer", errInUse)
	}
	return err
}

// addedACLs leaves out the default one, which goes with its VPC.
func (s *site) addedACLs(ctx context.Context, q query) ([]item[types.NetworkAcl], error) {
	all, err := account.All(ctx, s.EC2.DescribeNetworkAcls, ec2.DescribeNetworkAclsInput{Filters: q},
		func(page *ec2.DescribeNetworkAclsOutput) []types.NetworkAcl { return page.NetworkAcls })
	return itemsOf(all, func(v types.NetworkAcl) (id, vpc *string, tags []types.Tag) {
		return unless(aws.ToBool(v.IsDefault), v.NetworkAclId), v.VpcId, v.Tags
	}), err
}

func (s *site) dhcpOptions(ctx context.Context, q query) ([]item[types.DhcpOptions], error) {
	all, err := account.All(ctx, s.EC2.DescribeDhcpOptions, ec2.DescribeDhcpOptionsInput{Filters: q},
		func(page *ec2.DescribeDhcpOptionsOutput) []types.DhcpOptions { return page.DhcpOptions })
	return itemsOf(all, func(v types.DhcpOptions) (id, vpc *string, tags []types.Tag) { return v.DhcpOptionsId, nil, v.Tags }), err
}

// looseInterfaces leaves out those that go with the cluster's instances.
func (s *survey) looseInterfaces(ctx context.Context, q query) ([]item[types.NetworkInterface], error) {
	machines := mapped(s.machines, idOf)
	all, err := account.All(ctx, s.EC2.DescribeNetworkInterfaces, ec2.DescribeNetworkInterfacesInput{Filters: q},
		func(page *ec2.DescribeNetworkInterfacesOutput) []types.NetworkInterface {
			return page.NetworkInterfaces
		})
	return itemsOf(all, func(v types.NetworkInterface) (id, vpc *string, tags []types.Tag) {
		bound := v.Attachment != nil && aws.ToBool(v.Attachment.DeleteOnTermination) &&
			slices.Contains(machines, aws.ToString(v.Attachment.InstanceId))
		return unless(bound, v.NetworkInterfaceId), v.VpcId, v.TagSet
	}), err
}

// deleteInterface never detaches one. Those of load balancers and gateways vanish a while after their owners.
func (s *survey) deleteInterface(ctx context.Context, surveyed item[types.NetworkInterface]) error {
	live, found, err := byID(ctx, s.looseInterfaces, "network-interface-id", surveyed.id)
	switch {
	case !found:
		return err
	case live.is.Status == types.NetworkInterfaceStatusAvailable:
		_, err = s.EC2.DeleteNetworkInterface(ctx, &ec2.DeleteNetworkInterfaceInput{NetworkInterfaceId: &live.id})
		if !aws.ToBool(live.is.RequesterManaged) || unlessGone(err) == nil {
			return err
		}
	case live.is.Attachment != nil && aws.ToString(live.is.Attachment.InstanceId) != "":
		return fmt.Errorf("%w by the instance %s, which is not tagged as the cluster's", errInUse, *live.is.Attachment.InstanceId)
	}
	return fmt.Errorf("%w as %q", errInUse, cmp.Or(aws.ToString(live.is.Description), string(live.is.InterfaceType)))
}

// securityLeftovers lists the groups, and before them the rules by which they refer to each other.
func (s *survey) securityLeftovers(context.Context) ([]cloud.Leftover, error) {
	// The default group goes with its VPC, but its rules may hold on to the others.
	added := where(s.groups, func(group item[types.SecurityGroup]) bool { return aws.ToString(group.is.GroupName) != "default" })
	entangled := where(s.groups, func(group item[types.SecurityGroup]) bool {
		return len(ties(group.id, group.is.IpPermissions))+len(ties(group.id, group.is.IpPermissionsEgress)) > 0
	})
	return slices.Concat(claimed(s, KindRules, entangled, s.untie), claimed(s, KindSecurityGroup, added, s.deleteGroup)), nil
}

// ties picks a group's rules that name another.
func ties(group string, permissions []types.IpPermission) []types.IpPermission {
	return mapped(where(rulesOf(permissions), func(r rule) bool { return r.toGroup() && r.peer != group }), rule.permission)
}

func (s *site) untie(ctx context.Context, group item[types.SecurityGroup]) error {
	if in := ties(group.id, group.is.IpPermissions); len(in) > 0 {
		if _, err := s.EC2.RevokeSecurityGroupIngress(ctx, &ec2.RevokeSecurityGroupIngressInput{GroupId: &group.id, IpPermissions: in}); unlessGone(err) != nil {
			return err
		}
	}
	if out := ties(group.id, group.is.IpPermissionsEgress); len(out) > 0 {
		return errOf(s.EC2.RevokeSecurityGroupEgress(ctx, &ec2.RevokeSecurityGroupEgressInput{GroupId: &group.id, IpPermissions: out}))
	}
	return nil
}

// deleteGroup names what holds on to a group, since EC2 does not. That is someone else's, and is left alone.
func (s *survey) deleteGroup(ctx context.Context, group item[types.SecurityGroup]) error {
	_, err := s.EC2.DeleteSecurityGroup(ctx, &ec2.DeleteSecurityGroupInput{GroupId: &group.id})
	if !inUse(err) {
		return err
	}
	if holder, found, _ := byID(ctx, s.securityGroups, "ip-permission.group-id", group.id); found && holder.id != group.id {
		return fmt.Errorf("%w in a rule of the security group %s", errInUse, holder.label())
	}
	if holder, found, _ := byID(ctx, s.looseInterfaces, "group-id", group.id); found {
		return fmt.Errorf("%w by the network interface %s", errInUse, holder.label())
	}
	return err
}
