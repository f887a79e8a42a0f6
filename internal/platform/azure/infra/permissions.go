package infra

import (
	"strings"

	"slipway/internal/platform/azure/account"
	"slipway/internal/platform/azure/capi"
)

// need is a set of actions that some clusters call for.
type need struct {
	purpose string
	// actions abbreviates those that differ only in their ends, as in "Microsoft.Compute/disks/ read delete".
	actions []string
	// scope returns the group in which a cluster needs them, or "" if it does not.
	scope func(*blueprint) string
	// later says that a cluster can be made without them.
	later bool
}

// needs lists every action that the provisioner takes, or that Azure checks when one resource refers to another.
func needs() []need {
	when := func(holds func(*blueprint) bool) func(*blueprint) string {
		return func(b *blueprint) string {
			if holds(b) {
				return b.group.Name
			}
			return ""
		}
	}
	always := when(func(*blueprint) bool { return true })
	return []need{
		{purpose: "every cluster", scope: always, actions: []string{
			"Microsoft.Compute/disks/ write delete",
			"Microsoft.Compute/skus/ read",
			"Microsoft.Compute/virtualMachines/ read write delete start/action",
			"Microsoft.Network/loadBalancers/ read write backendAddressPools/join/action inboundNatRules/join/action inboundNatRules/delete",
			"Microsoft.Network/networkInterfaces/ read write delete join/action",
			"Microsoft.Network/networkSecurityGroups/ read write join/action securityRules/delete",
			"Microsoft.Network/privateDnsZones/ read write A/read A/write virtualNetworkLinks/read virtualNetworkLinks/write",
			"Microsoft.Network/publicIPAddresses/ read write join/action",
			"Microsoft.Resources/subscriptions/resourceGroups/ read resources/read",
			"Microsoft.Storage/storageAccounts/ read write listKeys/action",
			"Microsoft.Storage/storageAccounts/blobServices/containers/ read write delete",
		}},
		{purpose: "a new resource group", scope: when(func(b *blueprint) bool { return !b.supplied }), actions: []string{
			"Microsoft.Resources/subscriptions/resourceGroups/ write",
		}},
		{purpose: "a supplied resource group", scope: when(func(b *blueprint) bool { return b.supplied }), actions: []string{
			"Microsoft.Resources/tags/ write",
		}},
		{purpose: "a new virtual network", scope: when(func(b *blueprint) bool { return !b.Network.VNet.Exists() }), actions: []string{
			"Microsoft.Network/routeTables/ read write join/action",
			"Microsoft.Network/virtualNetworks/ read write join/action subnets/join/action",
		}},
		{purpose: "an existing virtual network", scope: func(b *blueprint) string { return b.Network.VNet.ResourceGroup }, actions: []string{
			"Microsoft.Network/virtualNetworks/ read join/action subnets/join/action checkIpAddressAvailability/read",
			"Microsoft.Resources/tags/ write",
		}},
		{purpose: "a NAT gateway", scope: when(func(b *blueprint) bool { return b.natGatewayOf(b.Network.Subnet(capi.Node)) != "" }), actions: []string{
			"Microsoft.Network/natGateways/ read write join/action",
		}},
		{purpose: "public records", scope: func(b *blueprint) string { return account.Value(b.publicZone).group }, actions: []string{
			"Microsoft.Network/dnszones/ read recordsets/read CNAME/read CNAME/write",
		}},
		{purpose: "the image gallery", scope: when((*blueprint).usesGallery), actions: []string{
			"Microsoft.Compute/galleries/ read write images/read images/write images/versions/read images/versions/write",
		}},
		{purpose: "the machines' identity", scope: when((*blueprint).usesIdentity), actions: []string{
			"Microsoft.Authorization/roleAssignments/ read write",
			"Microsoft.ManagedIdentity/userAssignedIdentities/ read write assign/action",
		}},
		{purpose: "a customer-managed key", scope: func(b *blueprint) string { return account.Value(b.customerKey).KeyVault.ResourceGroup }, actions: []string{
			"Microsoft.ManagedIdentity/userAssignedIdentities/ assign/action",
		}},
		{purpose: "a region without zones", scope: when((*blueprint).zoneless), actions: []string{
			"Microsoft.Compute/availabilitySets/ read write",
		}},
		{purpose: "preflight and gather", scope: always, later: true, actions: []string{
			"Microsoft.Authorization/permissions/ read",
			"Microsoft.Compute/ locations/usages/read virtualMachines/retrieveBootDiagnosticsData/action",
			"Microsoft.Network/locations/usages/ read",
			"Microsoft.Storage/checknameavailability/ read",
		}},
		{purpose: "destroying", scope: always, later: true, actions: []string{
			"Microsoft.Authorization/roleAssignments/ read delete",
			"Microsoft.Network/dnszones/ A/delete CNAME/delete",
			"Microsoft.Network/privateDnsZones/ALL/ read",
			"Microsoft.Resources/subscriptions/ providers/read resourceGroups/delete",
		}},
	}
}

func (n need) expanded() (actions []string) {
	for _, line := range n.actions {
		words := strings.Fields(line)
		for _, end := range words[1:] {
			actions = append(actions, words[0]+end)
		}
	}
	return actions
}
