package infra

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/to"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v8"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resources/armresources/v3"

	"slipway/internal/platform/azure/account"
	"slipway/internal/platform/azure/capi"
	"slipway/internal/platform/azure/layout"
	"slipway/internal/platform/cloud"
)

func (b *blueprint) networkName() string { return cmp.Or(b.Network.VNet.Name, b.names.VNet) }

func (b *blueprint) networkID() string {
	return cmp.Or(b.Network.VNet.ID, b.group.Resource(layout.VirtualNetworks, b.networkName()))
}

func (b *blueprint) subnet(name string) *armnetwork.Subnet {
	return &armnetwork.Subnet{ID: new(b.networkID() + "/subnets/" + name)}
}

// natGatewayOf names a subnet's NAT gateway, or none. As in Cluster API, the workers' has one unless it has an ID.
func (b *blueprint) natGatewayOf(subnet capi.Subnet) string {
	if subnet.Role == capi.Node && subnet.ID == "" && !b.Network.VNet.Exists() {
		return cmp.Or(subnet.NATGateway.Name, b.names.NATGateway)
	}
	return subnet.NATGateway.Name
}

func (b *blueprint) routeTableOf(subnet capi.Subnet) string {
	if subnet.Role == capi.Node {
		return cmp.Or(subnet.RouteTable.Name, b.names.RouteTable)
	}
	return subnet.RouteTable.Name
}

// network returns the step after which the subnets can be used.
func (b *builder) network() *cloud.Step {
	if b.Network.VNet.Exists() {
		// The cloud controller insists on a security group, though no subnet is attached to it.
		b.securityGroup(b.names.SecurityGroup, nil)
		return b.sharedNetwork()
	}
	var needs []*cloud.Step
	need := func(kind cloud.Kind, name string, step func() *cloud.Step) {
		if name != "" && !slices.ContainsFunc(needs, func(other *cloud.Step) bool { return other.Kind == kind && other.Name == name }) {
			needs = append(needs, step())
		}
	}
	for _, subnet := range b.Network.Subnets {
		guard, table, gateway := subnet.SecurityGroup.Name, b.routeTableOf(subnet), b.natGatewayOf(subnet)
		need(kindSecurityGroup, guard, func() *cloud.Step { return b.securityGroup(guard, b.rulesOf(guard)) })
		need(kindRouteTable, table, func() *cloud.Step { return b.routeTable(table) })
		need(kindNATGateway, gateway, func() *cloud.Step {
			return b.natGateway(gateway, cmp.Or(subnet.NATGateway.IP.Name, layout.NATAddress(gateway)))
		})
	}
	return b.virtualNetwork(needs)
}

func (b *builder) virtualNetwork(needs []*cloud.Step) *cloud.Step {
	client := account.Client(b.azure, armnetwork.NewVirtualNetworksClient)
	want := &armnetwork.VirtualNetworkPropertiesFormat{AddressSpace: &armnetwork.AddressSpace{AddressPrefixes: to.SliceOfPtrs(b.Network.VNet.CIDRBlocks...)}}
	for _, subnet := range b.Network.Subnets {
		want.Subnets = append(want.Subnets, &armnetwork.Subnet{Name: &subnet.Name, Properties: b.subnetProperties(subnet)})
	}
	return ensure(b, resource[armnetwork.VirtualNetwork]{
		kind: kindNetwork, name: b.networkName(), after: needs,
		endpoint: topLevel(b.group.Name, b.networkName(), client.Get, client.BeginCreateOrUpdate),
		want:     armnetwork.VirtualNetwork{Location: &b.Location, Tags: b.tags(nil), Properties: want},
		differs:  b.networkDiffers,
	}).Step
}

func (b *builder) subnetProperties(subnet capi.Subnet) *armnetwork.SubnetPropertiesFormat {
	properties := &armnetwork.SubnetPropertiesFormat{
		NetworkSecurityGroup: &armnetwork.SecurityGroup{ID: new(b.group.Resource(layout.SecurityGroups, subnet.SecurityGroup.Name))},
	}
	if len(subnet.CIDRBlocks) == 1 {
		properties.AddressPrefix = &subnet.CIDRBlocks[0]
	} else {
		properties.AddressPrefixes = to.SliceOfPtrs(subnet.CIDRBlocks...)
	}
	if table := b.routeTableOf(subnet); table != "" {
		properties.RouteTable = &armnetwork.RouteTable{ID: new(b.group.Resource(layout.RouteTables, table))}
	}
	if gateway := b.natGatewayOf(subnet); gateway != "" {
		properties.NatGateway = &armnetwork.SubResource{ID: new(b.group.Resource(layout.NATGateways, gateway))}
	}
	return properties
}

