// Package cloud_test runs the real command against each cloud's stand-in.
package cloud_test

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"slipway/internal/cli"
	"slipway/internal/testutil/cloudtest"
)

var exhaustive = flag.Bool("exhaustive", false, "run every case of the checks that otherwise run a sample")

func TestMain(m *testing.M) {
	// Most cases spend their time waiting, so more run at once than there are cores, unless -parallel says otherwise.
	check(flag.Set("test.parallel", "6"))
	testscript.Main(m, map[string]func(){"slipway": func() { os.Exit(cli.Main()) }})
}

// subject is a cloud for the suite to run on.
type subject struct {
	// platform is its name in an install-config.
	platform string
	// start makes an empty account. Several exist at once, and hold clusters of the same name.
	start func(testing.TB) cloudtest.Cloud
	// discoveryCalls is the most that "create manifests" may make for a cluster with the cloud's defaults.
	discoveryCalls int
	// singleLook is a call that one pass over a cluster's plan makes once.
	singleLook string
}

// suite holds what one undisturbed life of a small cluster gives, for the checks to compare with.
type suite struct {
	subject
	// prepared is its install directory before anything was created.
	prepared string
	// empty, created and bootstrapped are inventories.
	empty, created, bootstrapped []string
	// creation lists the mutating calls that made it.
	creation []cloudtest.Call
}

var small = cloudtest.Shape{Small: true}

func runSuite(t *testing.T, subject subject) {
	t.Helper()
	t.Parallel()
	s := &suite{subject: subject}
	s.liveOnce(t)
	t.Run("shuffled replies give the same manifests", s.manifestsIgnoreOrder)
	t.Run("machines are where their manifests say", s.machinesFollowManifests)
	t.Run("every call can be interrupted and resumed", s.resumesAnywhere)
	t.Run("destroy clears up after any interruption", s.destroysFromAnywhere)
	t.Run("destroy spares neighbours and what is shared", s.sparesNeighbours)
	t.Run("dry runs foretell and change nothing", s.dryRuns)
	t.Run("destroy needs no install directory", s.destroysLostCluster)
	t.Run("destroy removes what openshift-install made", s.destroysUpstreamCluster)
	t.Run("an awkward cloud gives the same cluster", s.enduresAwkwardness)
	t.Run("create cluster goes to the end, once", s.createsCluster)
	t.Run("a bootstrap that finished unseen is not begun again", s.noticesFinishedBootstrap)
	t.Run("the bootstrap stays while it is needed", s.keepsNeededBootstrap)
}

func (s *suite) liveOnce(t *testing.T) {
	t.Helper()
	u := newUser(t, s.start(t), "demo", small)
	u.run("create ignition-configs")
	u.forgetFacts() // They may hold IDs, which another account does not have.
	s.prepared, s.empty = u.copyDir(), u.cloud.Inventory()
	s.creation = cloudtest.Mutations(u.run("create infrastructure").calls)
	s.created = u.cloud.Inventory()
	u.startAPI().finishBootstrap()
	u.run("destroy bootstrap")
	s.bootstrapped = u.cloud.Inventory()
	if slices.Equal(s.empty, s.created) || slices.Equal(s.created, s.bootstrapped) {
		t.Fatal("the inventory does not show what the commands did")
	}
	t.Logf("%d mutating calls make %d resources", len(s.creation), len(s.created)-len(s.empty))
}

// again returns a user with a copy of the prepared directory, and an empty account.
func (s *suite) again(t *testing.T) *user {
	t.Helper()
	u := userIn(t, s.start(t), s.prepared)
	u.dir = u.copyDir()
	return u
}

// expectInventory fails the test unless the account holds just what is wanted.
func (u *user) expectInventory(when string, want []string) {
	u.Helper()
	var differences []string
	extra := u.cloud.Inventory()
	for _, line := range want {
		if i := slices.Index(extra, line); i >= 0 {
			extra = slices.Delete(extra, i, i+1)
		} else {
			differences = append(differences, "missing: "+line)
		}
	}
	for _, line := range extra {
		differences = append(differences, "extra:   "+line)
	}
	if len(differences) > 0 {
		u.Fatalf("%s, the account is not as it should be:\n%s", when, strings.Join(differences, "\n"))
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
