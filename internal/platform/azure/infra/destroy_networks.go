package infra

import (
	"context"
	"slices"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/arm"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v8"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resources/armresources/v3"

	"slipway/internal/platform/azure/account"
	"slipway/internal/platform/azure/layout"
	"slipway/internal/platform/cloud"
)

func (d *demolition) shares(tags layout.Tags) bool {
	return tags.Clusters()[d.names.InfraID] == layout.Shared
}

// findNetworks searches the subscription for those that are tagged as shared with the cluster.
func (d *demolition) findNetworks(ctx context.Context) ([]*armnetwork.VirtualNetwork, error) {
	all, err := account.All(ctx, account.Client(d.azure, armnetwork.NewVirtualNetworksClient).NewListAllPager(nil),
		func(page armnetwork.VirtualNetworksClientListAllResponse) []*armnetwork.VirtualNetwork {
			return page.Value
		})
	return slices.DeleteFunc(all, func(network *armnetwork.VirtualNetwork) bool { return !d.shares(network.Tags) }), err
}

// sharedNetworks finds those that still have the tag.
func (d *demolition) sharedNetworks(ctx context.Context, _ *home, _ contents) (left []cloud.Leftover, err error) {
	for _, found := range d.networks {
		id, err := arm.ParseResourceID(account.Value(found.ID))
		if err != nil {
			return nil, err
		}
		network, err := account.Client(d.azure, armnetwork.NewVirtualNetworksClient).Get(ctx, id.ResourceGroupName, id.Name, nil)
		if _, err := exists(err); err != nil {
			return nil, err
		}
		if d.shares(network.Tags) {
			release := leftover(kindNetwork, id.Name, func(ctx context.Context) error {
				return patchTags(ctx, d.azure, *found.ID, armresources.TagsPatchOperationDelete, d.marks(network.Tags, false))
			})
			release.Shared = true
			left = append(left, release)
		}
	}
	return left, nil
}