func (b *builder) networkDiffers(have armnetwork.VirtualNetwork) string {
	for _, subnet := range account.Value(have.Properties).Subnets {
		i := slices.IndexFunc(b.Network.Subnets, func(wanted capi.Subnet) bool { return wanted.Name == account.Value(subnet.Name) })
		if i < 0 {
			continue
		}
		wanted, properties := b.Network.Subnets[i], account.Value(subnet.Properties)
		for _, block := range append(properties.AddressPrefixes, properties.AddressPrefix) {
			if block != nil && !slices.Contains(wanted.CIDRBlocks, *block) {
				return fmt.Sprintf("its subnet %s has the range %s, which the %s does not list", wanted.Name, *block, capi.ClusterKind)
			}
		}
		if gateway := b.natGatewayOf(wanted); gateway != "" && properties.NatGateway == nil {
			return fmt.Sprintf("its subnet %s was made without the NAT gateway %s", wanted.Name, gateway)
		}
	}
	return ""
}

// sharedNetwork marks the user's network as one that the cluster uses.
func (b *builder) sharedNetwork() *cloud.Step {
	vnet, key := b.Network.VNet, layout.ClusterTag(b.names.InfraID)
	return cloud.Add(b.plan, effect{
		kind: kindNetworkTag, name: vnet.Name, after: []*cloud.Step{b.home},
		find: func(ctx context.Context) (bool, error) {
			network, err := account.Client(b.azure, armnetwork.NewVirtualNetworksClient).Get(ctx, vnet.ResourceGroup, vnet.Name, nil)
			return layout.Tags(network.Tags).Get(key) == layout.Shared, err
		},
		create: func(ctx context.Context) error {
			return patchTags(ctx, b.azure, vnet.ID, armresources.TagsPatchOperationMerge, layout.Tags{key: new(layout.Shared)})
		},
	}.resource()).Step
}

func (b *builder) routeTable(name string) *cloud.Step {
	client := account.Client(b.azure, armnetwork.NewRouteTablesClient)
	return ensure(b, resource[armnetwork.RouteTable]{
		kind: kindRouteTable, name: name,
		endpoint: topLevel(b.group.Name, name, client.Get, client.BeginCreateOrUpdate),
		want:     armnetwork.RouteTable{Location: &b.Location, Tags: b.tags(nil), Properties: &armnetwork.RouteTablePropertiesFormat{}},
	}).Step
}

func (b *builder) natGateway(name, address string) *cloud.Step {
	client := account.Client(b.azure, armnetwork.NewNatGatewaysClient)
	return ensure(b, resource[armnetwork.NatGateway]{
		kind: kindNATGateway, name: name, after: []*cloud.Step{b.publicAddress(address, nil).Step},
		endpoint: topLevel(b.group.Name, name, client.Get, client.BeginCreateOrUpdate),
		want: armnetwork.NatGateway{
			Location: &b.Location, Tags: b.tags(nil), SKU: &armnetwork.NatGatewaySKU{Name: new(armnetwork.NatGatewaySKUNameStandard)},
			Properties: &armnetwork.NatGatewayPropertiesFormat{
				PublicIPAddresses: []*armnetwork.SubResource{{ID: new(b.group.Resource(layout.PublicAddresses, address))}},
			},
		},
	}).Step
}

func (b *builder) publicAddress(name string, dns *armnetwork.PublicIPAddressDNSSettings) *cloud.Made[armnetwork.PublicIPAddress] {
	client := account.Client(b.azure, armnetwork.NewPublicIPAddressesClient)
	return ensure(b, resource[armnetwork.PublicIPAddress]{
		kind: kindAddress, name: name,
		endpoint: topLevel(b.group.Name, name, client.Get, client.BeginCreateOrUpdate),
		want: armnetwork.PublicIPAddress{
			Location: &b.Location, Tags: b.tags(nil), SKU: &armnetwork.PublicIPAddressSKU{Name: new(armnetwork.PublicIPAddressSKUNameStandard)},
			Properties: &armnetwork.PublicIPAddressPropertiesFormat{
				PublicIPAddressVersion: new(armnetwork.IPVersionIPv4), PublicIPAllocationMethod: new(armnetwork.IPAllocationMethodStatic), DNSSettings: dns,
			},
		},
	})
}
