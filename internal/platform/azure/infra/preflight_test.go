package infra_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"slipway/internal/platform/azure/capi"
	"slipway/internal/platform/azure/infra"
	"slipway/internal/platform/azure/layout"
	"slipway/internal/platform/cloud"
	"slipway/internal/preflight"
	"slipway/internal/testutil/azuretest"
	"slipway/internal/testutil/cloudtest"
)

// expectVerdicts takes a part of each line "STATUS SUBJECT: DETAIL" of the checks that should not pass.
func (f *fixture) expectVerdicts(want ...string) {
	f.Helper()
	var got []string
	for _, c := range provisioner.Preflight(f.Context(), f.order.Cluster) {
		if c.Status != preflight.Passed {
			got = append(got, fmt.Sprintf("%s %s: %s", c.Status, c.Subject, c.Detail))
		}
	}
	if !slices.EqualFunc(got, want, func(line, part string) bool { return strings.Contains(line, f.expand(part)) }) {
		f.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestPreflightCountsThePeakLessWhatIsOurs(t *testing.T) {
	f := start(t).configure(cloudtest.Shape{}, "{}")
	f.azure.Seed(azuretest.Cluster{Name: "old", InfraID: "old-b2c4d", Generation: azuretest.Release421})
	f.azure.SetQuota("cores", 24+44)
	f.azure.SetQuota("standardDSv3Family", 24+43)
	f.azure.SetQuota("PublicIPAddresses", 2+2)
	f.expectVerdicts("needs 3 more, but 2 of the 4 allowed", "needs 44 more, but 24 of the 67 allowed in centralus")

	f.azure.SetQuota("standardDSv3Family", 24+44)
	f.azure.SetQuota("PublicIPAddresses", 2+3)
	f.expectVerdicts()
	f.create()
	f.expectVerdicts()
	f.azure.SetQuota("cores", 24+43)
	f.expectVerdicts("needs 12 more, but 56 of the 67")
}

func TestPreflightFindsEachObstacle(t *testing.T) {
	f := start(t)
	group := f.azure.SuppliedGroup("mine")
	f.configure(small, inMyGroup).expectVerdicts()

	f.azure.Patch(group, "tags: {kubernetes.io_cluster.other-x2x4x: owned}")
	f.expectVerdicts("failed resource group mine: cannot use the resource group mine: it is claimed by the cluster other-x2x4x")
	f.azure.Delete(group)
	f.expectVerdicts("it does not exist")
	f.azure.Put(group, "location: eastus")
	f.expectVerdicts("it is in eastus, and the cluster in centralus")
	f.azure.Delete(group)
	f.azure.Put(group, "{}")
	for i := range 45 {
		f.azure.Patch(group, "tags: {tag%d: value}", i)
	}
	f.expectVerdicts("more than the 50 that Azure allows")
	f.azure.Delete(group)
	f.azure.Put(group, "{}")

	f.azure.Deny("Microsoft.Authorization/roleAssignments/write", "Microsoft.Resources/subscriptions/resourceGroups/delete", "Microsoft.Compute/locations/*")
	f.azure.TakeAccountName(layout.For(f.order.InfraID).StorageAccount)
	f.azure.Put(publicRecord("A/api.demo"), "properties: {TTL: 60, ARecords: [{ipv4Address: 192.0.2.1}]}")
	f.azure.Put(publicRecord("A/*.apps.demo"), "properties: {TTL: 60, ARecords: [{ipv4Address: 192.0.2.1}], metadata: {kubernetes.io_cluster.demo-other: owned}}")
	f.azure.Faults().Inject(func(call cloudtest.Call) cloudtest.Fault {
		if strings.HasSuffix(call.Name, "usages") {
			return cloudtest.FailBefore
		}
		return cloudtest.None
	})
	f.azure.Faults().Take()
	f.expectVerdicts(
		"failed permissions for the machines' identity: the credentials lack Microsoft.Authorization/roleAssignments/write in mine",
		"warning permissions for preflight", "warning permissions for destroying", "unchecked quota", "is taken",
		"failed api.demo.example.com: it exists already", "failed *.apps.demo.example.com: it belongs to the cluster demo-other")
	if changed := cloudtest.Mutations(f.azure.Faults().Take()); len(changed) > 0 {
		t.Errorf("preflight called %s", changed)
	}
}

func TestPreflightFindsTheInternalAddressTaken(t *testing.T) {
	f := start(t)
	f.azure.SeedNetwork()
	f.configure(shared, "{}")
	address := f.order.Documents.OfKind(cloud.InfraGroup, capi.ClusterKind)[0].Text("spec.networkSpec.apiServerLB.frontendIPs[0].privateIP")
	f.azure.Put(azuretest.ID("net-rg", "Microsoft.Network/networkInterfaces/squatter"),
		"properties: {ipConfigurations: [{name: first, properties: {subnet: {id: %s}, privateIPAllocationMethod: Static, privateIPAddress: %s}}]}",
		f.id("subnets/control-subnet"), address)
	f.expectVerdicts("is in use in shared-vnet; change privateIP")
	f.createFails("in use")

	f.edit("AzureCluster @", `"`+address+`"`, `"10.20.0.9"`)
	f.create()
	f.expectVerdicts()
	f.expect(map[string]string{"A/api-int properties.aRecords.ipv4Address": "10.20.0.9"})
}

// expectListedActions checks that every permission which the server was asked for is one that the docs list.
func (f *fixture) expectListedActions() {
	f.Helper()
	_, groups := infra.Needs()
	listed := slices.Concat(groups...)
	for _, action := range f.azure.Actions() {
		// Emptying a supplied group takes whatever deletes its contents, as the docs say.
		if strings.HasSuffix(action, "/delete") && f.azure.Get(azuretest.GroupID("mine")) != nil {
			continue
		}
		if !slices.ContainsFunc(listed, func(other string) bool { return strings.EqualFold(action, other) }) {
			f.Errorf("%s is used, but not listed", action)
		}
	}
}

func TestDocsListThePermissions(t *testing.T) {
	var table strings.Builder
	purposes, groups := infra.Needs()
	for i, purpose := range purposes {
		fmt.Fprintf(&table, "# For %s\n%s\n", purpose, strings.Join(groups[i], "\n"))
	}
	if docs := must(os.ReadFile("../../../../docs/azure-permissions.txt")); string(docs) != table.String() {
		t.Errorf("docs/azure-permissions.txt should be:\n%s", &table)
	}
}
