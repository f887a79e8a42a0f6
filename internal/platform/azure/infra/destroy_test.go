package infra_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"slipway/internal/platform"
	"slipway/internal/testutil/azuretest"
	"slipway/internal/testutil/cloudtest"
)

const emptyDisk = "properties: {diskSizeGB: 8, creationData: {createOption: Empty}}"

func publicRecord(typeAndName string) string {
	return azuretest.ID(azuretest.ZoneGroup, "Microsoft.Network/dnszones/example.com/"+typeAndName)
}

func TestSuppliedGroupKeepsAllThatIsNotTheClusters(t *testing.T) {
	f := start(t)
	f.azure.SuppliedGroup("mine")
	// So many take more than one tag to record.
	for i := range 40 {
		f.azure.Put(azuretest.ID("mine", fmt.Sprint("Microsoft.Compute/disks/data-", i)), emptyDisk)
	}
	gallery := f.azure.Put(azuretest.ID("mine", "Microsoft.Compute/galleries/owners"), "{}")
	later := map[string]string{
		gallery + "/images/later":                                  "properties: {osType: Linux, osState: Generalized, identifier: {publisher: a, offer: b, sku: c}}",
		azuretest.ID("mine", "Microsoft.Compute/disks/neighbours"): emptyDisk + "\ntags: {kubernetes.io_cluster.other-x2x4x: owned}",
	}
	for id, body := range later {
		f.azure.Put(id, "%s", body)
	}
	want := f.azure.Inventory()
	for id := range later {
		f.azure.Delete(id)
	}

	f.azure.Marketplace = false
	f.configure(small, inMyGroup)
	if changes, err := f.destroy(f.order.Cluster); err != nil || len(changes) > 0 {
		t.Fatalf("before the group was claimed, destroy gave %v and:\n%s", err, changes)
	}
	f.create()
	f.azure.SeedOperators("demo", f.order.InfraID)
	for id, body := range later {
		f.azure.Put(id, "%s", body)
	}
	f.destroyTo(lost(f.order.InfraID), want)
	f.destroyTo(f.order.Cluster, want)
}

func TestAsksWhereNothingRecordsWhoseTheGroupIs(t *testing.T) {
	for name, v := range map[string]struct {
		arrange  func(*fixture) platform.Cluster
		question string
		stays    bool
	}{
		"openshift-install's, supplied under the usual name": {func(f *fixture) platform.Cluster {
			return lost(f.inherit(azuretest.Cluster{Generation: azuretest.Release417, Group: "old-b2c4d-rg"}).InfraID)
		}, "nothing records what it held", true},
		"made by hand": {func(f *fixture) platform.Cluster {
			f.azure.Put(azuretest.GroupID("old-b2c4d-rg"), "{}")
			f.azure.Put(azuretest.ID("old-b2c4d-rg", "Microsoft.Compute/disks/data"), emptyDisk)
			cluster := lost("old-b2c4d")
			f.destroyTo(cluster, f.azure.Inventory())
			cluster.Metadata = json.RawMessage(`{"region": "centralus", "cloudName": "AzurePublicCloud", "resourceGroupName": ""}`)
			return cluster
		}, "no installer tagged it", false},
	} {
		t.Run(name, func(t *testing.T) {
			f := start(t)
			removal := platform.Removal{Cluster: v.arrange(f), Confirm: errors.New}
			before := f.azure.Inventory()
			_, err := provisioner.Destroy(t.Context(), removal)
			f.expectError(err, v.question)
			f.expectInventory(before)

			removal.Confirm = func(string) error { return nil }
			must(provisioner.Destroy(t.Context(), removal))
			if left := f.azure.IDs(azuretest.GroupID("old-b2c4d-rg")); len(left) > 1 || (len(left) == 1) != v.stays {
				t.Errorf("these are left: %s", left)
			}
		})
	}
}

