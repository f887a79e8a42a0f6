package infra_test

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"slipway/internal/document"
	"slipway/internal/platform"
	"slipway/internal/platform/azure/layout"
	"slipway/internal/platform/cloud"
	"slipway/internal/testutil/azuretest"
	"slipway/internal/testutil/cloudtest"
)

const (
	firstMaster = "virtualMachines/@-master-0 "
	masterPools = "networkInterfaces/@-master-0-nic properties.ipConfigurations.properties.loadBalancerBackendAddressPools.id"
	frontends   = "loadBalancers/@ properties.frontendIPConfigurations.name"
	natRules    = "loadBalancers/@ properties.inboundNatRules.name"
	rules       = "networkSecurityGroups/@-nsg properties.securityRules.name"
)

func TestWaysInAndOut(t *testing.T) {
	for name, v := range map[string]struct {
		shape    cloudtest.Shape
		settings string
		want     map[string]string
	}{
		"internal, out through the load balancer": {shared, "publish: Internal", map[string]string{
			frontends: "@-frontEnd", masterPools: "@-internal @-outbound-lb-outboundBackendPool", natRules: "", rules: "",
			"CNAME/api.demo name": "", "virtualNetworks/@-vnet name": "", "virtualNetworkLinks/shared-vnet-link properties.virtualNetwork.id": "shared-vnet",
		}},
		"only the API is public": {small, "{publish: Mixed, operatorPublishingStrategy: {ingress: Internal}}", map[string]string{
			frontends: "@-frontEnd public-lb-ip-v4", rules: "apiserver_in @_ssh_in", "CNAME/api.demo name": "api.demo",
		}},
		"public, out by the user's routes": {shared, "platform: {azure: {outboundType: UserDefinedRouting}}", map[string]string{
			frontends: "public-lb-ip-v4", masterPools: "@ @-internal", natRules: "@_ssh_in", "loadBalancers/@ properties.outboundRules.name": "",
			"CNAME/api.demo properties.CNAMERecord.cname": "@.centralus.cloudapp.azure.com",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			f := start(t)
			f.azure.SeedNetwork()
			before := f.azure.Inventory()
			f.configure(v.shape, v.settings).create()
			f.expect(v.want)
			if again := f.create(); len(again) > 0 {
				t.Errorf("a second run made:\n%s", again)
			}
			f.destroyTo(lost(f.order.InfraID), before)
		})
	}
}

func TestEditsTakeEffect(t *testing.T) {
	f := start(t).configure(small, "{}")
	const cluster, master = "AzureCluster @", "AzureMachine @-master-0"
	f.edit(cluster, `"10.0.0.100"`, `"10.0.0.77"`)
	f.edit(cluster, `"10.0.128.0/17"`, `"10.0.192.0/18"`)
	f.edit(cluster, `"frontendIPsCount":1`, `"frontendIPsCount":1,"idleTimeoutInMinutes":9`)
	f.edit(cluster, `"securityRules":[`, `"securityRules":[{"name":"metrics","priority":300,"direction":"Inbound","protocol":"Tcp",`+
		`"source":"192.0.2.0/24","sourcePorts":"*","destination":"*","destinationPorts":"9100"},`)
	f.edit(master, `"failureDomain":"1"`, `"failureDomain":"3","dataDisks":[{"nameSuffix":"etcd","diskSizeGB":64,"lun":0}]`)
	f.edit(master, `"diskSizeGB":1024`, `"diskSizeGB":300`)
	f.edit(master, `"Standard_D8s_v3"`, `"Standard_D16s_v5"`)
	f.edit("AzureMachine @-bootstrap", `"allocatePublicIP":true`, `"allocatePublicIP":false`)
	f.create()
	f.expect(map[string]string{
		"A/api-int properties.aRecords.ipv4Address":                                                "10.0.0.77",
		"loadBalancers/@-internal properties.frontendIPConfigurations.properties.privateIPAddress": "10.0.0.77",
		"loadBalancers/@ properties.outboundRules.properties.idleTimeoutInMinutes":                 "9",
		"subnets/@-worker-subnet properties.addressPrefix":                                         "10.0.192.0/18",
		firstMaster + "properties.hardwareProfile.vmSize":                                          "Standard_D16s_v5",
		firstMaster + "properties.storageProfile.osDisk.diskSizeGB":                                "300",
		firstMaster + "properties.storageProfile.dataDisks.name":                                   "@-master-0_etcd",
		firstMaster + "zones": "3", rules: "apiserver_in metrics", natRules: "",
	})

	made := f.azure.Inventory()
	for _, change := range []struct{ object, old, replacement, want string }{
		{master, `"failureDomain":"3"`, `"failureDomain":"2"`, "@-master-0: it is in zone 3, but its AzureMachine says 2"},
		{master, `"Standard_D16s_v5"`, `"Standard_D8s_v3"`, "it is a Standard_D16s_v5"},
		{cluster, `"10.0.0.77"`, `"10.0.0.78"`, "it has the address 10.0.0.77"},
		{cluster, `"10.0.192.0/18"`, `"10.0.128.0/18"`, "has the range 10.0.192.0/18"},
		{cluster, `"192.0.2.0/24"`, `"192.0.2.0/25"`, "its rule metrics"},
		{master, `"cachingType"`, `"cacheType"`, "spec.osDisk.cacheType: is not a field that Slipway acts on"},
	} {
		f.edit(change.object, change.old, change.replacement)
		f.expectError(provisioner.Admit(t.Context(), f.order), change.want)
		f.edit(change.object, change.replacement, change.old)
	}
	f.order.Ignition["bootstrap"] = []byte(`{"for": "another"}`)
	f.expectError(provisioner.Admit(t.Context(), f.order), "booted from another bootstrap.ign")
	f.order.Ignition["master"] = bytes.Repeat([]byte{' '}, 1<<16)
	f.expectError(provisioner.Admit(t.Context(), f.order), "Azure takes 65535")
	f.expectInventory(made)
}

