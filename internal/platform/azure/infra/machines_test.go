package infra_test

import (
	"net/netip"
	"slices"
	"testing"

	"slipway/internal/platform"
	"slipway/internal/testutil/azuretest"
)

func TestMachinesAndTheirConsoles(t *testing.T) {
	f := start(t).configure(small, "{}")
	if machines := must(provisioner.Machines(t.Context(), f.order.Cluster)); len(machines) > 0 {
		t.Errorf("before create, there are %v", machines)
	}
	f.create()
	f.azure.SeedOperators("demo", f.order.InfraID)
	f.azure.Stop(f.id("virtualMachines/@-worker-x7k2p"))
	machines := must(provisioner.Machines(t.Context(), lost(f.order.InfraID)))
	public := netip.MustParseAddrPort(f.azure.Get(f.id("publicIPAddresses/@-pip-v4")).Text("properties.ipAddress") + ":22")
	for i, want := range []platform.Machine{
		{Name: "@-bootstrap", Role: "bootstrap", State: platform.Running, Subnet: []string{"@-master-subnet"}, PublicSSH: public},
		{Name: "@-master-0", Role: "master", State: platform.Running, Subnet: []string{"@-master-subnet"}},
		{Name: "@-worker-x7k2p", Role: "worker", State: platform.Stopped, Subnet: []string{"@-worker-subnet"}},
	} {
		got := machines[i]
		if got.Name != f.expand(want.Name) || got.Role != want.Role || got.State != want.State || got.PublicSSH != want.PublicSSH || !got.Address.IsPrivate() ||
			got.ID != f.id("virtualMachines/"+want.Name) || got.Zone != "1" || got.Type != "Standard_D8s_v3" || !slices.Contains(got.Subnet, f.expand(want.Subnet[0])) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}

	f.azure.SetConsole(machines[0].ID, "Ignition finished\n")
	if log := must(provisioner.Console(t.Context(), f.order.Cluster, machines[0])); string(log) != "Ignition finished\n" {
		t.Errorf("the console has %q", log)
	}

	f.azure.Seed(azuretest.Cluster{Name: "old", InfraID: "old-b2c4d", Generation: azuretest.Release417})
	want := []platform.Listing{
		{Name: "demo", InfraID: f.order.InfraID, Platform: "azure", Region: azuretest.Region, Machines: 3, Running: 2},
		{Name: "old", InfraID: "old-b2c4d", Platform: "azure", Region: azuretest.Region, Machines: 3, Running: 3},
	}
	if got := must(provisioner.List(t.Context(), "")); !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if got := must(provisioner.List(t.Context(), "eastus")); len(got) > 0 {
		t.Errorf("another region has %+v", got)
	}
	f.expectListedActions()
}
