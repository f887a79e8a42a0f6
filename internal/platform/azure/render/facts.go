package render

import (
	"net/netip"

	"slipway/internal/installconfig"
	"slipway/internal/platform/azure/layout"
	"slipway/internal/platform/cloud"
)

// facts is what Azure has said of one subscription. It is stored only when it shows no fault.
type facts struct {
	layout.Facts
	TenantID      string `json:"tenantID"`
	StorageSuffix string `json:"storageSuffix"`
	// Principal is whom the cluster is to sign in as. It is zero in manual mode.
	Principal principal `json:"principal,omitzero"`

	Masters cloud.Answer[poolChoice]  `json:"masters"`
	Workers cloud.Answer[poolChoice]  `json:"workers"`
	Network cloud.Answer[addressPlan] `json:"network,omitzero"`
	// APIAddress was free in the existing network. It has a question of its own because, once the cluster has it, it no longer is.
	APIAddress cloud.Answer[netip.Addr] `json:"apiAddress,omitzero"`
	PublicZone cloud.Answer[struct{}]   `json:"publicZone,omitzero"`

	// Images holds by role the release's marketplace image, for the pools that boot it.
	Images map[string]installconfig.AzureImage `json:"images,omitempty"`
	// DiskOverride is the address of a disk to boot in place of the release's.
	DiskOverride string `json:"diskOverride,omitempty"`
}

// poolChoice is what a pool's settings come to in the region.
type poolChoice struct {
	// Size is in Azure's own letter case.
	Size string `json:"size"`
	// Zones is never empty: it holds "" for machines in no zone.
	Zones       []string `json:"zones"`
	Accelerated bool     `json:"accelerated,omitempty"`
	// Gen2 says that the size can boot an image of the second Hyper-V generation.
	Gen2 bool `json:"gen2,omitempty"`
	// Image is the one that the pool names, spelt as its purchase plan is.
	Image *installconfig.AzureImage `json:"image,omitempty"`
}

// addressPlan holds the IPv4 ranges of a virtual network and of its two subnets.
type addressPlan struct {
	Space   []netip.Prefix `json:"space"`
	Masters []netip.Prefix `json:"masters"`
	Workers []netip.Prefix `json:"workers"`
}

// pose puts the install-config's questions, and reports whether any of them is new.
func (f *facts) pose(config *installconfig.Config) bool {
	azure := config.Platform.Azure
	place := []string{f.SubscriptionID, string(azure.CloudName), azure.Region}
	for _, pool := range pools(config) {
		pool.OSDisk.DiskSizeGB = 0 // Any size will do.
		f.pool(pool.Role).Pose(true, place, config.ControlPlane.Architecture, pool.AzurePool)
	}
	exists, subnet := azure.VirtualNetwork != "", []string{azure.NetworkResourceGroupName, azure.VirtualNetwork, azure.ControlPlaneSubnet}
	f.Network.Pose(exists, place, subnet, azure.ComputeSubnet, config.Networking.MachineNetwork)
	f.APIAddress.Pose(exists, place, subnet)
	f.PublicZone.Pose(config.Publish != installconfig.PublishInternal, place, azure.BaseDomainResourceGroupName, config.BaseDomain)
	return f.Masters.Open || f.Workers.Open || f.Network.Open || f.PublicZone.Open
}

func (f *facts) pool(role string) *cloud.Answer[poolChoice] {
	if role == installconfig.WorkerPool {
		return &f.Workers
	}
	return &f.Masters
}

func pools(config *installconfig.Config) []installconfig.AzureMachines {
	masters, workers := config.AzurePools()
	return []installconfig.AzureMachines{masters, workers}
}
