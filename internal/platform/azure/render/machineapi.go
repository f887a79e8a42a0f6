package render

import (
	configv1 "github.com/openshift/api/config/v1"
	machinev1 "github.com/openshift/api/machine/v1"
	machine "github.com/openshift/api/machine/v1beta1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"slipway/internal/installconfig"
	"slipway/internal/platform/azure/layout"
	"slipway/internal/platform/cloud"
)

const providerKind = "AzureMachineProviderSpec"

// MachineSetName implements cloud.Dialect.
func (d design) MachineSetName(zone string) string { return d.names.MachineSet(d.azure.Region, zone) }

// MasterTemplate implements cloud.Dialect. A single zone goes in the template itself.
func (d design) MasterTemplate(zones []string) (runtime.Object, *machinev1.FailureDomains) {
	if len(zones) == 1 {
		return d.ProviderSpec(installconfig.MasterPool, zones[0]), nil
	}
	domains := make([]machinev1.AzureFailureDomain, len(zones))
	for i, zone := range zones {
		domains[i].Zone = zone
	}
	return d.ProviderSpec(installconfig.MasterPool, ""), &machinev1.FailureDomains{Platform: configv1.AzurePlatformType, Azure: &domains}
}

// ProviderSpec implements cloud.Dialect.
func (d design) ProviderSpec(role, zone string) runtime.Object {
	m := d.machines[role]
	spec := &machine.AzureMachineProviderSpec{
		TypeMeta:          metav1.TypeMeta{APIVersion: machine.GroupVersion.String(), Kind: providerKind},
		UserDataSecret:    &corev1.SecretReference{Name: role + "-user-data"},
		CredentialsSecret: &corev1.SecretReference{Name: "azure-cloud-credentials", Namespace: cloud.MachineAPINamespace},

		Location: d.azure.Region, Zone: zone, ResourceGroup: d.group.Name, Tags: d.azure.UserTags,
		NetworkResourceGroup: d.networkGroup.Name, Vnet: d.names.VNet, Subnet: m.subnet, AcceleratedNetworking: m.choice.Accelerated,

		VMSize: m.choice.Size, Image: d.providerImage(m), OSDisk: d.providerDisk(m), ManagedIdentity: d.identityID(m),
		UltraSSDCapability: machine.AzureUltraSSDCapabilityState(m.UltraSSDCapability),
		SecurityProfile:    providerSecurity(m), Diagnostics: d.providerDiagnostics(m),
	}
	if m.UsesClusterIdentity() {
		spec.ManagedIdentity = d.names.Identity
	}
	// With the user's own routes out, the public load balancer still has the API, which later masters must serve.
	if d.azure.OutboundType != installconfig.AzureUserRouting || role == installconfig.MasterPool && d.config.PublicAPI() {
		spec.PublicLoadBalancer = d.names.PublicLB
	}
	if role == installconfig.MasterPool {
		spec.InternalLoadBalancer = d.names.InternalLB
		// Without this, a master that is replaced would leave the others' set.
		if m.choice.Zones[0] == "" {
			spec.AvailabilitySet = d.names.AvailabilitySet
		}
	}
	return spec
}

func (d design) providerImage(m machines) machine.Image {
	image := d.marketplaceImage(m)
	if image == nil {
		return machine.Image{ResourceID: d.galleryImage(layout.Group{Name: d.group.Name}, m) + "/versions/latest"}
	}
	kind := machine.AzureImageTypeMarketplaceWithPlan
	if image.Plan == installconfig.AzureNoPlan {
		kind = machine.AzureImageTypeMarketplaceNoPlan
	}
	return machine.Image{Type: kind, Publisher: image.Publisher, Offer: image.Offer, SKU: image.SKU, Version: image.Version}
}

func (d design) providerDisk(m machines) machine.OSDisk {
	return machine.OSDisk{OSType: linux, DiskSizeGB: int32(m.OSDisk.DiskSizeGB), ManagedDisk: machine.OSDiskManagedDiskParameters{
		StorageAccountType: string(m.OSDisk.DiskType),
		DiskEncryptionSet:  &machine.DiskEncryptionSetParameters{ID: d.encryptionSetID(m.OSDisk.DiskEncryptionSet)},
		SecurityProfile: machine.VMDiskSecurityProfile{
			SecurityEncryptionType: machine.SecurityEncryptionTypes(m.DiskSecurity().SecurityEncryptionType),
			DiskEncryptionSet:      machine.DiskEncryptionSetParameters{ID: d.encryptionSetID(m.DiskSecurity().DiskEncryptionSet)},
		},
	}}
}

func providerSecurity(m machines) *machine.SecurityProfile {
	profile := &machine.SecurityProfile{EncryptionAtHost: &m.EncryptionAtHost}
	profile.Settings.SecurityType = machine.SecurityTypes(m.SecurityType())
	uefi := machine.UEFISettings{
		SecureBoot:                       machine.SecureBootPolicy(m.UEFI().SecureBoot),
		VirtualizedTrustedPlatformModule: machine.VirtualizedTrustedPlatformModulePolicy(m.UEFI().VirtualizedTrustedPlatformModule),
	}
	switch m.SecurityType() {
	case installconfig.AzureTrustedLaunch:
		profile.Settings.TrustedLaunch = &machine.TrustedLaunch{UEFISettings: uefi}
	case installconfig.AzureConfidentialVM:
		profile.Settings.ConfidentialVM = &machine.ConfidentialVM{UEFISettings: uefi}
	}
	return profile
}

func (d design) providerDiagnostics(m machines) (diagnostics machine.AzureDiagnostics) {
	switch keeper, address := d.diagnostics(m); keeper {
	case installconfig.AzureManagedDiagnostics:
		diagnostics.Boot = &machine.AzureBootDiagnostics{StorageAccountType: machine.AzureManagedAzureDiagnosticsStorage}
	case installconfig.AzureUserDiagnostics:
		diagnostics.Boot = &machine.AzureBootDiagnostics{
			StorageAccountType: machine.CustomerManagedAzureDiagnosticsStorage,
			CustomerManaged:    &machine.AzureCustomerManagedBootDiagnostics{StorageAccountURI: address},
		}
	case installconfig.AzureNoDiagnostics:
	}
	return diagnostics
}
