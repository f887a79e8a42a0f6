package infra

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"slipway/internal/platform/aws/account"
	"slipway/internal/platform/cloud"
)

const anywhere = "0.0.0.0/0"

// addRouting gives each zone a public route table that leads to the internet gateway, and a private one that leads to a NAT gateway.
func (b *builder) addRouting(n *network, gateway handle) {
	var tables []handle
	routed := map[string]*cloud.Step{}
	for _, subnet := range b.spec.Network.Subnets {
		name := b.names.RouteTable(subnet.IsPublic, subnet.AvailabilityZone)
		if routed[name] == nil {
			table := b.addRouteTable(name, n.vpc)
			tables = append(tables, table)
			if subnet.IsPublic {
				routed[name] = b.addRoute(table, gateway, n.connected)
			} else {
				nat, available := b.addNATGateway(subnet.AvailabilityZone, n)
				routed[name] = b.addRoute(table, nat, steps{available})
			}
		}
		table := tables[slices.IndexFunc(tables, func(table handle) bool { return table.Name == name })]
		n.egress[subnet.ID] = steps{routed[name], b.addAssociation(table, n.subnets[subnet.ID])}
	}
	// A new endpoint breaks open connections to S3, so no machine starts before it.
	endpoint := b.addS3Endpoint(n.vpc, tables)
	public := b.firstSubnets(true)
	for _, subnet := range b.spec.Network.Subnets {
		// What passes a NAT gateway goes on by the routes of that gateway's subnet.
		n.egress[subnet.ID] = slices.Concat(n.egress[subnet.ID], n.egress[public[subnet.AvailabilityZone]], n.resolving, steps{endpoint})
	}
}

func (b *builder) addRouteTable(name string, vpc handle) handle {
	var once token
	return ensure(b, cloud.Resource[string]{
		Kind: KindRouteTable, Name: name, In: stepsOf(vpc), Find: named(b, b.routeTables, name, nil),
		Create: func(ctx context.Context) (string, error) {
			made, err := b.EC2.CreateRouteTable(ctx, &ec2.CreateRouteTableInput{
				VpcId: &vpc.Value, ClientToken: once.of(name, vpc.Value), TagSpecifications: tagged(b.tags(name, commonRole), types.ResourceTypeRouteTable),
			})
			if err != nil {
				return "", once.check(err)
			}
			return *made.RouteTable.RouteTableId, nil
		},
	})
}

// addRoute replaces one that leads elsewhere, as it does when a NAT gateway had to be made again.
func (b *builder) addRoute(table, gateway handle, ready steps) *cloud.Step {
	var current string
	return setting(b, KindRoute, table.Name, stepsOf(table), append(stepsOf(gateway), ready...),
		func(ctx context.Context) (bool, error) {
			live, _, err := byID(ctx, b.routeTables, "route-table-id", table.Value)
			for _, route := range live.is.Routes {
				if aws.ToString(route.DestinationCidrBlock) == anywhere {
					current = aws.ToString(cmp.Or(route.NatGatewayId, route.GatewayId))
				}
			}
			return current != "" && current == gateway.Value, err
		},
		func(ctx context.Context) error {
			internet, nat := &gateway.Value, (*string)(nil)
			if gateway.Kind == KindNATGateway {
				internet, nat = nat, internet
			}
			if current != "" {
				return errOf(b.EC2.ReplaceRoute(ctx, &ec2.ReplaceRouteInput{RouteTableId: &table.Value, DestinationCidrBlock: new(anywhere), GatewayId: internet, NatGatewayId: nat}))
			}
			return errOf(b.EC2.CreateRoute(ctx, &ec2.CreateRouteInput{RouteTableId: &table.Value, DestinationCidrBlock: new(anywhere), GatewayId: internet, NatGatewayId: nat}))
		})
}

func (b *builder) addAssociation(table, subnet handle) *cloud.Step {
	return setting(b, KindAssociation, subnet.Name, stepsOf(table, subnet), nil,
		func(ctx context.Context) (bool, error) {
			live, _, err := byID(ctx, b.routeTables, "route-table-id", table.Value)
			return slices.ContainsFunc(live.is.Associations, func(a types.RouteTableAssociation) bool { return aws.ToString(a.SubnetId) == subnet.Value }), err
		},
		func(ctx context.Context) error {
			return errOf(b.EC2.AssociateRouteTable(ctx, &ec2.AssociateRouteTableInput{RouteTableId: &table.Value, SubnetId: &subnet.Value}))
		})
}

