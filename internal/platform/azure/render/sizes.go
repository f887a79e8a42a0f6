package render

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v9"

	"slipway/internal/document"
	"slipway/internal/platform/azure/account"
)

// size is a size of virtual machine, as one region offers it to the subscription.
type size struct {
	name         string
	capabilities map[string]string
	// forbidden says that the subscription may not have it anywhere in the region.
	forbidden bool
	// zonal says that it is offered in zones, and zones lists in order those that are not restricted.
	zonal      bool
	zones      []string
	ultraZones []string
}

const ultraDisks = "UltraSSDAvailable"

func (z size) can(capability string) bool {
	return strings.EqualFold(z.capabilities[capability], "True")
}

// lacks is false where Azure does not say.
func (z size) lacks(capability string) bool {
	return strings.EqualFold(z.capabilities[capability], "False")
}

// below reports whether Azure gives a capability a number, and that is too small.
func (z size) below(capability string, least float64) bool {
	number, err := strconv.ParseFloat(z.capabilities[capability], 64)
	return err == nil && number < least
}

// boots takes a Hyper-V generation: V1 or V2. A size that lists none has only the first.
func (z size) boots(generation string) bool {
	listed := z.capabilities["HyperVGenerations"]
	return strings.Contains(listed, generation) || listed == "" && generation == "V1"
}

func (s *survey) listSizes(ctx context.Context) map[string]size {
	skus, err := s.account.SKUs(ctx, s.azure.Region)
	sizes := map[string]size{}
	for _, sku := range skus {
		if account.Value(sku.ResourceType) == "virtualMachines" {
			sizes[strings.ToLower(account.Value(sku.Name))] = sizeOf(sku)
		}
	}
	if s.answered(err, "the machine sizes of "+s.azure.Region) && len(sizes) == 0 {
		s.refuseRegion(ctx)
	}
	return sizes
}

func (s *survey) refuseRegion(ctx context.Context) {
	fix := `choose one that "az account list-locations" shows`
	regions, _ := listRegions(ctx, s.account) // They only serve the hint.
	if near, found := document.Nearest(s.azure.Region, regions); found && near != s.azure.Region {
		fix = "did you mean " + near + "?"
	}
	s.Fail(platformPath+".region", "is not a region of "+string(s.azure.CloudName)+" in which the subscription can have machines", fix)
}

func sizeOf(sku *armcompute.ResourceSKU) size {
	z := size{name: account.Value(sku.Name), capabilities: capabilitiesOf(sku.Capabilities)}
	for _, location := range sku.LocationInfo {
		z.zones = append(z.zones, values(location.Zones)...)
		for _, detail := range location.ZoneDetails {
			if (size{capabilities: capabilitiesOf(detail.Capabilities)}).can(ultraDisks) {
				z.ultraZones = append(z.ultraZones, values(detail.Name)...)
			}
		}
	}
	z.zonal = len(z.zones) > 0
	for _, restriction := range sku.Restrictions {
		z.forbidden = z.forbidden || account.Value(restriction.Type) == armcompute.ResourceSKURestrictionsTypeLocation
		z.zones = without(z.zones, values(account.Value(restriction.RestrictionInfo).Zones))
	}
	slices.Sort(z.zones)
	return z
}

func capabilitiesOf(listed []*armcompute.ResourceSKUCapabilities) map[string]string {
	capabilities := map[string]string{}
	for _, capability := range listed {
		capabilities[account.Value(capability.Name)] = account.Value(capability.Value)
	}
	return capabilities
}

func values(pointers []*string) []string {
	texts := make([]string, len(pointers))
	for i, pointer := range pointers {
		texts[i] = account.Value(pointer)
	}
	return texts
}

func without(all, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(item string) bool { return slices.Contains(unwanted, item) })
}
