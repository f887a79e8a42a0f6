package infra

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v9"

	"slipway/internal/installconfig"
	"slipway/internal/platform"
	"slipway/internal/platform/azure/account"
	"slipway/internal/platform/azure/layout"
)

// List implements platform.Provisioner. Without a region, it covers the whole subscription in the public cloud.
func (Provisioner) List(ctx context.Context, region string) ([]platform.Listing, error) {
	azure, err := account.Open(ctx, account.CloudOf(region))
	if err != nil {
		return nil, err
	}
	groups, err := listGroups(ctx, azure)
	if err != nil {
		return nil, err
	}
	pager := account.Client(azure, armcompute.NewVirtualMachinesClient).NewListAllPager(&armcompute.VirtualMachinesClientListAllOptions{StatusOnly: new("true")})
	vms, err := account.All(ctx, pager, func(page armcompute.VirtualMachinesClientListAllResponse) []*armcompute.VirtualMachine {
		return page.Value
	})
	byGroup := map[string][]*armcompute.VirtualMachine{}
	for _, vm := range vms {
		group, _, _ := strings.Cut(strings.ToLower(account.Value(vm.ID)), "/providers/microsoft.compute/")
		byGroup[group] = append(byGroup[group], vm)
	}
	var listings []platform.Listing
	for _, group := range groups {
		if region != "" && !strings.EqualFold(region, account.Value(group.Location)) {
			continue
		}
		for id := range layout.Tags(group.Tags).Clusters() {
			if t := (target{names: layout.For(id)}); t.claims(group) {
				listings = append(listings, t.at(group).listing(byGroup[strings.ToLower(account.Value(group.ID))]))
			}
		}
	}
	slices.SortFunc(listings, func(a, b platform.Listing) int { return cmp.Compare(a.InfraID, b.InfraID) })
	return listings, err
}

// listing counts the cluster's among the group's machines. They are listed without their tags, so where those would decide, all count.
func (h *home) listing(vms []*armcompute.VirtualMachine) platform.Listing {
	id := h.names.InfraID
	listing := platform.Listing{InfraID: id, Name: id, Platform: string(installconfig.PlatformAzure), Region: account.Value(h.group.Location)}
	if name, _, recorded := strings.Cut(h.tags.Get(layout.DomainTag), "."); recorded {
		listing.Name = name
	} else if i := strings.LastIndex(id, "-"); i > 0 {
		listing.Name = id[:i]
	}
	for _, vm := range vms {
		if h.byTag() || h.owns(vm.ID, vm.Tags) {
			listing.Machines++
			if state, _ := stateOf(vm); state == platform.Running {
				listing.Running++
			}
		}
	}
	return listing
}