func (b *builder) addAddress(name string) handle {
	return ensureOnly(b, unique[types.Address]{
		kind: KindAddress, name: name, list: b.addresses,
		create: func(ctx context.Context) (string, error) {
			made, err := b.EC2.AllocateAddress(ctx, &ec2.AllocateAddressInput{
				Domain: types.DomainTypeVpc, TagSpecifications: tagged(b.tags(name, commonRole), types.ResourceTypeElasticIp),
			}, account.Once)
			if err != nil {
				return "", err
			}
			return *made.AllocationId, nil
		},
		discard: func(ctx context.Context, id string) error {
			return errOf(b.EC2.ReleaseAddress(ctx, &ec2.ReleaseAddressInput{AllocationId: &id}))
		},
	})
}

func usableNAT(nat types.NatGateway) bool { return oneOf(nat.State, "pending", "available") }

func (b *builder) addNATGateway(zone string, n *network) (nat handle, available *cloud.Step) {
	name, subnet, address := b.names.NATGateway(zone), n.subnets[b.firstSubnets(true)[zone]], b.addAddress(b.names.Address(zone))
	var once token
	nat = ensure(b, cloud.Resource[string]{
		Kind: KindNATGateway, Name: name, In: stepsOf(n.vpc, address), After: append(stepsOf(subnet), n.connected...),
		Find: named(b, only(b.natGateways, usableNAT), name, nil),
		Create: func(ctx context.Context) (string, error) {
			made, err := b.EC2.CreateNatGateway(ctx, &ec2.CreateNatGatewayInput{
				SubnetId: &subnet.Value, AllocationId: &address.Value, ClientToken: once.of(name, subnet.Value, address.Value),
				TagSpecifications: tagged(b.tags(name, commonRole), types.ResourceTypeNatgateway),
			})
			if err != nil || !usableNAT(*made.NatGateway) {
				return "", once.check(cmp.Or(err, errSpent))
			}
			return *made.NatGateway.NatGatewayId, nil
		},
	})
	return nat, b.await(nat.Step, func(ctx context.Context) (bool, error) {
		live, found, err := byID(ctx, b.natGateways, "nat-gateway-id", nat.Value)
		switch {
		case !found:
			return false, cmp.Or(err, errAbsent)
		case !usableNAT(live.is):
			return false, errors.New(cmp.Or(aws.ToString(live.is.FailureMessage), "it is "+string(live.is.State)) + "; run the command again to make another")
		}
		return live.is.State == types.NatGatewayStateAvailable, nil
	})
}

func (b *builder) addS3Endpoint(vpc handle, tables []handle) *cloud.Step {
	name := b.names.S3Endpoint()
	var once token
	// An endpoint that an earlier run made lacks the tables of subnets that were added since.
	var live item[types.VpcEndpoint]
	lacking := func() []string {
		return where(valuesOf(tables...), func(id string) bool { return !slices.Contains(live.is.RouteTableIds, id) })
	}
	find := named(b, b.endpoints, name, func(found item[types.VpcEndpoint]) error { live = found; return nil })
	return setting(b, KindEndpoint, name, stepsOf(vpc), stepsOf(tables...),
		func(ctx context.Context) (bool, error) {
			_, found, err := find(ctx)
			return found && len(lacking()) == 0, err
		},
		func(ctx context.Context) error {
			if live.id != "" {
				return errOf(b.EC2.ModifyVpcEndpoint(ctx, &ec2.ModifyVpcEndpointInput{VpcEndpointId: &live.id, AddRouteTableIds: lacking()}))
			}
			return once.check(errOf(b.EC2.CreateVpcEndpoint(ctx, &ec2.CreateVpcEndpointInput{
				VpcId: &vpc.Value, VpcEndpointType: types.VpcEndpointTypeGateway, ServiceName: new("com.amazonaws." + b.Region + ".s3"),
				RouteTableIds: lacking(), ClientToken: once.of(name, vpc.Value),
				TagSpecifications: tagged(b.tags(name, commonRole), types.ResourceTypeVpcEndpoint),
			})))
		})
}
