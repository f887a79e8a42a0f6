package cloud_test

import (
	"fmt"
	"maps"
	"os"
	"path"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"slipway/internal/install"
	"slipway/internal/testutil/cloudtest"
)

// shuffles is the number of runs in each of the shapes, in which the cloud chooses the zones.
const shuffles = 100

var spreadShapes = map[string]cloudtest.Shape{"own network": {}, "shared network": {SharedNetwork: true}}

// manifestsIgnoreOrder keeps a directory's identity and secrets from run to run, so that the files can be compared whole.
func (s *suite) manifestsIgnoreOrder(t *testing.T) {
	t.Parallel()
	for name, shape := range spreadShapes {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := newUser(t, s.seeded(t, shape), "demo", shape)
			if calls := u.runReadOnly("create manifests").calls; !shape.SharedNetwork && len(calls) > s.discoveryCalls {
				t.Errorf("create manifests made more than %d calls: %v", s.discoveryCalls, calls)
			}
			if calls := u.run("create manifests").calls; len(calls) > 0 {
				t.Errorf("a second run made the calls %v", calls)
			}
			want := u.files()
			for seed := range uint64(shuffles) {
				u.forgetFacts()
				u.cloud.Behave(cloudtest.Behaviour{Shuffle: seed + 1})
				if len(u.run("create manifests").calls) == 0 {
					t.Fatal("the cloud was not asked again")
				}
				if got := u.files(); !maps.Equal(want, got) {
					t.Fatalf("with the seed %d:\n%s", seed+1, cmp.Diff(want, got))
				}
			}
		})
	}
}

func (u *user) forgetFacts() {
	dir := must(install.Open(u.Context(), u.dir, "test"))
	defer dir.Close()
	state := dir.State
	state.Facts, state.Receipt = nil, nil
	check(dir.Save(state))
}

// machinesFollowManifests goes from an install-config to machines in one command. So it also sees whether metadata.json comes first.
func (s *suite) machinesFollowManifests(t *testing.T) {
	t.Parallel()
	runs := uint64(1)
	if *exhaustive {
		runs = shuffles
	}
	for name, shape := range spreadShapes {
		for seed := range runs {
			t.Run(fmt.Sprint(name, " ", seed+1), func(t *testing.T) {
				t.Parallel()
				u := newUser(t, s.seeded(t, shape), "demo", shape)
				u.cloud.Behave(cloudtest.Behaviour{Shuffle: seed + 1})
				u.cloud.Faults().Inject(func(call cloudtest.Call) cloudtest.Fault {
					if _, err := os.Stat(u.path("metadata.json")); call.Mutates && err != nil {
						t.Errorf("%s came before metadata.json", call)
					}
					return cloudtest.None
				})
				u.run("create infrastructure")
				got, want := u.cloud.Zones(), u.recordedZones()
				delete(got, u.infraID()+"-bootstrap")
				if len(want) != 3 || !maps.Equal(got, want) {
					t.Errorf("the masters are in %v, and their Machines say %v", got, want)
				}
			})
		}
	}
}

// recordedZones reads the zone of each master's Machine.
func (u *user) recordedZones() map[string]string {
	zones := map[string]string{}
	for name, text := range u.files() {
		if !strings.Contains(path.Base(name), "master-machines-") {
			continue
		}
		var machine struct {
			Metadata struct{ Name string }
			Spec     struct {
				ProviderSpec struct {
					Value struct {
						Zone      string
						Placement struct{ AvailabilityZone string }
					}
				}
			}
		}
		check(yaml.Unmarshal([]byte(text), &machine))
		spec := machine.Spec.ProviderSpec.Value
		zones[machine.Metadata.Name] = spec.Zone + spec.Placement.AvailabilityZone
	}
	return zones
}
