package render

import (
	"cmp"
	"context"
	"slices"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/arm"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/dns/armdns"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resources/armsubscriptions"

	"slipway/internal/platform"
	"slipway/internal/platform/azure/account"
)

// Regions lists the subscription's, in the public cloud.
func (Renderer) Regions(ctx context.Context) ([]string, error) {
	subscription, err := account.Open(ctx, account.Public)
	if err != nil {
		return nil, err
	}
	return listRegions(ctx, subscription)
}

func listRegions(ctx context.Context, subscription *account.Account) ([]string, error) {
	pager := account.TenantClient(subscription, armsubscriptions.NewClient).NewListLocationsPager(subscription.SubscriptionID, nil)
	locations, err := account.All(ctx, pager, func(page armsubscriptions.ClientListLocationsResponse) []*armsubscriptions.Location {
		return page.Value
	})
	var names []string
	for _, location := range locations {
		// The others are geographies, such as "europe".
		if account.Value(account.Value(location.Metadata).RegionType) == armsubscriptions.RegionTypePhysical {
			names = append(names, account.Value(location.Name))
		}
	}
	slices.Sort(names)
	return names, err
}

// Domains lists the subscription's public DNS zones.
func (Renderer) Domains(ctx context.Context, region string) ([]platform.Domain, error) {
	subscription, err := account.Open(ctx, account.CloudOf(region))
	if err != nil {
		return nil, err
	}
	pager := account.Client(subscription, armdns.NewZonesClient).NewListPager(nil)
	zones, err := account.All(ctx, pager, func(page armdns.ZonesClientListResponse) []*armdns.Zone { return page.Value })
	var domains []platform.Domain
	for _, zone := range zones {
		if id, err := arm.ParseResourceID(account.Value(zone.ID)); err == nil {
			domains = append(domains, platform.Domain{Name: id.Name, Group: id.ResourceGroupName})
		}
	}
	slices.SortFunc(domains, func(a, b platform.Domain) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Group, b.Group))
	})
	return domains, err
}
