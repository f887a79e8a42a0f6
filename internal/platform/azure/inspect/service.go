package inspect

import (
	"context"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/arm"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resources/armresources/v3"

	"slipway/internal/installconfig"
	"slipway/internal/platform"
	"slipway/internal/platform/azure/account"
)

// Azure Red Hat OpenShift tags nothing. What gives away the infra ID of one of
// its clusters is the private link service through which it reaches the API.
const (
	linkServices = "Microsoft.Network/privateLinkServices"
	linkSuffix   = "-pls"
)

// ListManaged implements platform.ManagedLister.
func (Inspector) ListManaged(ctx context.Context, region string) ([]platform.Listing, error) {
	subscription, err := account.Open(ctx, account.CloudOf(region))
	if err != nil {
		return nil, err
	}
	groups, err := managedGroups(ctx, subscription, "resourceType eq '"+linkServices+"'")
	var listings []platform.Listing
	for id, group := range groups {
		if there := account.Value(group.Location); region == "" || strings.EqualFold(region, there) {
			listings = append(listings, platform.Listing{InfraID: id, Platform: string(installconfig.PlatformAzure), Region: there})
		}
	}
	return listings, err
}

// managedGroup returns nil unless the service runs that cluster.
func managedGroup(ctx context.Context, subscription *account.Account, infraID string) (*armresources.ResourceGroup, error) {
	groups, err := managedGroups(ctx, subscription, "name eq '"+strings.ReplaceAll(infraID, "'", "''")+linkSuffix+"'")
	return groups[infraID], err
}

// managedGroups finds the service's by infra ID, among those of the resources that pass a filter.
func managedGroups(ctx context.Context, subscription *account.Account, filter string) (map[string]*armresources.ResourceGroup, error) {
	pager := account.Client(subscription, armresources.NewClient).NewListPager(&armresources.ClientListOptions{Filter: &filter})
	links, err := account.All(ctx, pager, func(page armresources.ClientListResponse) []*armresources.GenericResourceExpanded { return page.Value })
	groups := map[string]*armresources.ResourceGroup{}
	for _, link := range links {
		id, _ := arm.ParseResourceID(account.Value(link.ID))
		infraID, named := strings.CutSuffix(account.Value(link.Name), linkSuffix)
		if id == nil || !named {
			continue
		}
		reply, err := account.Client(subscription, armresources.NewResourceGroupsClient).Get(ctx, id.ResourceGroupName, nil)
		if err != nil && !account.NotFound(err) {
			return nil, account.Explain(err)
		}
		if isManaged(&reply.ResourceGroup) {
			groups[infraID] = &reply.ResourceGroup
		}
	}
	return groups, err
}

func isManaged(group *armresources.ResourceGroup) bool {
	return strings.Contains(lower(group.ManagedBy), "/providers/microsoft.redhatopenshift/")
}

// service names the architecture too. The service keeps that to itself, but the load balancers show it.
func (c *cluster) service() string {
	if c.loadBalancers()[apiBalancers] != nil {
		return "Azure Red Hat OpenShift (architecture V1)"
	}
	return "Azure Red Hat OpenShift (architecture V2)"
}
