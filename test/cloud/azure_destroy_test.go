package cloud_test

import (
	"strings"
	"testing"

	"slipway/internal/testutil/azuretest"
)

// inherit seeds another installer's cluster with all that its operators make, and returns a user who has its metadata.json.
func inherit(t *testing.T, azure *azuretest.Server, cluster azuretest.Cluster) *user {
	t.Helper()
	u := userIn(t, azure, t.TempDir())
	u.write("metadata.json", azure.Seed(cluster))
	azure.SeedOperators(cluster.Name, cluster.InfraID)
	return u
}

// Each cluster has one neighbour whose domain ends like its own, one whose names start like its own, and one that ARO manages.
func TestAzureDestroysEachGeneration(t *testing.T) {
	t.Parallel()
	for _, generation := range azuretest.Generations {
		for name, shared := range map[string]bool{"own network and metadata": false, "shared network and no metadata": true} {
			t.Run(generation.Name+" "+name, func(t *testing.T) {
				t.Parallel()
				words := "destroy cluster"
				if shared {
					words += " --platform azure --region centralus --infra-id old-b2c4d"
				}
				azure := azuretest.New(t)
				azure.SeedNetwork()
				inherit(t, azure, azuretest.Cluster{Name: "xold", InfraID: "xold-b2c4d", Generation: generation, SharedNetwork: shared})
				inherit(t, azure, azuretest.Cluster{Name: "a.old", InfraID: "old-b2c4d-x9z8w", Generation: azuretest.Release417, SharedNetwork: shared})
				inherit(t, azure, azuretest.Cluster{Name: "aro", InfraID: "aro-b2c4d", Generation: azuretest.ARO2})
				before := azure.Inventory()

				u := inherit(t, azure, azuretest.Cluster{Name: "old", InfraID: "old-b2c4d", Generation: generation, SharedNetwork: shared})
				u.run(words)
				u.expectInventory("after destroy", before)
			})
		}
	}
}

func TestAzureSuppliedGroupKeepsWhatItHeld(t *testing.T) {
	t.Parallel()
	for _, directory := range []string{"kept", "lost"} {
		t.Run("the directory is "+directory, func(t *testing.T) {
			t.Parallel()
			azure := azuretest.New(t)
			azure.SuppliedGroup("mine")
			before := azure.Inventory()
			u := azureUser(t, azure, small, "platform: {azure: {resourceGroupName: mine}}")
			u.run("create infrastructure")
			azure.SeedOperators("demo", u.infraID())
			if directory == "lost" {
				userIn(t, azure, t.TempDir()).run("destroy cluster --platform azure --region centralus --infra-id " + u.infraID())
			} else {
				u.run("destroy cluster")
			}
			u.expectInventory("after destroy", before)
		})
	}
}

// openshift-install does not record what the group held, so only the user can say that all of it may go.
func TestAzureAsksAboutUpstreamsSuppliedGroup(t *testing.T) {
	t.Parallel()
	azure := azuretest.New(t)
	azure.Put(azuretest.GroupID("mine"), "tags: {cost-centre: '42'}")
	before := azure.Inventory()
	u := inherit(t, azure, azuretest.Cluster{Name: "old", InfraID: "old-b2c4d", Generation: azuretest.Release417, Group: "mine"})
	installed := azure.Inventory()

	if done := u.try(t.Context(), "destroy cluster"); done.err == nil || !strings.Contains(done.stderr, "mine") || !strings.Contains(done.stderr, "--yes") {
		t.Errorf("destroy did not ask about the group: %v\n%s", done.err, done.stderr)
	}
	u.expectInventory("without an answer", installed)
	u.run("destroy cluster --yes")
	u.expectInventory("after destroy", before)
}
