package infra

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v9"
	"golang.org/x/sync/errgroup"

	"slipway/internal/platform"
	"slipway/internal/platform/azure/account"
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