func TestMastersAreNotMadeWithoutABootstrapMachine(t *testing.T) {
	f := start(t).configure(small, "{}")
	f.order.Documents = slices.DeleteFunc(f.order.Documents, func(o *document.Object) bool { return o.Name == f.expand("@-bootstrap") })
	f.expectError(provisioner.Admit(t.Context(), f.order), "lacks the AzureCluster, the bootstrap machine or the masters")
}

func TestWhatFailedLateIsMended(t *testing.T) {
	f := start(t).configure(small, "{}")
	for _, broken := range []string{"loadBalancers/@-internal$", "virtualMachines/@-master-0$", "virtualMachines/@-bootstrap$"} {
		f.azure.FailLate(f.expand("PUT .*/"+broken), "AllocationFailed", "There is no room.")
	}
	f.createFails("cannot create the load balancer @-internal: There is no room (AllocationFailed)")
	f.createFails("There is no room")
	// The first machine to fail may have cut the other's call short.
	if _, err := provisioner.Create(t.Context(), f.order); err != nil {
		f.expectError(err, "There is no room")
	}
	f.create()
	f.expect(map[string]string{
		"loadBalancers/@-internal properties.provisioningState":    "Succeeded",
		"virtualMachines/@-bootstrap properties.provisioningState": "Succeeded",
		firstMaster + "properties.provisioningState":               "Succeeded",
	})
	for _, exchange := range f.azure.Traffic() {
		if exchange.Method == http.MethodDelete && !strings.Contains(exchange.URL, "-bootstrap") {
			t.Errorf("only the bootstrap machine may be replaced, but there was a DELETE of %s", exchange.URL)
		}
	}
}

func TestMendingKeepsWhatTheClusterAdded(t *testing.T) {
	f := start(t).configure(small, "{}")
	f.create()
	f.azure.SeedOperators("demo", f.order.InfraID)
	f.azure.Patch(f.id("loadBalancers/@"), "tags: {added: later}")
	whole := f.azure.IDs("")
	f.azure.Delete(f.id("securityRules/apiserver_in"))
	f.azure.Delete(f.id("loadBalancingRules/api-v4"))
	f.azure.Stop(f.id("virtualMachines/@-master-0"))

	if mended := f.create(); len(mended) != 2 {
		t.Errorf("want the security group and the load balancer, got:\n%s", mended)
	}
	f.expectIDs(whole)
	f.expect(map[string]string{"loadBalancers/@ tags.added": "later"})
	if i := slices.IndexFunc(must(provisioner.Machines(t.Context(), f.order.Cluster)), func(m platform.Machine) bool { return m.State != platform.Running }); i >= 0 {
		t.Errorf("machine %d is not running", i)
	}
}

func TestOperationsUnderWayAreAwaited(t *testing.T) {
	f := start(t).configure(small, "{}")
	f.azure.Behave(cloudtest.Behaviour{TimeScale: 0.004, Lag: 500 * time.Millisecond, PageSize: 2})
	ctx, kill := context.WithCancel(t.Context())
	defer kill()
	hung := f.azure.Faults().Inject(func(call cloudtest.Call) cloudtest.Fault {
		if call.Name == "PUT Microsoft.Compute/virtualMachines" {
			return cloudtest.HangAfter
		}
		return cloudtest.None
	})
	go func() {
		select {
		case <-hung:
			kill()
		case <-ctx.Done():
		}
	}()
	if _, err := provisioner.Create(ctx, f.order); err == nil {
		t.Fatal("the run was not cut short")
	}
	f.azure.Faults().Inject(nil)
	f.azure.Faults().Take()
	begun := slices.DeleteFunc([]string{f.id("virtualMachines/@-master-0"), f.id("virtualMachines/@-bootstrap")}, func(id string) bool { return id == "" })
	for _, change := range f.create() {
		if slices.Contains(begun, f.id("virtualMachines/"+change.Name)) {
			t.Errorf("%s was made twice", change.Name)
		}
	}
	for _, id := range begun {
		if state := f.azure.Get(id).Text("properties.provisioningState"); state != "Succeeded" {
			t.Errorf("%s is still %s", id, state)
		}
	}
}

