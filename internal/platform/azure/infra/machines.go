package infra

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"net/netip"
	"slices"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/arm"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v9"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v8"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/blob"
	"golang.org/x/sync/errgroup"

	"slipway/internal/installconfig"
	"slipway/internal/platform"
	"slipway/internal/platform/azure/account"
	"slipway/internal/platform/azure/layout"
	"slipway/internal/platform/cloud"
)

// Machines implements platform.Provisioner.
func (Provisioner) Machines(ctx context.Context, cluster platform.Cluster) ([]platform.Machine, error) {
	t, err := locate(ctx, cluster)
	if err != nil {
		return nil, err
	}
	h, err := t.home(ctx)
	if err != nil || h == nil {
		return nil, err
	}
	var vms []*armcompute.VirtualMachine
	var w wiring
	var group errgroup.Group
	group.Go(func() (err error) { vms, err = h.machinesWithState(ctx); return err })
	group.Go(func() (err error) { w.nics, err = h.nics(ctx); return err })
	group.Go(func() (err error) { w.balancers, err = h.balancers(ctx); return err })
	group.Go(func() (err error) { w.addresses, err = h.addresses(ctx); return err })
	if err := group.Wait(); err != nil {
		return nil, err
	}
	machines := make([]platform.Machine, len(vms))
	for i, vm := range vms {
		machines[i] = w.describe(vm, t.names.InfraID)
	}
	slices.SortFunc(machines, func(a, b platform.Machine) int { return cmp.Compare(a.Name, b.Name) })
	return machines, nil
}

// Console implements platform.Consoles.
func (Provisioner) Console(ctx context.Context, cluster platform.Cluster, machine platform.Machine) ([]byte, error) {
	t, err := locate(ctx, cluster)
	if err != nil {
		return nil, err
	}
	id, err := arm.ParseResourceID(machine.ID)
	if err != nil {
		return nil, err
	}
	data, err := account.Client(t.azure, armcompute.NewVirtualMachinesClient).RetrieveBootDiagnosticsData(ctx, id.ResourceGroupName, id.Name,
		&armcompute.VirtualMachinesClientRetrieveBootDiagnosticsDataOptions{SasURIExpirationTimeInMinutes: new(int32(10))})
	if err != nil {
		return nil, account.Explain(err)
	}
	if data.SerialConsoleLogBlobURI == nil {
		return nil, errors.New("its boot diagnostics are off")
	}
	client, err := blob.NewClientWithNoCredential(*data.SerialConsoleLogBlobURI, &blob.ClientOptions{ClientOptions: t.azure.Options})
	if err != nil {
		return nil, account.Explain(err)
	}
	log, err := download(ctx, client)
	// The log is a page blob, filled up with zeros.
	return bytes.TrimRight(log, "\x00"), err
}

// wiring is what connects a group's machines.
type wiring struct {
	nics      []*armnetwork.Interface
	balancers []*armnetwork.LoadBalancer
	addresses []*armnetwork.PublicIPAddress
}

func (w wiring) describe(vm *armcompute.VirtualMachine, infraID string) platform.Machine {
	m := platform.Machine{Name: account.Value(vm.Name), ID: account.Value(vm.ID), Zone: zoneOf(vm), Type: sizeOf(vm), Role: installconfig.WorkerPool}
	m.State, m.Reason = stateOf(vm)
	if m.Name == cloud.BootstrapName(infraID) {
		m.Role = cloud.Bootstrap
	} else if strings.HasPrefix(m.Name, infraID+"-"+master) {
		m.Role = master
	}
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

func zoneOf(vm *armcompute.VirtualMachine) string {
	if len(vm.Zones) == 0 {
		return ""
	}
	return account.Value(vm.Zones[0])
}

func sizeOf(vm *armcompute.VirtualMachine) string {
	return string(account.Value(account.Value(account.Value(vm.Properties).HardwareProfile).VMSize))
}

// stateOf reads the statuses of a machine's instance view, such as PowerState/deallocated. One that is on its way up counts as running.
func stateOf(vm *armcompute.VirtualMachine) (state platform.MachineState, reason string) {
	properties, state := account.Value(vm.Properties), platform.Running
	for _, status := range account.Value(properties.InstanceView).Statuses {
		switch code := account.Value(status.Code); {
		case strings.HasPrefix(code, "ProvisioningState/failed"):
			return platform.Failed, cmp.Or(account.Value(status.Message), code)
		case strings.HasPrefix(code, "PowerState/stop"), strings.HasPrefix(code, "PowerState/deallocat"):
			state = platform.Stopped
		}
	}
	if account.Value(properties.ProvisioningState) == failed {
		return platform.Failed, "Azure could not provision it"
	}
	return state, ""
}

func getMachine(ctx context.Context, azure *account.Account, group, name string) (armcompute.VirtualMachine, error) {
	reply, err := account.Client(azure, armcompute.NewVirtualMachinesClient).Get(ctx, group, name,
		&armcompute.VirtualMachinesClientGetOptions{Expand: new(armcompute.InstanceViewTypesInstanceView)})
	return reply.VirtualMachine, account.Explain(err)
}

// machines lists the cluster's, without their state.
func (h *home) machines(ctx context.Context) ([]*armcompute.VirtualMachine, error) {
	vms, err := list(ctx, account.Client(h.azure, armcompute.NewVirtualMachinesClient).NewListPager(h.name, nil),
		func(page armcompute.VirtualMachinesClientListResponse) []*armcompute.VirtualMachine {
			return page.Value
		})
	return slices.DeleteFunc(vms, func(vm *armcompute.VirtualMachine) bool { return !h.owns(vm.ID, vm.Tags) }), err
}

// machinesWithState asks about each, since a group's list has instance views only for scale sets.
func (h *home) machinesWithState(ctx context.Context) ([]*armcompute.VirtualMachine, error) {
	vms, err := h.machines(ctx)
	if err != nil {
		return nil, err
	}
	var group errgroup.Group
	group.SetLimit(16)
	for i, listed := range vms {
		group.Go(func() error {
			vm, err := getMachine(ctx, h.azure, h.name, account.Value(listed.Name))
			vms[i] = &vm
			_, err = exists(err)
			return err
		})
	}
	err = group.Wait()
	return slices.DeleteFunc(vms, func(vm *armcompute.VirtualMachine) bool { return vm.ID == nil }), err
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
