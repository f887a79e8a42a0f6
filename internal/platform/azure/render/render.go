// Package render asks Azure what a cluster's manifests depend on, and renders them.
package render

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/netip"
	"slices"

	configv1 "github.com/openshift/api/config/v1"
	machine "github.com/openshift/api/machine/v1beta1"
	operatorv1 "github.com/openshift/api/operator/v1"

	"slipway/internal/installconfig"
	"slipway/internal/manifests"
	"slipway/internal/platform"
	"slipway/internal/platform/azure/layout"
	"slipway/internal/platform/cloud"
	"slipway/internal/platform/none"
)

// Renderer is the half of the platform that makes assets. Its machines boot as the user's own would.
type Renderer struct{ none.Platform }

// design is all that a cluster's manifests are made from. It implements cloud.Dialect.
type design struct {
	facts
	config *installconfig.Config
	azure  *installconfig.Azure
	// names has the user's in place of ours, for an existing network.
	names               layout.Names
	group, networkGroup layout.Group
	addresses           addressPlan
	apiAddress          netip.Addr
	// machines holds the two pools by role.
	machines map[string]machines
}

// machines is a pool with all its choices made.
type machines struct {
	installconfig.AzureMachines
	choice poolChoice
	subnet string
}

func designOf(cluster platform.Cluster) (design, error) {
	known, err := cloud.FactsOf[facts](cluster)
	azure, names := cluster.Config.Platform.Azure, layout.For(cluster.InfraID)
	d := design{
		facts: known, config: cluster.Config, azure: azure, names: names,
		group: layout.Group{Subscription: known.SubscriptionID, Name: cmp.Or(azure.ResourceGroupName, names.Group)},
	}
	d.networkGroup = d.group
	if azure.VirtualNetwork == "" {
		d.addresses = halve(d.config.Networking.MachineNetwork[0].CIDR)
		d.apiAddress = usualAddress(d.addresses.Masters[0])
	} else {
		d.addresses, d.apiAddress, d.networkGroup.Name = known.Network.Answer, known.APIAddress.Answer, azure.NetworkResourceGroupName
		d.names.VNet, d.names.MasterSubnet, d.names.WorkerSubnet = azure.VirtualNetwork, azure.ControlPlaneSubnet, azure.ComputeSubnet
	}
	masters, workers := d.config.AzurePools()
	d.machines = map[string]machines{
		masters.Role: {masters, known.Masters.Answer, d.names.MasterSubnet},
		workers.Role: {workers, known.Workers.Answer, d.names.WorkerSubnet},
	}
	return d, err
}

// Manifests renders Azure's share of them.
func (r Renderer) Manifests(cluster platform.Cluster) (manifests.Cloud, error) {
	d, err := designOf(cluster)
	if err != nil {
		return manifests.Cloud{}, err
	}
	providerConfig, providerErr := d.providerConfig()
	partition, partitionErr := masterPartition(d.config)
	own := slices.Concat(d.placed(), d.rootCredential().Manifests(d.config), partition)
	if !d.config.PublicIngress() {
		own = append(own, cloud.DefaultIngress(operatorv1.InternalLoadBalancer, nil))
	}
	return manifests.Cloud{
		Spec:           configv1.PlatformSpec{Type: configv1.AzurePlatformType},
		Status:         d.status(),
		DNS:            d.dns(),
		ProviderConfig: map[string]string{"config": providerConfig},
		Own:            append(own, cloud.ArchitectureRecord(r.Architecture())),
	}, cmp.Or(providerErr, partitionErr)
}

// placed renders every object that says where a machine goes.
func (d design) placed() []manifests.Manifest {
	all := cloud.Place(d.names.InfraID, d.config, d.Masters.Answer.Zones, d.Workers.Answer.Zones).Manifests(d)
	for _, manifest := range all {
		// On Azure, scripts can pick a MachineSet by the role of its machines.
		if set, ok := manifest.Object.(*machine.MachineSet); ok {
			set.Labels = maps.Clone(set.Spec.Template.Labels)
			delete(set.Labels, "machine.openshift.io/cluster-api-machineset")
		}
	}
	return all
}

// Metadata says how to find the cluster's resources again.
func (Renderer) Metadata(cluster platform.Cluster) (json.RawMessage, error) {
	known, err := cloud.FactsOf[facts](cluster)
	if err != nil {
		return nil, err
	}
	azure := cluster.Config.Platform.Azure
	return json.Marshal(layout.Metadata{
		CloudName: string(azure.CloudName), Region: azure.Region, SubscriptionID: known.SubscriptionID, ResourceGroupName: azure.ResourceGroupName,
		BaseDomainResourceGroupName: azure.BaseDomainResourceGroupName, BaseDomainName: baseDomain(cluster.Config),
	})
}

// Architecture gives the layouts that the manifests describe.
func (Renderer) Architecture() platform.Architecture { return layout.Architecture() }
