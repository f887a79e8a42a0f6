// Package render asks AWS what a cluster's manifests depend on, and renders them.
package render

import (
	"encoding/json"
	"slices"

	configv1 "github.com/openshift/api/config/v1"

	"slipway/internal/installconfig"
	"slipway/internal/manifests"
	"slipway/internal/platform"
	"slipway/internal/platform/aws/layout"
	"slipway/internal/platform/cloud"
	"slipway/internal/platform/none"
)

// Renderer is the half of the platform that makes assets. Its machines boot as the user's own would.
type Renderer struct{ none.Platform }

// design is all that a cluster's manifests are made from. It implements cloud.Dialect.
type design struct {
	facts
	config  *installconfig.Config
	aws     *installconfig.AWS
	names   layout.Names
	network network
}

// Manifests renders AWS's share of them.
func (r Renderer) Manifests(cluster platform.Cluster) (manifests.Cloud, error) {
	d := design{config: cluster.Config, aws: cluster.Config.Platform.AWS, names: layout.Names(cluster.InfraID)}
	var err error
	if d.facts, err = cloud.FactsOf[facts](cluster); err != nil {
		return manifests.Cloud{}, err
	}
	if d.network, err = networkOf(cluster, d.facts); err != nil {
		return manifests.Cloud{}, err
	}
	placement := cloud.Place(cluster.InfraID, d.config, d.Masters.Answer.Zones, d.Workers.Answer.Zones)
	return manifests.Cloud{
		Spec:         configv1.PlatformSpec{Type: configv1.AWSPlatformType, AWS: &configv1.AWSPlatformSpec{ServiceEndpoints: d.endpoints()}},
		Status:       d.status(),
		DNS:          d.dns(),
		LoadBalancer: d.routerBalancer(),
		// The cloud controller needs no settings, but the operators need a file.
		ProviderConfig: map[string]string{"config": "[Global]\n"},
		Own: slices.Concat(
			placement.Manifests(d), d.Key.credential().Manifests(d.config), d.ingressController(), d.storageDriver(),
			[]manifests.Manifest{controllerIdentity(), cloud.ArchitectureRecord(r.Architecture())},
		),
	}, nil
}

// Metadata says how to find the cluster's resources again.
func (Renderer) Metadata(cluster platform.Cluster) (json.RawMessage, error) {
	aws := cluster.Config.Platform.AWS
	metadata := layout.Metadata{
		Region: aws.Region, ServiceEndpoints: endpointsOf(aws), ClusterDomain: cluster.Config.Domain(),
		Identifier: layout.Names(cluster.InfraID).Identifiers(cluster.ClusterID),
	}
	if dns := cluster.Documents.Find(configv1.GroupName, "DNS", "cluster"); dns != nil {
		metadata.HostedZoneRole = dns.Text("spec.platform.aws.privateZoneIAMRole")
	}
	return json.Marshal(metadata)
}

// Architecture gives the layouts that the manifests describe.
func (Renderer) Architecture() platform.Architecture { return layout.Architecture() }

func endpointsOf(aws *installconfig.AWS) []layout.Endpoint {
	var endpoints []layout.Endpoint
	for _, endpoint := range aws.ServiceEndpoints {
		endpoints = append(endpoints, layout.Endpoint(endpoint))
	}
	return endpoints
}
