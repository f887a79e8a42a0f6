package inspect

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v9"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v8"

	"slipway/internal/platform/azure/account"
	"slipway/internal/platform/azure/layout"
)

// interfaces goes from each machine to its interface, and from there to the pools.
func (c *cluster) interfaces() sorting {
	sorted := sorting{}
	noDash := regexp.MustCompile(`^` + regexp.QuoteMeta(c.names.InfraID) + `-master\d+-nic$`)
	for _, vm := range c.machines {
		for _, nic := range c.nicsOf(vm) {
			name := account.Value(nic.Name)
			switch {
			case name == layout.NIC(account.Value(vm.Name)):
				sorted.add(dashed, name)
			case noDash.MatchString(name):
				sorted.add(undashed, name)
			default:
				sorted.add(unknown, name)
			}
		}
		if c.isMaster(vm) && !c.servesAPI(c.nicsOf(vm)) {
			sorted.add(unpooled, account.Value(vm.Name))
		}
	}
	for _, nic := range c.nics {
		// Private links and endpoints have interfaces without machines too, but name them otherwise.
		switch name := account.Value(nic.Name); {
		case account.Value(nic.Properties).VirtualMachine != nil, !c.owns(nic.Name, nic.Tags), !strings.HasSuffix(name, layout.NIC("")):
		case noDash.MatchString(name):
			sorted.add(undashedOrphan, name)
		default:
			sorted.add(dashedOrphan, name)
		}
	}
	return sorted
}

func (c *cluster) servesAPI(nics []*armnetwork.Interface) bool {
	var joined []string
	for _, nic := range nics {
		_, pools := joins(nic)
		joined = append(joined, pools...)
	}
	return !slices.ContainsFunc(c.balancers, func(lb *armnetwork.LoadBalancer) bool {
		return slices.ContainsFunc(apiPools(lb), func(pool string) bool { return !slices.Contains(joined, pool) })
	})
}

func (c *cluster) images() sorting {
	sorted := sorting{}
	for _, vm := range c.machines {
		sorted.add(imageShape(account.Value(account.Value(account.Value(vm.Properties).StorageProfile).ImageReference)), account.Value(vm.Name))
	}
	return sorted
}

func imageShape(image armcompute.ImageReference) *shape {
	is := func(kind layout.Type) bool {
		return strings.Contains(lower(image.ID), strings.ToLower("/"+string(kind)+"/"))
	}
	switch {
	case account.Value(image.Publisher) != "":
		return marketplaceImage
	case is(layout.Galleries):
		return galleryImage
	case is(layout.ManagedImages):
		return managedImage
	default:
		return unknown
	}
}

// identities is empty for a cluster whose machines have none, which is a choice in every layout.
func (c *cluster) identities() sorting {
	sorted := sorting{}
	for _, vm := range c.machines {
		for id := range account.Value(vm.Identity).UserAssignedIdentities {
			if name := path.Base(id); strings.EqualFold(name, c.names.Identity) {
				sorted.add(clusterIdentity, c.names.Identity)
			} else {
				sorted.add(usersIdentity, name)
			}
		}
	}
	return sorted
}
