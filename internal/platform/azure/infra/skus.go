package infra

import (
	"strconv"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v9"

	"slipway/internal/platform/azure/account"
)

// skus is what a region offers.
type skus []*armcompute.ResourceSKU

// find returns a zero SKU for one that is not offered.
func (s skus) find(resourceType, name string) armcompute.ResourceSKU {
	for _, sku := range s {
		if account.Value(sku.ResourceType) == resourceType && strings.EqualFold(account.Value(sku.Name), name) {
			return *sku
		}
	}
	return armcompute.ResourceSKU{}
}

// capability reads one that is a number, or returns zero.
func capability(sku armcompute.ResourceSKU, name string) (number int64) {
	for _, c := range sku.Capabilities {
		if account.Value(c.Name) == name {
			number, _ = strconv.ParseInt(account.Value(c.Value), 10, 32)
		}
	}
	return number
}
