package infra

import (
	"context"
	"net/netip"
	"slices"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v9"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v8"

	"slipway/internal/platform"
	"slipway/internal/platform/azure/account"
	"slipway/internal/platform/azure/layout"
	"slipway/internal/platform/cloud"
)

// wiring is what connects a group's machines.
type wiring struct {
	nics      []*armnetwork.Interface
	balancers []*armnetwork.LoadBalancer
	addresses []*armnetwork.PublicIPAddress
}

func (w wiring) describe(vm *armcompute.VirtualMachine, infraID string) platform.Machine {
	m := platform.Machine{Name: account.Value(vm.Name), ID: account.Value(vm.ID), Zone: zoneOf(vm), Type: sizeOf(vm)}
	m.Role = cloud.RoleOf(infraID, m.Name)
	m.State, m.Reason = stateOf(vm)
	for i, reference := range account.Value(account.Value(vm.Properties).NetworkProfile).NetworkInterfaces {
		j := slices.IndexFunc(w.nics, func(nic *armnetwork.Interface) bool { return sameID(nic.ID, reference.ID) })
		if j < 0 || i > 0 && !account.Value(account.Value(reference.Properties).Primary) {
			continue
		}
		config := primaryConfiguration(w.nics[j])
		m.Address, _ = netip.ParseAddr(account.Value(config.PrivateIPAddress))
		m.Subnet = []string{nameOf(account.Value(account.Value(config.Subnet).ID))}
		m.PublicSSH = w.publicSSH(config)
	}
	return m
}

// publicSSH goes through a NAT rule to its frontend's address, or else to an address of the machine's own.
func (w wiring) publicSSH(config armnetwork.InterfaceIPConfigurationPropertiesFormat) netip.AddrPort {
	for _, l := range w.balancers {
		parts := account.Value(l.Properties)
		for _, rule := range parts.InboundNatRules {
			nat := account.Value(rule.Properties)
			used := slices.ContainsFunc(config.LoadBalancerInboundNatRules, func(other *armnetwork.InboundNatRule) bool { return sameID(other.ID, rule.ID) })
			i := slices.IndexFunc(parts.FrontendIPConfigurations, func(frontend *armnetwork.FrontendIPConfiguration) bool {
				return sameID(frontend.ID, account.Value(nat.FrontendIPConfiguration).ID)
			})
			if !used || i < 0 || account.Value(nat.BackendPort) != layout.SSHPort {
				continue
			}
			if at := w.endpoint(account.Value(parts.FrontendIPConfigurations[i].Properties).PublicIPAddress, account.Value(nat.FrontendPort)); at.IsValid() {
				return at
			}
		}
	}
	return w.endpoint(config.PublicIPAddress, layout.SSHPort)
}

func (w wiring) endpoint(reference *armnetwork.PublicIPAddress, port int32) netip.AddrPort {
	for _, public := range w.addresses {
		address, err := netip.ParseAddr(account.Value(account.Value(public.Properties).IPAddress))
		if err == nil && sameID(public.ID, account.Value(reference).ID) {
			return netip.AddrPortFrom(address, uint16(port))
		}
	}
	return netip.AddrPort{}
}

func sameID(a, b *string) bool { return a != nil && b != nil && strings.EqualFold(*a, *b) }

func primaryConfiguration(nic *armnetwork.Interface) (primary armnetwork.InterfaceIPConfigurationPropertiesFormat) {
	for i, config := range account.Value(nic.Properties).IPConfigurations {
		if properties := account.Value(config.Properties); i == 0 || account.Value(properties.Primary) {
			primary = properties
		}
	}
	return primary
}

func (h *home) nics(ctx context.Context) ([]*armnetwork.Interface, error) {
	return list(ctx, account.Client(h.azure, armnetwork.NewInterfacesClient).NewListPager(h.name, nil),
		func(page armnetwork.InterfacesClientListResponse) []*armnetwork.Interface { return page.Value })
}

func (h *home) balancers(ctx context.Context) ([]*armnetwork.LoadBalancer, error) {
	return list(ctx, account.Client(h.azure, armnetwork.NewLoadBalancersClient).NewListPager(h.name, nil),
		func(page armnetwork.LoadBalancersClientListResponse) []*armnetwork.LoadBalancer { return page.Value })
}

func (h *home) addresses(ctx context.Context) ([]*armnetwork.PublicIPAddress, error) {
	return list(ctx, account.Client(h.azure, armnetwork.NewPublicIPAddressesClient).NewListPager(h.name, nil),
		func(page armnetwork.PublicIPAddressesClientListResponse) []*armnetwork.PublicIPAddress {
			return page.Value
		})
}
