package render

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"slipway/internal/platform/aws/capi"
	"slipway/internal/testutil"
)

func TestThreeZonesGetTheUsualRanges(t *testing.T) {
	var got []string
	for _, subnet := range must(newNetwork(clusterOf(t, "").Config, "x", zonesNamed("abc"))).subnets {
		got = append(got, subnet.CIDRBlock)
	}
	if want := "10.0.0.0/19 10.0.96.0/21 10.0.32.0/19 10.0.104.0/21 10.0.64.0/19 10.0.112.0/21"; strings.Join(got, " ") != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestSubnetsDivideTheMachineNetwork(t *testing.T) {
	testutil.Property(t, 200, func(t *rapid.T) {
		address := netip.AddrFrom4([4]byte{10, 0, rapid.Byte().Draw(t, "third"), rapid.Byte().Draw(t, "fourth")})
		whole := netip.PrefixFrom(address, rapid.IntRange(16, 28).Draw(t, "bits")).Masked()
		zones, publish := zonesNamed("abcdefghi"[:rapid.IntRange(1, 9).Draw(t, "zones")]), rapid.SampledFrom([]string{"External", "Internal"}).Draw(t, "publish")
		config := clusterOf(t, "", "publish: "+publish, "networking: {machineNetwork: [cidr: "+whole.String()+"]}").Config
		n, err := newNetwork(config, "x", zones)
		if err != nil {
			// The size that the message asks for is larger, and is enough.
			_, advice, _ := strings.Cut(err.Error(), "use a /")
			enough := netip.PrefixFrom(address, must(strconv.Atoi(advice[:2]))).Masked()
			if enough.Bits() >= whole.Bits() {
				t.Fatalf("%v", err)
			}
			whole, config.Networking.MachineNetwork[0].CIDR = enough, enough
			n = must(newNetwork(config, "x", zones))
		}
		var taken []netip.Prefix
		for _, subnet := range n.subnets {
			block := netip.MustParsePrefix(subnet.CIDRBlock)
			if block != block.Masked() || block.Bits() > 28 || block.Bits() <= whole.Bits() || !whole.Contains(block.Addr()) || slices.ContainsFunc(taken, block.Overlaps) {
				t.Fatalf("%s does not fit in %s beside %v", block, whole, taken)
			}
			taken = append(taken, block)
		}
		for _, use := range config.AWSSubnetUses() {
			if serving := n.serving(use); len(serving) != len(zones) || !slices.Equal(zonesOf(serving), zones) {
				t.Fatalf("%s has the subnets %v", use, serving)
			}
		}
	})
}

func TestEveryManifestFollowsOnePlacement(t *testing.T) {
	testutil.Property(t, 40, func(t *rapid.T) {
		pool := func(name string, replicas int) (text string, zones []string) {
			named := rapid.Permutation(zonesNamed("abcd")).Draw(t, name)[:rapid.IntRange(0, 4).Draw(t, name+" zones")]
			if zones = named; len(named) == 0 {
				zones = zonesNamed("abcd")
			}
			return fmt.Sprintf("{replicas: %d, platform: {aws: {type: m6i.xlarge, zones: [%s]}}}", replicas, strings.Join(named, ", ")), zones
		}
		masters, workers := rapid.SampledFrom([]int{1, 3, 4, 5}).Draw(t, "masters"), rapid.IntRange(0, 9).Draw(t, "workers")
		masterPool, masterZones := pool("master", masters)
		workerPool, workerZones := pool("worker", workers)
		seen := regionOf("abcdef", "m6i.xlarge:abcde")
		seen.zones, seen.offerings = rapid.Permutation(seen.zones).Draw(t, "zone order"), rapid.Permutation(seen.offerings).Draw(t, "offering order")
		cluster, _, findings := answered(clusterOf(t, "", "controlPlane: "+masterPool, "compute: ["+workerPool+"]"), seen)
		if len(findings) > 0 {
			t.Fatalf("%v", findings)
		}
		cluster.Documents = rendered(cluster)
		if findings := append((Renderer{}).Check(cluster), (Renderer{}).Vocabulary().CheckAgreement(cluster.Documents)...); len(findings) > 0 {
			t.Fatalf("%v", findings)
		}

		specs, _ := capi.Read(cluster.Documents)
		for i, machine := range specs.Machines { // The bootstrap machine comes first.
			subnet, _ := specs.Cluster.Network.Subnet(machine.Subnet.Key())
			if want := masterZones[max(i-1, 0)%len(masterZones)]; subnet.AvailabilityZone != want || subnet.IsPublic != machine.Bootstrap {
				t.Fatalf("%s is in %v, want %s", machine.Name, subnet, want)
			}
		}
		var zones []string
		for _, set := range cluster.Documents.OfKind("machine.openshift.io", "MachineSet") {
			zones = append(zones, set.Text("spec.template.spec.providerSpec.value.placement.availabilityZone"))
			workers -= must(strconv.Atoi(set.Text("spec.replicas")))
		}
		if !slices.Equal(zones, workerZones) || workers != 0 || len(specs.Machines) != masters+1 {
			t.Fatalf("there are %d machines, and MachineSets in %v that leave %d workers out", len(specs.Machines), zones, workers)
		}
	})
}

func TestTypesAndZonesSuitEachOther(t *testing.T) {
	for _, c := range []struct{ settings, offers, want string }{
		{"", "m6i.xlarge:abcde m5.xlarge:abcd", "m6i.xlarge [a b c d]"},
		{"", "m6i.xlarge:ab m5.xlarge:abcd", "m5.xlarge [a b c d]"},
		{"", "m6i.xlarge:ab m5.xlarge:bcd r5.xlarge:abc", "m5.xlarge [b c d]"},
		{"zones: [us-east-1b, us-east-1a]", "m6i.xlarge:ab m5.xlarge:abcd", "m6i.xlarge [b a]"},
		{"zones: [us-east-1e]", "m6i.xlarge:abcd m5.xlarge:e", "m5.xlarge [e]"},
		{"type: z1.big", "z1.big:db", "z1.big [b d]"},
		{"type: z1.big, zones: [us-east-1a, us-east-1b]", "z1.big:b", "defaultMachinePlatform.type: z1.big is not offered in a;"},
		{"type: z1.big", "z1.big:e", "defaultMachinePlatform.type: z1.big is not offered in a, b, c, d;"},
		{"type: z1.big", "m5.xlarge:a", "defaultMachinePlatform.type: z1.big is not an instance type"},
		{"zones: [us-east-1a, us-east-1z]", "m5.xlarge:a", "defaultMachinePlatform.zones[1]: z is not an available zone"},
	} {
		_, known, findings := answered(clusterOf(t, "defaultMachinePlatform: {"+c.settings+"}"), regionOf("abcde", strings.Fields(c.offers)...))
		got := cmp.Or(findings.Error(), fmt.Sprint(known.Masters.Answer.Type, " ", known.Masters.Answer.Zones))
		if !strings.Contains(strings.ReplaceAll(got, region, ""), c.want) || len(findings) > 1 {
			t.Errorf("{%s} with %s: got %s, want %s", c.settings, c.offers, got, c.want)
		}
	}
}

func TestANewZoneMovesNothing(t *testing.T) {
	before, _, _ := answered(clusterOf(t, ""), regionOf("bcd", "m6i.xlarge:bcd"))
	after := clusterOf(t, "", "compute: [platform: {aws: {type: z1.big}}]")
	after.Facts = before.Facts
	after, known, findings := answered(after, regionOf("abcd", "m6i.xlarge:abcd", "z1.big:abcd"))
	if len(findings) > 0 || known.Workers.Answer.Type != "z1.big" || !slices.Equal(known.Workers.Answer.Zones, zonesNamed("bcd")) {
		t.Fatalf("the workers are %v: %v", known.Workers.Answer, findings)
	}
	was, _ := capi.Read(rendered(before))
	if is, _ := capi.Read(rendered(after)); !slices.Equal(is.Cluster.Network.Subnets, was.Cluster.Network.Subnets) {
		t.Errorf("the subnets were %v, and are %v", was.Cluster.Network.Subnets, is.Cluster.Network.Subnets)
	}
}
