package layout

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"slipway/internal/testutil"
)

func TestNamesAreWithinAzuresLimits(t *testing.T) {
	testutil.Property(t, 100, func(t *rapid.T) {
		n := For(rapid.StringMatching(`[a-z][a-z0-9-]{0,19}[a-z0-9]-[a-z0-9]{5}`).Draw(t, "infra ID"))
		machine := strings.Repeat("m", MaxMachineName)
		for pattern, names := range map[string][]string{
			`[a-z0-9]{3,24}`:       {n.StorageAccount},
			`[a-z0-9_.]{1,80}`:     {n.Gallery},
			`[\w.-]{2,64}`:         {n.VNet},
			`[a-z][a-z0-9-]{2,62}`: {n.InfraID}, // It is also a DNS label.
			`[a-z][\w.-]{0,78}[\w]`: {
				n.Group, n.Identity, n.AvailabilitySet, n.MasterSubnet, n.WorkerSubnet, n.RouteTable, n.SecurityGroup, n.SSHRule, NATAddress(n.NATGateway),
				n.InternalLB, n.InternalFrontend, n.APIAddress, n.OutboundFrontend, n.OutboundPool, n.OutboundAddress, n.ImageGen2,
				NIC(machine), OSDisk(machine), ZoneLink(strings.Repeat("v", 64)),
			},
		} {
			for _, name := range names {
				if !regexp.MustCompile("^" + pattern + "$").MatchString(name) {
					t.Fatalf("%s does not match %s", name, pattern)
				}
			}
		}
	})
}

func TestImageVersionsFitAGallery(t *testing.T) {
	for release, want := range map[string]string{"418.94.202410090804-0": "418.94.20241009", "9.6.20250523-0": "9.6.20250523", "42": "42.0.0"} {
		if got := ImageVersion(release); got != want {
			t.Errorf("%s gives %s, want %s", release, got, want)
		}
	}
}

func TestHeldKnowsJustWhatWasRecorded(t *testing.T) {
	id := func(n int) string { return Group{"S", "mine"}.Resource(Disks, fmt.Sprint("disk-", n)) }
	testutil.Property(t, 100, func(t *rapid.T) {
		held := rapid.SliceOfN(rapid.IntRange(0, 150), rapid.IntRange(0, 100).Draw(t, "least"), 200).Draw(t, "held")
		var ids []string
		for _, n := range held {
			ids = append(ids, id(n))
		}
		tags := RecordHeld(ids)
		for key, value := range tags {
			if len(*value) > maxTagValue {
				t.Fatalf("%s has %d characters", key, len(*value))
			}
		}
		for n := range 151 {
			if want := slices.Contains(held, n); tags.Held(strings.ToUpper(id(n))) != want || tags.Held(id(n)+"/parts/one") != want {
				t.Fatalf("%s: want held to be %t", id(n), want)
			}
		}
		if !tags.HeldIsIntact() {
			t.Fatal("a fresh record is not intact")
		}
		for key, value := range tags {
			without, shortened := maps.Clone(tags), maps.Clone(tags)
			delete(without, key)
			if shortened[key] = new((*value)[1:]); without.HeldIsIntact() || shortened.HeldIsIntact() {
				t.Fatalf("a change of %s goes unnoticed", key)
			}
		}
	})
}

func TestTagsNameWholeInfraIDs(t *testing.T) {
	tags := Tags{"Kubernetes.io_cluster.demo-b2c4d-x9z8w": new(Owned), "sigs.k8s.io_cluster-api-provider-azure_cluster_demo-b2c4d": new(Shared)}
	if tags.OwnedBy("demo-b2c4d") || !tags.OwnedBy("demo-b2c4d-x9z8w") || tags.Neighbour("demo-b2c4d") != "demo-b2c4d-x9z8w" {
		t.Errorf("got %v", tags.Clusters())
	}
}