func TestNothingOfAnothersIsOverwritten(t *testing.T) {
	f := start(t)
	f.azure.SuppliedGroup("mine")
	guard := azuretest.ID("mine", "Microsoft.Network/privateDnsZones/demo.example.com")
	f.azure.Put(guard, "tags: {owner: me}")
	before := f.azure.Inventory()
	f.configure(small, inMyGroup).createFails("the group has one of that name which is not the cluster's")
	f.destroyTo(f.order.Cluster, before)

	f.azure.Delete(guard)
	f.azure.Put(azuretest.ID(azuretest.ZoneGroup, "Microsoft.Network/dnszones/example.com/CNAME/api.demo"),
		"properties: {TTL: 60, CNAMERecord: {cname: elsewhere.example.net}, metadata: {kubernetes.io_cluster.demo-other: owned}}")
	before = f.azure.Inventory()
	f.createFails("it belongs to the cluster demo-other")
	f.destroyTo(f.order.Cluster, before)
}

func TestWhatPassesIsOutwaited(t *testing.T) {
	f := start(t).configure(small, "{}")
	f.azure.FailLate("PUT .*-master-0-nic$", "Canceled", "Operation was canceled.")
	f.azure.FailLate("PUT .*-link$", "ParentResourceNotFound", "The zone was not found.")
	f.create()
	f.expect(map[string]string{"networkInterfaces/@-master-0-nic properties.provisioningState": "Succeeded"})
}

func TestMasterThatNeverChecksIn(t *testing.T) {
	f := start(t).configure(small, "{}")
	// A master that started now would wait in vain for the bootstrap machine. Storage fails only once all else is ready.
	plan := must(provisioner.Plan(t.Context(), f.order))
	step := func(name string) *cloud.Step {
		return plan.Steps[slices.IndexFunc(plan.Steps, func(step *cloud.Step) bool { return step.Name == f.expand(name) })]
	}
	step("bootstrap.ign").After(plan.Await(step("@-master-0-nic"), func(context.Context) (bool, error) {
		time.Sleep(500 * time.Millisecond)
		return false, errors.New("there is no storage")
	}))
	_, err := plan.Run(t.Context(), f.order)
	f.expectError(err, "there is no storage")
	f.expect(map[string]string{firstMaster + "name": ""})

	f.azure.FailLate("PUT .*-master-0$", "OSProvisioningTimedOut", "It did not finish in the allotted time.")
	const where = " --subscription " + azuretest.Subscription + " --resource-group @-rg --name @-master-0"
	const deletion = "\n  az vm delete --yes" + where + "\n  az disk delete --yes" + where + "_OSDisk"
	_, err = provisioner.Create(t.Context(), f.order)
	f.expectError(err, `"slipway gather bootstrap" shows why`)
	f.expectError(err, deletion)
	f.azure.FailLate("PUT .*-master-0$", "InternalExecutionError", "It failed in another way.")
	f.createFails(deletion)
	f.azure.Delete(f.id("virtualMachines/@-master-0"))
	if disk := f.id("disks/@-master-0_OSDisk"); disk != "" {
		f.azure.Delete(disk)
	}
	f.create()
	f.expect(map[string]string{firstMaster + "properties.provisioningState": "Succeeded"})
}

func TestCustomerKeyEncryptsTheStorageAccount(t *testing.T) {
	f, _, _ := supply(t)
	before := f.azure.Inventory()
	f.configure(small, `
platform:
  azure:
    resourceGroupName: mine
    customerManagedKey: {keyVault: {resourceGroup: mine, name: owners-vault, keyName: storage}, userAssignedIdentityKey: owners-identity}`).create()
	stored := "storageAccounts/" + layout.For(f.order.InfraID).StorageAccount + " "
	f.expect(map[string]string{
		stored + "identity.type":                                        "UserAssigned",
		stored + "properties.encryption.keySource":                      "Microsoft.Keyvault",
		stored + "properties.encryption.keyvaultproperties.keyvaulturi": "https://owners-vault.vault.azure.net",
		stored + "properties.encryption.keyvaultproperties.keyname":     "storage",
		stored + "properties.encryption.identity.userAssignedIdentity":  "owners-identity",
	})
	if again := f.create(); len(again) > 0 {
		t.Errorf("a second run made:\n%s", again)
	}
	f.order.Config.Platform.Azure.CustomerManagedKey = nil
	f.expectError(provisioner.Admit(t.Context(), f.order), "it is encrypted with another key")
	f.destroyTo(f.order.Cluster, before)
}
