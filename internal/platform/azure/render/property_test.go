package render

import (
	"context"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"slipway/internal/document"
	"slipway/internal/installconfig"
	"slipway/internal/platform"
	"slipway/internal/platform/azure/capi"
	"slipway/internal/release"
	"slipway/internal/testutil"
	"slipway/internal/testutil/azuretest"
	"slipway/internal/testutil/cloudtest"
)

// drawnPool is a pool's settings, and the zones that its machines must take in turn.
type drawnPool struct {
	text     string
	replicas int
	zones    []string
}

func drawPool(t *rapid.T, region string, replicas ...int) drawnPool {
	pool := drawnPool{replicas: rapid.SampledFrom(replicas).Draw(t, "replicas"), zones: []string{"1", "2", "3"}}
	size, named := rapid.SampledFrom([]string{"Standard_D8s_v3", azuretest.RestrictedSize}).Draw(t, "size"), ""
	if size == azuretest.RestrictedSize {
		pool.zones = []string{"1", "3"}
	}
	if region == azuretest.ZonelessRegion {
		pool.zones = []string{""}
	} else if count := rapid.IntRange(0, len(pool.zones)).Draw(t, "zones"); count > 0 {
		pool.zones = rapid.Permutation(pool.zones).Draw(t, "order")[:count]
		named = strings.Join(pool.zones, ", ")
	}
	pool.text = fmt.Sprintf("{replicas: %d, platform: {azure: {type: %s, zones: [%s]}}}", pool.replicas, size, named)
	return pool
}

func rendered(t *rapid.T, cluster *platform.Cluster) (text string) {
	var err error
	if cluster.Facts, err = (Renderer{}).Discover(context.Background(), *cluster); err != nil {
		t.Fatal(err)
	}
	share, err := Renderer{}.Manifests(*cluster)
	if err != nil {
		t.Fatal(err)
	}
	for _, manifest := range share.Own {
		data, err := manifest.YAML()
		objects, findings := document.Parse(manifest.Path, data)
		if err != nil || len(findings) > 0 {
			t.Fatal(err, findings)
		}
		text, cluster.Documents = text+string(data), append(cluster.Documents, objects...)
	}
	return text
}

func TestOnePlacementWhateverTheOrderOfReplies(t *testing.T) {
	server := azuretest.New(t)
	server.Setenv()
	testutil.Property(t, 40, func(t *rapid.T) {
		region := rapid.SampledFrom([]string{azuretest.Region, "eastus", azuretest.ZonelessRegion}).Draw(t, "region")
		masters, workers := drawPool(t, region, 1, 3, 4, 5), drawPool(t, region, 0, 1, 2, 7)
		address := netip.AddrFrom4([4]byte{10, 0, rapid.Byte().Draw(t, "third") % 2, rapid.Byte().Draw(t, "fourth")})
		network := netip.PrefixFrom(address, rapid.IntRange(10, 27).Draw(t, "bits")).Masked()
		config, findings := installconfig.Load(fmt.Appendf(nil, `{apiVersion: v1, baseDomain: example.com, metadata: {name: demo}, publish: Internal,
  pullSecret: '{"auths":{"example.com":{"auth":"YTpi"}}}', platform: {azure: {region: %s}}, controlPlane: %s, compute: [%s],
  networking: {machineNetwork: [cidr: %s]}}`, region, masters.text, workers.text, network), installconfig.Options{})
		if config == nil {
			t.Fatal(findings)
		}
		first := platform.Cluster{
			Config: config, Identity: platform.Identity{InfraID: "demo-x"}, Release: release.Release{Version: release.Default},
			BootImages: func(context.Context) ([]byte, error) { return server.BootImages(), nil },
		}
		second := first
		server.Behave(cloudtest.Behaviour{Shuffle: rapid.Uint64Min(1).Draw(t, "shuffle"), PageSize: 7})
		if rendered(t, &first) != rendered(t, &second) || string(first.Facts) != string(second.Facts) {
			t.Fatal("two runs differ")
		}
		specs, findings := capi.Read(first.Documents)
		if findings = slices.Concat(findings, checkPlace(first), Renderer{}.Vocabulary().CheckAgreement(first.Documents)); len(findings) > 0 {
			t.Fatal(findings)
		}
		for i := range masters.replicas {
			if master := specs.Machines[1+i]; master.FailureDomain != masters.zones[i%len(masters.zones)] {
				t.Fatalf("%s is in zone %q, but the zones are %q", master.Name, master.FailureDomain, masters.zones)
			}
		}
		var zones []string
		for _, set := range first.Documents.OfKind("machine.openshift.io", "MachineSet") {
			replicas, _ := strconv.Atoi(set.Text("spec.replicas"))
			zones, workers.replicas = append(zones, set.Text("spec.template.spec.providerSpec.value.zone")), workers.replicas-replicas
		}
		if !slices.Equal(zones, workers.zones) || workers.replicas != 0 {
			t.Fatalf("the MachineSets are in %q, not %q, and %d short", zones, workers.zones, workers.replicas)
		}
	})
}
