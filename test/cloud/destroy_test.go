package cloud_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"slipway/internal/platform"
	"slipway/internal/testutil/cloudtest"
)

// sparesNeighbours gives the cluster one neighbour whose domain ends like its own, and one whose names start like its own.
func (s *suite) sparesNeighbours(t *testing.T) {
	t.Parallel()
	for name, shape := range map[string]cloudtest.Shape{"own network": small, "shared network": {Small: true, SharedNetwork: true}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			cloud := s.seeded(t, shape)
			u, neighbour := newUser(t, cloud, "demo", shape), newUser(t, cloud, "xdemo", shape)
			u.run("create ignition-configs")
			cloud.SeedUpstream(u.infraID(), u.infraID()+"-b2c4d")
			beforeBoth := cloud.Inventory()
			neighbour.run("create infrastructure")
			cloud.SeedOperators("xdemo", neighbour.infraID())
			before := cloud.Inventory()

			u.run("create infrastructure")
			cloud.SeedOperators("demo", u.infraID())
			u.run("destroy cluster")
			u.expectInventory("after destroy", before)
			neighbour.run("destroy cluster")
			u.expectInventory("after the neighbour's destroy", beforeBoth)
		})
	}
}

func (s *suite) dryRuns(t *testing.T) {
	t.Parallel()
	u := s.again(t)
	u.run("create ignition-configs")
	files := u.files()
	planned := decode[platform.Changes](u.runReadOnly("create infrastructure --dry-run -o json"))
	if !maps.Equal(files, u.files()) {
		t.Error("the dry run changed the directory")
	}
	u.expectInventory("after the dry run", s.empty)
	expectDone(t, planned, "Created the ", u.run("create infrastructure"))
	again := u.runReadOnly("create infrastructure --dry-run -o json")
	if left := decode[platform.Changes](again); len(left) > 0 {
		t.Errorf("after create, the plan is still:\n%s", left)
	}
	if looks := slices.DeleteFunc(again.calls, func(call cloudtest.Call) bool { return call.Name != s.singleLook }); len(looks) != 1 {
		t.Errorf("the dry run made the call %s %d times", s.singleLook, len(looks))
	}
	u.runReadOnly("create infrastructure")

	preview := decode[platform.Changes](u.runReadOnly("destroy cluster --dry-run -o json"))
	u.expectInventory("after the preview", s.created)
	expectDone(t, preview, "Deleted the ", u.run("destroy cluster"))
	u.expectInventory("after destroy", s.empty)
}

// expectDone checks that a command told of just the changes that were foretold.
func expectDone(t *testing.T, foretold platform.Changes, verb string, done outcome) {
	t.Helper()
	if told := strings.Count(done.stderr, verb); told == 0 || told != len(foretold) ||
		slices.ContainsFunc(foretold, func(c platform.Change) bool { return !strings.Contains(done.stderr, verb+c.Kind+" "+c.Name+".") }) {
		t.Errorf("the dry run listed\n%s\nbut the command said\n%s", foretold, done.stderr)
	}
}

func (s *suite) destroysLostCluster(t *testing.T) {
	t.Parallel()
	u := s.again(t)
	u.run("create infrastructure")
	u.cloud.SeedOperators("demo", u.infraID())
	stranger := userIn(t, u.cloud, t.TempDir())
	where := fmt.Sprintf(" --platform %s --region %s", s.platform, u.cloud.Region())
	if found := decode[[]platform.Listing](stranger.runReadOnly("list clusters -o json" + where)); len(found) != 1 || found[0].InfraID != u.infraID() {
		t.Errorf("the clusters are %+v, want just %s", found, u.infraID())
	}
	stranger.run("destroy cluster --infra-id " + u.infraID() + where)
	u.expectInventory("after destroy", s.empty)
}

func (s *suite) destroysUpstreamCluster(t *testing.T) {
	t.Parallel()
	const infraID = "demo-b2c4d"
	u := userIn(t, s.start(t), t.TempDir())
	u.write("metadata.json", u.cloud.SeedUpstream("demo", infraID))
	u.cloud.SeedOperators("demo", infraID)
	u.run("destroy cluster")
	u.expectInventory("after destroy", s.empty)
}
