package inspect

import (
	"context"
	"slices"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v9"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v8"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/privatedns/armprivatedns"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resources/armresources/v3"
	"golang.org/x/sync/errgroup"

	"slipway/internal/platform/azure/account"
	"slipway/internal/platform/azure/layout"
)

// cluster is what a resource group holds of one. A supplied group may hold other things too.
type cluster struct {
	names     layout.Names
	all       []*armresources.GenericResourceExpanded
	machines  []*armcompute.VirtualMachine
	nics      []*armnetwork.Interface
	balancers []*armnetwork.LoadBalancer
	// links holds those of each private zone, by the zone's name.
	links map[string][]*armprivatedns.VirtualNetworkLink
}

// read takes four lists, however many machines there are, and one for each private zone.
func read(ctx context.Context, a *account.Account, group, infraID string) (*cluster, error) {
	c := &cluster{names: layout.For(infraID), links: map[string][]*armprivatedns.VirtualNetworkLink{}}
	lists, ctx := errgroup.WithContext(ctx)
	lists.Go(func() (err error) {
		c.machines, err = account.All(ctx, account.Client(a, armcompute.NewVirtualMachinesClient).NewListPager(group, nil),
			func(page armcompute.VirtualMachinesClientListResponse) []*armcompute.VirtualMachine {
				return page.Value
			})
		c.machines = slices.DeleteFunc(c.machines, func(vm *armcompute.VirtualMachine) bool { return !c.owns(vm.Name, vm.Tags) })
		return err
	})
	lists.Go(func() (err error) {
		c.nics, err = account.All(ctx, account.Client(a, armnetwork.NewInterfacesClient).NewListPager(group, nil),
			func(page armnetwork.InterfacesClientListResponse) []*armnetwork.Interface { return page.Value })
		return err
	})
	lists.Go(func() (err error) {
		c.balancers, err = account.All(ctx, account.Client(a, armnetwork.NewLoadBalancersClient).NewListPager(group, nil),
			func(page armnetwork.LoadBalancersClientListResponse) []*armnetwork.LoadBalancer { return page.Value })
		c.balancers = slices.DeleteFunc(c.balancers, func(lb *armnetwork.LoadBalancer) bool { return !c.owns(lb.Name, lb.Tags) })
		return err
	})
	lists.Go(func() (err error) {
		c.all, err = account.All(ctx, account.Client(a, armresources.NewClient).NewListByResourceGroupPager(group, nil),
			func(page armresources.ClientListByResourceGroupResponse) []*armresources.GenericResourceExpanded {
				return page.Value
			})
		if err != nil {
			return err
		}
		return c.readLinks(ctx, a, group)
	})
	return c, lists.Wait()
}

func (c *cluster) readLinks(ctx context.Context, a *account.Account, group string) (err error) {
	for _, zone := range c.ofType(layout.PrivateZones) {
		name := account.Value(zone.Name)
		c.links[name], err = account.All(ctx, account.Client(a, armprivatedns.NewVirtualNetworkLinksClient).NewListPager(group, name, nil),
			func(page armprivatedns.VirtualNetworkLinksClientListResponse) []*armprivatedns.VirtualNetworkLink {
				return page.Value
			})
		if err != nil {
			return err
		}
	}
	return nil
}

// owns goes by the name where no tag says, as for all that the managed service makes.
func (c *cluster) owns(name *string, tags layout.Tags) bool {
	id := c.names.InfraID
	return tags.OwnedBy(id) || tags.Neighbour(id) == "" && strings.HasPrefix(strings.ToLower(account.Value(name))+"-", id+"-")
}

func (c *cluster) ofType(kind layout.Type) []*armresources.GenericResourceExpanded {
	return slices.DeleteFunc(slices.Clone(c.all), func(r *armresources.GenericResourceExpanded) bool { return !kind.Is(account.Value(r.Type)) })
}

func (c *cluster) isMaster(vm *armcompute.VirtualMachine) bool {
	return strings.HasPrefix(account.Value(vm.Name), c.names.InfraID+"-master")
}

// nicsOf follows a machine's references.
func (c *cluster) nicsOf(vm *armcompute.VirtualMachine) (nics []*armnetwork.Interface) {
	for _, reference := range account.Value(account.Value(vm.Properties).NetworkProfile).NetworkInterfaces {
		if i := slices.IndexFunc(c.nics, func(nic *armnetwork.Interface) bool { return same(nic.ID, reference.ID) }); i >= 0 {
			nics = append(nics, c.nics[i])
		}
	}
	return nics
}

// joins returns the IDs, in lower case, of the subnets and pools that an interface is in.
func joins(nic *armnetwork.Interface) (subnets, pools []string) {
	for _, configuration := range account.Value(nic.Properties).IPConfigurations {
		properties := account.Value(configuration.Properties)
		subnets = append(subnets, lower(account.Value(properties.Subnet).ID))
		for _, pool := range properties.LoadBalancerBackendAddressPools {
			pools = append(pools, lower(pool.ID))
		}
	}
	return subnets, pools
}

// Azure does not keep the letter case of IDs.
func lower(id *string) string { return strings.ToLower(account.Value(id)) }

func same(a, b *string) bool { return strings.EqualFold(account.Value(a), account.Value(b)) }
