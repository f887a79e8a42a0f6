package account

import (
	"context"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v9"
)

// SKUs lists what a region offers the subscription: sizes of machine, kinds of disk and of availability set.
func (a *Account) SKUs(ctx context.Context, region string) ([]*armcompute.ResourceSKU, error) {
	pager := Client(a, armcompute.NewResourceSKUsClient).NewListPager(&armcompute.ResourceSKUsClientListOptions{Filter: new("location eq '" + region + "'")})
	return All(ctx, pager, func(page armcompute.ResourceSKUsClientListResponse) []*armcompute.ResourceSKU { return page.Value })
}