func TestPublicRecordsGoOnlyIfTheyAreTheClusters(t *testing.T) {
	f := start(t)
	cluster := f.inherit(azuretest.Cluster{Generation: azuretest.Release45})
	address := f.azure.Get(f.id("publicIPAddresses/@-pip-v4")).Text("properties.ipAddress")
	const record = "properties: {TTL: 60, ARecords: [{ipv4Address: %s}], metadata: {%s}}"
	f.azure.Put(f.id("privateDnsZones/old.example.com")+"/A/*.shard", "properties: {ttl: 60, aRecords: [{ipv4Address: 192.0.2.9}]}")
	f.azure.Put(publicRecord("A/*.shard.old"), record, "192.0.2.9", "")
	f.azure.Put(publicRecord("A/*.elsewhere"), record, "192.0.2.10", "kubernetes.io_cluster.old-b2c4d: owned")
	f.azure.Put(publicRecord("A/*.apps.old"), record, "192.0.2.11", "")
	f.azure.Put(publicRecord("A/api-int.old"), record, "192.0.2.12", "")
	f.azure.Put(publicRecord("A/taken.old"), record, address, "kubernetes.io_cluster.old-newer: owned")
	f.azure.Put(publicRecord("A/vanity"), record, address, "")

	must(f.destroy(cluster))
	f.expect(map[string]string{"dnszones/example.com/CNAME/api.old name": "", "A/*.shard.old name": "", "A/*.elsewhere name": ""})
	for _, name := range []string{"*.apps.old", "api-int.old", "taken.old", "vanity", "www"} {
		f.expect(map[string]string{"A/" + name + " name": name})
	}
}

func TestRecordsAndTagsGoThoughTheGroupWentFirst(t *testing.T) {
	f := start(t)
	f.azure.SeedNetwork()
	f.inherit(azuretest.Cluster{Generation: azuretest.Release417, SharedNetwork: true})
	f.azure.SeedOperators("old", f.order.InfraID)
	f.azure.Delete(f.id("@-rg"))
	if changes := must(f.destroy(lost(f.order.InfraID))); len(changes) != 3 {
		t.Errorf("want two records and the network's tag, got:\n%s", changes)
	}
	if tags := f.azure.Get(azuretest.SharedNetwork).Object("tags"); len(tags) != 1 {
		t.Errorf("the network has the tags %s", tags)
	}
}

func TestGroupOutlastsRecordsThatCannotBeDeleted(t *testing.T) {
	f := start(t)
	cluster := f.inherit(azuretest.Cluster{Generation: azuretest.Release412})
	f.azure.Deny("Microsoft.Network/dnszones/*/delete")
	_, err := f.destroy(cluster)
	f.expectError(err, "the public DNS record api.old.example.com: The client")
	f.expect(map[string]string{"publicIPAddresses/@-pip-v4 name": "@-pip-v4"})
}

func TestGroupThatServesANeighbourIsLeft(t *testing.T) {
	f := start(t)
	cluster := f.inherit(azuretest.Cluster{Generation: azuretest.Release421})
	f.azure.Patch(f.id("virtualNetworks/@-vnet"), "tags: {kubernetes.io_cluster.guest-x2x4x: shared}")
	before := f.azure.Inventory()
	_, err := f.destroy(cluster)
	f.expectError(err, "holds @-vnet, which is tagged for the cluster guest-x2x4x")
	f.expectInventory(before)
}

func TestAROIsNeverDestroyed(t *testing.T) {
	f := start(t)
	f.destroyTo(lost(f.inherit(azuretest.Cluster{Generation: azuretest.ARO1}).InfraID), f.azure.Inventory())
}

func TestOtherSubscriptionIsRefused(t *testing.T) {
	cluster := lost("demo-b2c4d")
	cluster.Metadata = json.RawMessage(`{"region": "centralus", "subscriptionID": "another"}`)
	f := start(t)
	_, err := f.destroy(cluster)
	f.expectError(err, "the cluster is in the subscription another")
}

func TestDeadlineNamesWhatBlocks(t *testing.T) {
	f := start(t)
	cluster := f.inherit(azuretest.Cluster{Generation: azuretest.Release421})
	f.azure.Put(azuretest.ID(azuretest.ZoneGroup, "Microsoft.Network/networkInterfaces/squatter"),
		"properties: {ipConfigurations: [{name: first, properties: {subnet: {id: %s}}}]}", f.id("subnets/@-master-subnet"))
	// The deadline comes as the second try begins, whatever the machine's speed.
	ctx, expire := context.WithTimeout(t.Context(), time.Minute)
	defer expire()
	tries := 0
	f.azure.Faults().Inject(func(call cloudtest.Call) cloudtest.Fault {
		if strings.HasPrefix(call.Name, "DELETE") && strings.HasSuffix(strings.ToLower(call.Name), "resourcegroups") {
			if tries++; tries == 2 {
				expire()
				return cloudtest.HangBefore
			}
		}
		return cloudtest.None
	})
	_, err := provisioner.Destroy(ctx, platform.Removal{Cluster: cluster})
	f.expectError(err, "the resource group @-rg: ")
	f.expectError(err, "squatter")
}

