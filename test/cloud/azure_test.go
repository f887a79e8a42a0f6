package cloud_test

import (
	"regexp"
	"strings"
	"testing"

	"slipway/internal/platform/azure/infra"
	"slipway/internal/platform/cloud"
	"slipway/internal/testutil/azuretest"
	"slipway/internal/testutil/cloudtest"
)

// marketplaceRelease has machines boot a marketplace image. For the default release, its disk is copied into a gallery.
const marketplaceRelease = "quay.io/openshift-release-dev/ocp-release:4.21.0-x86_64"

func startAzure(tb testing.TB) cloudtest.Cloud {
	tb.Helper()
	azuretest.NeedBlobs(tb)
	azure := azuretest.New(tb)
	azure.Marketplace = true
	return azure
}

func TestAzure(t *testing.T) {
	runSuite(t, subject{platform: "azure", start: startAzure, discoveryCalls: 3, singleLook: "GET Microsoft.Network/routeTables"})
}

// Each long-running operation is accepted and then fails, once, in a subscription that is throttled.
func TestAzureRecoversFromEveryLateFailure(t *testing.T) {
	t.Parallel()
	clean := newUser(t, startAzure(t), "demo", small)
	clean.run("create ignition-configs")
	azure := azuretest.New(t)
	u := userIn(t, azure, clean.copyDir())
	empty := azure.Inventory()
	for _, call := range cloudtest.Mutations(clean.run("create infrastructure").calls) {
		azure.FailLate("^PUT .*"+regexp.QuoteMeta(call.Target)+"$", "InternalExecutionError", "It failed late.")
	}
	azure.FailLate("^DELETE .*/virtualMachines/", "InternalExecutionError", "It failed late.")
	azure.FailLate("^DELETE .*-rg$", "InternalExecutionError", "It failed late.")
	azure.Throttle(200)

	runs := 1
	for ; ; runs++ {
		done := u.try(t.Context(), "create infrastructure")
		if done.err == nil {
			break
		}
		if !strings.Contains(done.stderr, "It failed late") || runs > 50 {
			t.Fatalf("run %d: %v\n%s", runs, done.err, done.stderr)
		}
	}
	if runs == 1 {
		t.Error("no failure was noticed")
	}
	u.expectInventory("after create", clean.cloud.Inventory())
	u.run("destroy cluster")
	u.expectInventory("after destroy", empty)
}

func BenchmarkAzureDelays(b *testing.B) {
	for name, release := range map[string]string{"gallery": "", "marketplace": marketplaceRelease} {
		b.Run(name, func(b *testing.B) {
			benchmarkDelays(b, timing{
				start: startAzure, release: release, provisioner: infra.Provisioner{},
				scale: 0.15, createPath: azuretest.CreatePath(release != ""), destroyPath: azuretest.DestroyPath(),
				// Cluster API's provider goes through its services in turn. Only then does the installer begin on the image.
				stages: [][]cloud.Kind{
					{"managed identity", "role assignment"},
					{"security group", "route table", "virtual network", "public IP address"},
					{"load balancer"},
					{"private DNS zone", "private DNS link"},
					{"storage account", "blob container", "blob", "image gallery", "image definition", "image version"},
					{"private DNS record", "public DNS record"},
					{"network interface", "virtual machine"},
				},
			})
		})
	}
}
