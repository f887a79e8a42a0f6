package render

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"slipway/internal/diag"
	"slipway/internal/document"
	"slipway/internal/installconfig"
	"slipway/internal/platform"
	"slipway/internal/platform/aws/account"
	"slipway/internal/platform/cloud"
)

const region = "us-east-1"

type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// clusterOf loads an install-config with settings under platform.aws, and other top-level entries.
func clusterOf(t failer, settings string, entries ...string) platform.Cluster {
	t.Helper()
	config, findings := installconfig.Load(fmt.Appendf(nil, `apiVersion: v1
baseDomain: example.com
metadata: {name: demo}
pullSecret: '{"auths":{"registry.example.com":{"auth":"ZHVtbXk6ZHVtbXk="}}}'
credentialsMode: Manual
platform: {aws: {region: %s, %s}}
%s`, region, settings, strings.Join(entries, "\n")), installconfig.Options{})
	if config == nil {
		t.Fatalf("%v", findings)
	}
	return platform.Cluster{Config: config, Identity: platform.Identity{InfraID: "demo-x"}, Offline: true, BootImages: func(context.Context) ([]byte, error) {
		return []byte(`{"architectures": {"x86_64": {"images": {"aws": {"regions": {"us-east-1": {"image": "ami-1"}}}}}}}`), nil
	}}
}

// zonesNamed gives the region's zone for each letter.
func zonesNamed(letters string) (zones []string) {
	for _, letter := range letters {
		zones = append(zones, region+string(letter))
	}
	return zones
}

// regionOf surveys a region with a zone for each letter. An offer is a type, a colon and the letters of its zones.
func regionOf(letters string, offers ...string) *survey {
	s := &survey{zones: zonesNamed(letters), baseZones: []account.Zone{{ID: "Z0", Private: true}, {ID: "Z1"}}}
	for _, offer := range offers {
		name, letters, _ := strings.Cut(offer, ":")
		s.sizes = append(s.sizes, types.InstanceTypeInfo{
			InstanceType: types.InstanceType(name), VCpuInfo: &types.VCpuInfo{DefaultVCpus: new(int32(4))}, MemoryInfo: &types.MemoryInfo{SizeInMiB: new(int64(16 << 10))},
			ProcessorInfo: &types.ProcessorInfo{SupportedArchitectures: []types.ArchitectureType{types.ArchitectureTypeX8664}},
		})
		for _, zone := range zonesNamed(letters) {
			s.offerings = append(s.offerings, types.InstanceTypeOffering{InstanceType: types.InstanceType(name), Location: &zone})
		}
	}
	return s
}

// answered settles the cluster's facts from a survey in place of AWS's own replies.
func answered(cluster platform.Cluster, seen *survey) (platform.Cluster, facts, diag.List) {
	known := must(cloud.FactsOf[facts](cluster))
	known.Region = region
	known.pose(cluster.Config)
	if findings := known.settle(cluster.Config, seen); len(findings) > 0 {
		return cluster, known, findings
	}
	cluster.Facts = must(json.Marshal(known))
	var err error
	cluster.Facts, err = Renderer{}.Discover(context.Background(), cluster)
	return cluster, known, diag.From(err)
}

// rendered returns AWS's own manifests, as they are read back.
func rendered(cluster platform.Cluster) (documents document.Set) {
	for _, manifest := range must(Renderer{}.Manifests(cluster)).Own {
		objects, _ := document.Parse(manifest.Path, must(manifest.YAML()))
		documents = append(documents, objects...)
	}
	return documents
}
