package render

import (
	"maps"
	"net/netip"
	"strconv"

	"slipway/internal/installconfig"
	"slipway/internal/manifests"
	"slipway/internal/platform/azure/capi"
	"slipway/internal/platform/azure/layout"
	"slipway/internal/platform/cloud"
)

const linux = "Linux"

// InfraCluster implements cloud.Dialect.
func (d design) InfraCluster() manifests.Manifest {
	network := capi.Network{
		PrivateDNSZoneName: d.config.Domain(), VNet: capi.VNet{CIDRBlocks: texts(d.addresses.Space)}, Subnets: d.subnets(),
		APIServerLB: capi.InternalLB{
			Name: d.names.InternalLB, Type: "Internal", BackendPool: capi.Named{Name: d.names.InternalPool},
			FrontendIPs: []capi.FrontendIP{{Name: d.names.InternalFrontend, PrivateIP: d.apiAddress.String()}},
		},
	}
	if d.azure.VirtualNetwork != "" {
		network.VNet.Name, network.VNet.ResourceGroup = d.names.VNet, d.networkGroup.Name
		network.VNet.ID = d.networkGroup.Resource(layout.VirtualNetworks, d.names.VNet)
	}
	if d.azure.OutboundType != installconfig.AzureUserRouting {
		network.OutboundLB = &capi.OutboundLB{Name: d.names.PublicLB, FrontendIPsCount: 1}
	}
	spec := capi.ClusterSpec{
		AzureEnvironment: string(d.azure.CloudName), SubscriptionID: d.SubscriptionID, ResourceGroup: d.group.Name,
		Location: d.azure.Region, AdditionalTags: d.azure.UserTags, Network: network,
	}
	return manifests.Manifest{
		Path: "cluster-api/02_azure-cluster.yaml", Object: cloud.NewObject(capi.APIVersion, capi.ClusterKind, cloud.ClusterAPINamespace, d.names.InfraID, spec),
	}
}

func (d design) subnets() []capi.Subnet {
	clients := "*"
	if !d.config.PublicAPI() {
		clients = d.config.Networking.MachineNetwork[0].CIDR.String()
	}
	guard := capi.SecurityGroup{Name: d.names.SecurityGroup, Rules: []capi.SecurityRule{{
		Name: layout.APISecurityRule, Priority: 101, Action: "Allow", Direction: "Inbound", Protocol: "Tcp",
		Source: clients, SourcePorts: "*", Destination: "*", DestinationPorts: strconv.Itoa(layout.APIPort),
	}}}
	workers := capi.Subnet{Name: d.names.WorkerSubnet, Role: capi.Node, CIDRBlocks: texts(d.addresses.Workers), SecurityGroup: guard}
	if !d.azure.OutboundType.HasNATGateway() {
		workers.ID = capi.NoNATGateway
	}
	return []capi.Subnet{{Name: d.names.MasterSubnet, Role: capi.ControlPlane, CIDRBlocks: texts(d.addresses.Masters), SecurityGroup: guard}, workers}
}

func texts(ranges []netip.Prefix) []string {
	blocks := make([]string, len(ranges))
	for i, block := range ranges {
		blocks[i] = block.String()
	}
	return blocks
}

// InfraMachine implements cloud.Dialect. The bootstrap machine is made like a master.
func (d design) InfraMachine(host cloud.Host) manifests.Object {
	m := d.machines[installconfig.MasterPool]
	spec := capi.MachineSpec{
		VMSize: m.choice.Size, FailureDomain: host.Zone, Image: d.infraImage(m), OSDisk: d.infraDisk(m),
		AdditionalCapabilities: capi.Capabilities{UltraSSDEnabled: m.UltraSSDCapability == installconfig.Enabled},
		AdditionalTags:         map[string]string{layout.ClusterTag(d.names.InfraID): layout.Owned},
		SecurityProfile:        infraSecurity(m), Diagnostics: d.infraDiagnostics(m), Identity: string(m.Identity.Type),
		// CoreOS has no agent to run extensions.
		DisableExtensionOperations: true,
	}
	maps.Copy(spec.AdditionalTags, d.azure.UserTags)
	if id := d.identityID(m); id != "" {
		spec.UserAssignedIdentities = []capi.Identity{{ProviderID: capi.ProviderScheme + id}}
	}
	labels := map[string]string{"cluster.x-k8s.io/cluster-name": d.names.InfraID, cloud.ControlPlaneLabel: ""}
	if host.Role == cloud.Bootstrap {
		labels[capi.BootstrapLabel], spec.AllocatePublicIP = "", d.config.PublicAPI()
	} else {
		spec.NetworkInterfaces = []capi.NetworkInterface{{SubnetName: d.azure.ControlPlaneSubnet, AcceleratedNetworking: m.choice.Accelerated}}
	}
	machine := cloud.NewObject(capi.APIVersion, capi.MachineKind, "", host.Name, spec)
	machine.Labels = labels
	return machine
}

func (d design) infraImage(m machines) capi.Image {
	image := d.marketplaceImage(m)
	if image == nil {
		return capi.Image{ID: d.galleryImage(d.group, m)}
	}
	return capi.Image{Marketplace: &capi.Marketplace{
		Publisher: image.Publisher, Offer: image.Offer, SKU: image.SKU, Version: image.Version, ThirdPartyImage: image.Plan != installconfig.AzureNoPlan,
	}}
}

func (d design) infraDisk(m machines) capi.OSDisk {
	return capi.OSDisk{OSType: linux, DiskSizeGB: int32(m.OSDisk.DiskSizeGB), CachingType: "ReadWrite", ManagedDisk: capi.ManagedDisk{
		StorageAccountType: string(m.OSDisk.DiskType),
		DiskEncryptionSet:  &capi.Reference{ID: d.encryptionSetID(m.OSDisk.DiskEncryptionSet)},
		SecurityProfile: &capi.DiskSecurity{
			SecurityEncryptionType: string(m.DiskSecurity().SecurityEncryptionType),
			DiskEncryptionSet:      &capi.Reference{ID: d.encryptionSetID(m.DiskSecurity().DiskEncryptionSet)},
		},
	}}
}

func infraSecurity(m machines) capi.SecurityProfile {
	return capi.SecurityProfile{
		EncryptionAtHost: m.EncryptionAtHost, SecurityType: string(m.SecurityType()),
		UEFISettings: &capi.UEFISettings{
			SecureBootEnabled: m.UEFI().SecureBoot == installconfig.Enabled,
			VTPMEnabled:       m.UEFI().VirtualizedTrustedPlatformModule == installconfig.Enabled,
		},
	}
}

func (d design) infraDiagnostics(m machines) capi.Diagnostics {
	keeper, address := d.diagnostics(m)
	return capi.Diagnostics{Boot: capi.BootDiagnostics{StorageAccountType: string(keeper), UserManaged: &capi.StorageAccount{URI: address}}}
}