func TestDestroyBootstrapLeavesTheRest(t *testing.T) {
	f := start(t).configure(small, "{}")
	f.create()
	f.azure.SeedOperators("demo", f.order.InfraID)
	want := slices.DeleteFunc(f.azure.IDs(""), func(id string) bool {
		return strings.Contains(id, "-bootstrap") || strings.HasSuffix(id, "_ssh_in") || strings.HasSuffix(id, "/ignition")
	})
	// These are the user's, whatever their names suggest.
	vault := f.azure.Put(azuretest.ID(f.expand("@-rg"), "Microsoft.Storage/storageAccounts/clusterbackups"), "{kind: StorageV2, sku: {name: Standard_LRS}}")
	f.azure.Put(vault+"/blobServices/default/containers/ignition", "{}")
	want = append(append(want, f.azure.IDs(vault)...), f.azure.Put(azuretest.ID(f.expand("@-rg"), f.expand("Microsoft.Compute/disks/@-bootstrap-copy")), emptyDisk))
	f.azure.Announced = []string{"2099-01-01"}
	// An earlier run got this far, so nothing refers to the interface any more.
	f.azure.Delete(f.id("virtualMachines/@-bootstrap"))
	f.azure.Faults().Take()
	f.succeed(provisioner.DestroyBootstrap(t.Context(), lost(f.order.InfraID)))
	f.expectIDs(want)
	for _, call := range cloudtest.Mutations(f.azure.Faults().Take()) {
		if !strings.HasPrefix(call.Name, "DELETE") {
			t.Errorf("%s could undo what the cloud controller did", call)
		}
	}
}

func TestDestroyBootstrapFollowsReferences(t *testing.T) {
	azuretest.NeedBlobs(t)
	for _, generation := range []azuretest.Generation{azuretest.Release412, azuretest.Release417} {
		t.Run(generation.Name, func(t *testing.T) {
			f := start(t)
			cluster := f.inherit(azuretest.Cluster{Generation: generation})
			want := f.azure.IDs("")
			put := func(id, body string, args ...any) string { return f.azure.Put(f.expand(id), f.expand(body), args...) }
			in := azuretest.ID("@-rg", "Microsoft.")
			stored := slices.IndexFunc(f.azure.IDs(""), func(id string) bool { return strings.Contains(id, "/storageAccounts/") })
			put(f.azure.IDs("")[stored]+"/blobServices/default/containers/ignition", "{}")
			put(in+"Network/networkSecurityGroups/@-nsg/securityRules/"+map[string]string{"4.12": "bootstrap_ssh_in", "4.17": "@_ssh_in"}[generation.Name],
				"properties: {priority: 220, direction: Inbound, access: Allow, protocol: Tcp, sourceAddressPrefix: '*', sourcePortRange: '*', "+
					"destinationAddressPrefix: '*', destinationPortRange: '22'}")
			rule := put(in+"Network/loadBalancers/@/inboundNatRules/odd-rule",
				"properties: {protocol: Tcp, frontendPort: 2200, backendPort: 22, frontendIPConfiguration: {id: %s}}", f.id("frontendIPConfigurations/public-lb-ip-v4"))
			address := put(in+"Network/publicIPAddresses/odd-address", "{sku: {name: Standard}, properties: {publicIPAllocationMethod: Static}}")
			nic := put(in+"Network/networkInterfaces/odd-nic",
				"properties: {ipConfigurations: [{name: first, properties: {subnet: {id: %s}, publicIPAddress: {id: %s}, loadBalancerInboundNatRules: [{id: %s}]}}]}",
				f.id("subnets/@-master-subnet"), address, rule)
			put(in+"Compute/virtualMachines/@-bootstrap", `
properties:
  hardwareProfile: {vmSize: Standard_D8s_v3}
  networkProfile: {networkInterfaces: [{id: %s}]}
  osProfile: {computerName: bootstrap, adminUsername: core, adminPassword: never-used}
  storageProfile: {imageReference: {id: %s}, osDisk: {name: odd-disk, createOption: FromImage, managedDisk: {storageAccountType: Premium_LRS}}}`,
				nic, f.id("images/@-gen2"))

			if ssh := must(provisioner.Machines(t.Context(), cluster))[0].PublicSSH; ssh.Port() != 2200 {
				t.Errorf("SSH is at %s", ssh)
			}
			f.succeed(provisioner.DestroyBootstrap(t.Context(), cluster))
			f.expectIDs(want)
		})
	}
}
