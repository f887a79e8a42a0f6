package infra

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v9"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v8"
	"golang.org/x/sync/errgroup"

	"slipway/internal/platform/azure/account"
	"slipway/internal/platform/azure/layout"
	"slipway/internal/preflight"
)

// The quotas that a cluster draws on, beside one for each family of machines.
const (
	quotaCores     = "cores"
	quotaSpotCores = "lowprioritycores"
	quotaMachines  = "virtualmachines"
	quotaAddresses = "publicipaddresses"
	quotaBalancers = "loadbalancers"
	quotaNetworks  = "virtualnetworks"
)

// demand is how much a cluster takes of each quota, by its name in lower case.
type demand map[string]int64

// usage is a quota, in the form that both providers report it.
type usage struct {
	Name                struct{ Value, LocalizedValue string }
	CurrentValue, Limit int64
}

// checkQuota counts all that the cluster has at its peak, less what it has already.
func (b *builder) checkQuota(ctx context.Context) (checks []preflight.Check) {
	var offered skus
	var usages []usage
	var have existing
	var group errgroup.Group
	group.Go(func() (err error) { offered, err = b.azure.SKUs(ctx, b.Location); return err })
	group.Go(func() (err error) { usages, err = b.usages(ctx); return err })
	group.Go(func() (err error) { have, err = b.existing(ctx); return err })
	if err := group.Wait(); err != nil {
		return unchecked(preflight.Quota, "quota in "+b.Location, "the cluster's machines and network", err)
	}
	needed := b.demand(offered)
	have.discount(needed, offered)
	for _, name := range slices.Sorted(maps.Keys(needed)) {
		if i := slices.IndexFunc(usages, func(u usage) bool { return strings.EqualFold(u.Name.Value, name) }); i >= 0 {
			checks = append(checks, usages[i].check(max(needed[name], 0), b.Location))
		}
	}
	return checks
}

func (u usage) check(more int64, region string) preflight.Check {
	var err error
	if more > 0 && u.CurrentValue+more > u.Limit {
		err = fmt.Errorf("the cluster needs %d more, but %d of the %d allowed in %s are in use; ask Azure for a quota of %d or more, or make the cluster smaller",
			more, u.CurrentValue, u.Limit, region, u.CurrentValue+more)
	}
	return preflight.Outcome(preflight.Quota, cmp.Or(u.Name.LocalizedValue, u.Name.Value), fmt.Sprintf("%d more", more), err)
}

func (b *blueprint) demand(offered skus) demand {
	d := demand{quotaBalancers: 1}
	for _, host := range b.hosts {
		d.addMachines(offered, host.VMSize, false, 1)
	}
	for _, set := range b.workers {
		d.addMachines(offered, set.machine().VMSize, set.machine().SpotVMOptions != nil, set.Replicas)
	}
	d[quotaAddresses] = int64(len(b.publicBalancer().FrontendIPConfigurations))
	if b.publicIngress {
		d[quotaAddresses]++
	}
	if d[quotaAddresses] > 0 {
		d[quotaBalancers]++
	}
	gateways := map[string]bool{"": true}
	for _, subnet := range b.Network.Subnets {
		gateways[b.natGatewayOf(subnet)] = true
	}
	d[quotaAddresses] += int64(len(gateways) - 1)
	if !b.Network.VNet.Exists() {
		d[quotaNetworks] = 1
	}
	return d
}

func (d demand) addMachines(offered skus, size string, spot bool, count int64) {
	sku := offered.find("virtualMachines", size)
	cores := capability(sku, "vCPUs") * count
	d[quotaMachines] += count
	if spot {
		d[quotaSpotCores] += cores
		return
	}
	d[quotaCores] += cores
	d[strings.ToLower(account.Value(sku.Family))] += cores
}

// existing is what an earlier run, or the cluster itself, has made.
type existing struct {
	machines  []*armcompute.VirtualMachine
	resources contents
}

func (b *builder) existing(ctx context.Context) (e existing, err error) {
	group, err := getGroup(ctx, b.azure, b.group.Name)
	if err != nil || group == nil || !layout.Tags(group.Tags).OwnedBy(b.names.InfraID) {
		return e, err
	}
	h := target{azure: b.azure, names: b.names}.at(group)
	if e.machines, err = h.machines(ctx); err == nil {
		e.resources, _, err = h.contents(ctx)
	}
	return e, err
}

func (e existing) discount(d demand, offered skus) {
	for _, vm := range e.machines {
		d.addMachines(offered, sizeOf(vm), account.Value(account.Value(vm.Properties).Priority) == armcompute.VirtualMachinePriorityTypesSpot, -1)
	}
	for _, r := range e.resources {
		switch kindOf(account.Value(r.Type)) {
		case kindAddress:
			d[quotaAddresses]--
		case kindBalancer:
			d[quotaBalancers]--
		case kindNetwork:
			d[quotaNetworks]--
		default:
		}
	}
}

func (b *builder) usages(ctx context.Context) ([]usage, error) {
	compute, computeErr := as[[]usage](account.All(ctx, account.Client(b.azure, armcompute.NewUsageClient).NewListPager(b.Location, nil),
		func(page armcompute.UsageClientListResponse) []*armcompute.Usage { return page.Value }))
	network, networkErr := as[[]usage](account.All(ctx, account.Client(b.azure, armnetwork.NewUsagesClient).NewListPager(b.Location, nil),
		func(page armnetwork.UsagesClientListResponse) []*armnetwork.Usage { return page.Value }))
	return append(compute, network...), cmp.Or(computeErr, networkErr)
}
