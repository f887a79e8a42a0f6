package infra

import (
	"cmp"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v9"

	"slipway/internal/platform/azure/capi"
	"slipway/internal/platform/azure/layout"
	"slipway/internal/platform/cloud"
)

// virtualMachine puts a host's spec in Azure's terms, all but its Ignition config.
func (b *builder) virtualMachine(host capi.Machine) armcompute.VirtualMachine {
	vm := armcompute.VirtualMachine{
		Location: &b.Location, Tags: b.tags(host.AdditionalTags), Identity: identities(host.UserAssignedIdentities),
		Properties: &armcompute.VirtualMachineProperties{
			HardwareProfile:    &armcompute.HardwareProfile{VMSize: new(armcompute.VirtualMachineSizeTypes(host.VMSize))},
			StorageProfile:     disks(host),
			SecurityProfile:    security(host.SecurityProfile),
			DiagnosticsProfile: diagnostics(host.Diagnostics.Boot),
			NetworkProfile: &armcompute.NetworkProfile{NetworkInterfaces: []*armcompute.NetworkInterfaceReference{{
				ID: new(b.group.Resource(layout.NICs, layout.NIC(host.Name))), Properties: &armcompute.NetworkInterfaceReferenceProperties{Primary: new(true)},
			}}},
		},
	}
	if host.FailureDomain != "" {
		vm.Zones = []*string{&host.FailureDomain}
	} else {
		vm.Properties.AvailabilitySet = &armcompute.SubResource{ID: new(b.group.Resource(layout.AvailabilitySets, b.names.AvailabilitySet))}
	}
	if host.AdditionalCapabilities.UltraSSDEnabled {
		vm.Properties.AdditionalCapabilities = &armcompute.AdditionalCapabilities{UltraSSDEnabled: new(true)}
	}
	if image := host.Image.Marketplace; image != nil && image.ThirdPartyImage {
		vm.Plan = &armcompute.Plan{Publisher: &image.Publisher, Product: &image.Offer, Name: &image.SKU}
	}
	return vm
}

func disks(host capi.Machine) *armcompute.StorageProfile {
	// A master's disks outlast it, as the Machine API expects. The bootstrap machine's hold nothing worth keeping.
	fate := armcompute.DiskDeleteOptionTypesDetach
	if host.Bootstrap {
		fate = armcompute.DiskDeleteOptionTypesDelete
	}
	profile := &armcompute.StorageProfile{
		ImageReference: &armcompute.ImageReference{ID: cloud.Optional(host.Image.ID)},
		OSDisk: &armcompute.OSDisk{
			Name: new(layout.OSDisk(host.Name)), OSType: new(armcompute.OperatingSystemTypesLinux),
			CreateOption: new(armcompute.DiskCreateOptionTypesFromImage), DeleteOption: &fate,
			DiskSizeGB: &host.OSDisk.DiskSizeGB, Caching: cloud.Optional(armcompute.CachingTypes(host.OSDisk.CachingType)), ManagedDisk: managedDisk(host.OSDisk.ManagedDisk),
		},
	}
	if image := host.Image.Marketplace; image != nil {
		profile.ImageReference = &armcompute.ImageReference{Publisher: &image.Publisher, Offer: &image.Offer, SKU: &image.SKU, Version: &image.Version}
	}
	for _, disk := range host.DataDisks {
		disk.ManagedDisk.StorageAccountType = cmp.Or(disk.ManagedDisk.StorageAccountType, host.OSDisk.ManagedDisk.StorageAccountType)
		profile.DataDisks = append(profile.DataDisks, &armcompute.DataDisk{
			Name: new(layout.DataDisk(host.Name, disk.NameSuffix)), Lun: &disk.LUN,
			CreateOption: new(armcompute.DiskCreateOptionTypesEmpty), DeleteOption: &fate,
			DiskSizeGB: &disk.DiskSizeGB, Caching: cloud.Optional(armcompute.CachingTypes(disk.CachingType)), ManagedDisk: managedDisk(disk.ManagedDisk),
		})
	}
	return profile
}

func managedDisk(disk capi.ManagedDisk) *armcompute.ManagedDiskParameters {
	parameters := &armcompute.ManagedDiskParameters{
		StorageAccountType: new(armcompute.StorageAccountTypes(disk.StorageAccountType)), DiskEncryptionSet: encryptionSet(disk.DiskEncryptionSet),
	}
	if profile := disk.SecurityProfile; profile != nil {
		parameters.SecurityProfile = &armcompute.VMDiskSecurityProfile{
			SecurityEncryptionType: new(armcompute.SecurityEncryptionTypes(profile.SecurityEncryptionType)), DiskEncryptionSet: encryptionSet(profile.DiskEncryptionSet),
		}
	}
	return parameters
}

func encryptionSet(set *capi.Reference) *armcompute.DiskEncryptionSetParameters {
	if set == nil {
		return nil
	}
	return &armcompute.DiskEncryptionSetParameters{ID: &set.ID}
}

// security names no field that is off: a subscription without the feature refuses even encryptionAtHost: false.
func security(profile capi.SecurityProfile) *armcompute.SecurityProfile {
	if profile == (capi.SecurityProfile{}) {
		return nil
	}
	result := &armcompute.SecurityProfile{EncryptionAtHost: cloud.Optional(profile.EncryptionAtHost), SecurityType: cloud.Optional(armcompute.SecurityTypes(profile.SecurityType))}
	if uefi := profile.UEFISettings; uefi != nil {
		result.UefiSettings = &armcompute.UefiSettings{SecureBootEnabled: &uefi.SecureBootEnabled, VTpmEnabled: &uefi.VTPMEnabled}
	}
	return result
}

func diagnostics(boot capi.BootDiagnostics) *armcompute.DiagnosticsProfile {
	result := &armcompute.BootDiagnostics{Enabled: new(boot.StorageAccountType != capi.Disabled)}
	if boot.UserManaged != nil {
		result.StorageURI = &boot.UserManaged.URI
	}
	return &armcompute.DiagnosticsProfile{BootDiagnostics: result}
}

func identities(assigned []capi.Identity) *armcompute.VirtualMachineIdentity {
	if len(assigned) == 0 {
		return nil
	}
	byID := map[string]*armcompute.UserAssignedIdentitiesValue{}
	for _, identity := range assigned {
		byID[identityID(identity)] = &armcompute.UserAssignedIdentitiesValue{}
	}
	return &armcompute.VirtualMachineIdentity{Type: new(armcompute.ResourceIdentityTypeUserAssigned), UserAssignedIdentities: byID}
}
