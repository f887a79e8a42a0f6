package infra

import (
	"context"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/arm"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/runtime"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/authorization/armauthorization/v2"

	"slipway/internal/platform/azure/account"
	"slipway/internal/platform/azure/capi"
	"slipway/internal/preflight"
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

func (b *builder) checkPermissions(ctx context.Context) (checks []preflight.Check) {
	granted := map[string][]*armauthorization.Permission{}
	for _, n := range needs() {
		group := n.scope(&b.blueprint)
		if group == "" {
			continue
		}
		subject := "permissions for " + n.purpose
		if _, asked := granted[group]; !asked {
			permissions, err := b.permissions(ctx, group)
			if err != nil {
				return append(checks, unchecked(preflight.Permission, subject, "in "+group, err)...)
			}
			granted[group] = permissions
		}
		check := preflight.Outcome(preflight.Permission, subject, "in "+group, nil)
		if lacking := slices.DeleteFunc(n.expanded(), func(action string) bool { return allows(granted[group], action) }); len(lacking) > 0 {
			check.Status, check.Detail = preflight.Failed, fmt.Sprintf(
				"the credentials lack %s in %s; give them the roles Contributor and User Access Administrator", strings.Join(lacking, ", "), group)
			// Outside the cluster's group, a role may have been given on the one resource, which this list does not show.
			if n.later || group != b.group.Name {
				check.Status = preflight.Warning
			}
		}
		checks = append(checks, check)
	}
	return checks
}

// allows reports whether any one role has an action and does not except it.
func allows(permissions []*armauthorization.Permission, action string) bool {
	// In Azure's patterns a star also matches slashes.
	plain := func(text string) string { return strings.ReplaceAll(strings.ToLower(text), "/", " ") }
	matches := func(pattern *string) bool {
		matched, _ := path.Match(plain(account.Value(pattern)), plain(action))
		return matched
	}
	return slices.ContainsFunc(permissions, func(role *armauthorization.Permission) bool {
		return slices.ContainsFunc(role.Actions, matches) && !slices.ContainsFunc(role.NotActions, matches)
	})
}

// permissions returns the caller's in a group. One that is yet to be made will have those of the subscription.
func (b *builder) permissions(ctx context.Context, group string) ([]*armauthorization.Permission, error) {
	pager := account.Client(b.azure, armauthorization.NewPermissionsClient).NewListForResourceGroupPager(group, nil)
	all, err := account.All(ctx, pager, func(page armauthorization.PermissionsClientListForResourceGroupResponse) []*armauthorization.Permission {
		return page.Value
	})
	if account.NotFound(err) {
		return b.subscriptionPermissions(ctx)
	}
	return all, err
}

// subscriptionPermissions makes the same call one scope higher, for which the SDK has no method.
func (b *builder) subscriptionPermissions(ctx context.Context) (all []*armauthorization.Permission, _ error) {
	client := account.TenantClient(b.azure, func(token azcore.TokenCredential, options *arm.ClientOptions) (*arm.Client, error) {
		return arm.NewClient("slipway", "v1.0.0", token, options)
	})
	next := runtime.JoinPaths(client.Endpoint(), "subscriptions", b.SubscriptionID, "providers/Microsoft.Authorization/permissions") + "?api-version=2022-04-01"
	for next != "" {
		request, err := runtime.NewRequest(ctx, http.MethodGet, next)
		if err != nil {
			return nil, err
		}
		reply, err := client.Pipeline().Do(request) //nolint:bodyclose // The pipeline has read and closed it.
		if err != nil {
			return nil, err
		}
		if reply.StatusCode != http.StatusOK {
			return nil, runtime.NewResponseError(reply)
		}
		var page armauthorization.PermissionGetResult
		if err := runtime.UnmarshalAsJSON(reply, &page); err != nil {
			return nil, err
		}
		all, next = append(all, page.Value...), account.Value(page.NextLink)
	}
	return all, nil
}
