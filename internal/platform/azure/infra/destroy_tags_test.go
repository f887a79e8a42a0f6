package infra_test

import (
	"slices"
	"strings"
	"testing"

	"slipway/internal/platform"
	"slipway/internal/platform/azure/layout"
	"slipway/internal/testutil/azuretest"
)

// supply starts with a group that holds a disk of the user's, and returns the IDs of both.
func supply(t *testing.T) (f *fixture, group, disk string) {
	t.Helper()
	f = start(t)
	return f, f.azure.SuppliedGroup("mine"), f.azure.Put(azuretest.ID("mine", "Microsoft.Compute/disks/data"), emptyDisk)
}

func TestChangedRecordCostsTheUserNothing(t *testing.T) {
	for name, change := range map[string]string{
		"a part is gone":         "{slipway-held-0: null}",
		"only the claim is left": "{slipway-held-0: null, slipway-held-sum: null, slipway-group: null}",
		"it says created":        "{slipway-group: created}",
	} {
		t.Run(name, func(t *testing.T) {
			f, group, _ := supply(t)
			before := f.azure.Inventory()
			f.configure(small, inMyGroup).create()
			f.azure.Patch(group, "tags: %s", change)
			f.destroyTo(lost(f.order.InfraID), before)
		})
	}
}

// A tool that manages the group may put its tags back as they were, so that the next run records the cluster among what it holds.
func TestClusterGoesThoughItWasRecordedAsHeld(t *testing.T) {
	f, group, _ := supply(t)
	before, tags := f.azure.Inventory(), f.azure.Get(group).Object("tags")
	f.configure(small, inMyGroup).create()
	f.azure.Put(group, "tags: %s", tags)
	f.create()
	foretold := must(provisioner.Destroy(t.Context(), platform.Removal{Cluster: f.order.Cluster, DryRun: true}))
	if !strings.Contains(foretold.String(), f.expand("@-master-0")) {
		t.Errorf("the dry run lists only:\n%s", foretold)
	}
	f.destroyTo(f.order.Cluster, before)
}

func TestTagsThatCameDownFromTheGroupProveNothing(t *testing.T) {
	f, group, disk := supply(t)
	before := f.azure.IDs("")
	f.configure(small, inMyGroup).create()
	f.azure.Patch(disk, "tags: %s", f.azure.Get(group).Object("tags"))
	must(f.destroy(f.order.Cluster))
	f.expectIDs(before)
}

func TestGroupWithCopiedTagsIsLeft(t *testing.T) {
	copyTags := func(f *fixture, from, to string) {
		f.azure.Put(azuretest.GroupID(to), "tags: %s", f.azure.Get(azuretest.GroupID(f.expand(from))).Object("tags"))
		f.azure.Put(azuretest.ID(to, "Microsoft.Compute/disks/backup"), emptyDisk)
	}
	for group, settings := range map[string]string{"@-rg": "{}", "mine": inMyGroup} {
		t.Run("from "+group, func(t *testing.T) {
			f, _, _ := supply(t)
			f.configure(small, settings).create()
			copyTags(f, group, "copy")
			if listed := must(provisioner.List(t.Context(), "")); len(listed) != 1 {
				t.Errorf("the clusters are %+v", listed)
			}
			must(f.destroy(lost(f.order.InfraID)))
			must(f.destroy(lost(f.order.InfraID)))
			f.expect(map[string]string{"disks/backup name": "backup", "virtualMachines/@-master-0 name": ""})
		})
	}
	t.Run("from openshift-install's", func(t *testing.T) {
		f := start(t)
		cluster := f.inherit(azuretest.Cluster{Generation: azuretest.Release412})
		copyTags(f, "@-rg", "copy")
		copyTags(f, "@-rg", "second")
		must(f.destroy(cluster))
		_, err := f.destroy(cluster)
		f.expectError(err, "the resource groups copy and second both have the tag")
		f.expect(map[string]string{"disks/backup name": "backup", "virtualMachines/@-master-0 name": ""})
	})
}

func TestManagedGroupIsRefusedWhateverItsTags(t *testing.T) {
	f := start(t)
	cluster := lost(f.inherit(azuretest.Cluster{Generation: azuretest.ARO2}).InfraID)
	f.azure.Patch(f.id("aro-@"), "tags: {%s: owned}", layout.ClusterTag(cluster.InfraID))
	before := f.azure.Inventory()
	_, err := provisioner.Destroy(t.Context(), platform.Removal{Cluster: cluster, Confirm: func(string) error { return nil }})
	f.expectError(err, "openShiftClusters/old; delete that instead")
	f.expectError(provisioner.DestroyBootstrap(t.Context(), cluster), "is managed by")
	f.expectInventory(before)
}

// The group's tags are written once, so they do not tell of a zone that the cluster was given in a later run.
func TestRecordsGoThoughTheGroupNamesNoZone(t *testing.T) {
	f := start(t)
	f.azure.Put(publicRecord("A/api-int.demo"), "properties: {TTL: 60, ARecords: [{ipv4Address: 10.0.0.100}]}")
	before := f.azure.Inventory()
	f.configure(small, "{}").create()
	f.azure.Patch(f.id("@-rg"), "tags: {%s: null, %s: null}", layout.PublicZoneTag, layout.BaseDomainGroupTag)
	f.destroyTo(lost(f.order.InfraID), before)
}

func TestPrivateClusterNeedsNoRightToZones(t *testing.T) {
	f := start(t)
	f.azure.SeedNetwork()
	before := f.azure.Inventory()
	f.azure.Deny("Microsoft.Network/dnszones/*")
	f.configure(shared, "publish: Internal").create()
	f.azure.Faults().Take()
	earlier := len(f.azure.Traffic())
	f.destroyTo(f.order.Cluster, before)

	searches := slices.DeleteFunc(f.azure.Traffic()[earlier:], func(exchange azuretest.Exchange) bool {
		path, _, _ := strings.Cut(strings.ToLower(exchange.URL), "?")
		return !strings.HasSuffix(path, "/virtualnetworks") && !strings.HasSuffix(path, "/resourcegroups")
	})
	if len(searches) != 1 {
		t.Errorf("the whole subscription's networks or groups were listed %d times", len(searches))
	}
}

func TestRoleGoesThoughItsIdentityWentFirst(t *testing.T) {
	f, _, _ := supply(t)
	before := f.azure.Inventory()
	f.configure(small, inMyGroup).create()
	for _, gone := range []string{"virtualMachines/@-master-0", "virtualMachines/@-bootstrap", "userAssignedIdentities/@-identity"} {
		f.azure.Delete(f.id(gone))
	}
	f.destroyTo(f.order.Cluster, before)
}
