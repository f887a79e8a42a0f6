package installconfig

import "cmp"

// AzurePool holds the settings of a pool's virtual machines.
type AzurePool struct {
	// Type is the machines' size. The default is Standard_D8s_v3 for masters and
	// Standard_D4s_v3 for workers or, on arm64, Standard_D8ps_v5 and Standard_D4ps_v5.
	Type string `json:"type,omitempty"`
	// Zones are the availability zones that the machines take in turn, such as "1". The
	// default is all in which the subscription may have this size. [""] asks for none.
	Zones []string `json:"zones,omitempty"`
	// OSDisk is each machine's system disk.
	OSDisk AzureDisk `json:"osDisk,omitzero"`
	// OSImage is a marketplace image to boot in place of the release's own.
	OSImage *AzureImage `json:"osImage,omitempty"`
	// EncryptionAtHost encrypts temporary disks and disk caches too.
	EncryptionAtHost bool `json:"encryptionAtHost,omitempty"`
	// UltraSSDCapability is Enabled to let the machines attach ultra disks.
	UltraSSDCapability Toggle `json:"ultraSSDCapability,omitempty"`
	// VMNetworkingType is Accelerated or Basic. The default is Accelerated if the size allows it.
	VMNetworkingType AzureNetworking `json:"vmNetworkingType,omitempty"`
	// BootDiagnostics says where serial console output is kept. By default Azure keeps the masters', and the workers have none.
	BootDiagnostics *AzureDiagnostics `json:"bootDiagnostics,omitempty"`
	// Settings turns on trusted launch or confidential computing.
	Settings *AzureSecurity `json:"settings,omitempty"`
	// Identity is the machines' managed identity. By default one is created, with the role Contributor on the cluster's resource group.
	Identity *AzureIdentity `json:"identity,omitempty"`
}

// AzureDisk is a managed system disk.
type AzureDisk struct {
	// DiskSizeGB is its size. The default is 1024 for masters, since speed grows with size, and 128 for workers.
	DiskSizeGB int `json:"diskSizeGB,omitempty"`
	// DiskType is Premium_LRS (the default), StandardSSD_LRS or, for workers, Standard_LRS.
	DiskType AzureDiskType `json:"diskType,omitempty"`
	// DiskEncryptionSet encrypts it with a key of your own.
	DiskEncryptionSet *AzureEncryptionSet `json:"diskEncryptionSet,omitempty"`
	// SecurityProfile says how a confidential machine's disk is encrypted.
	SecurityProfile *AzureDiskSecurity `json:"securityProfile,omitempty"`
}

// AzureEncryptionSet names an existing disk encryption set.
type AzureEncryptionSet struct {
	// SubscriptionID is its subscription. The default is the cluster's.
	SubscriptionID string `json:"subscriptionId,omitempty"`
	// ResourceGroup is its resource group.
	ResourceGroup string `json:"resourceGroup"`
	// Name is its name.
	Name string `json:"name"`
}

// AzureDiskSecurity is the encryption of a confidential machine's disk.
type AzureDiskSecurity struct {
	// SecurityEncryptionType is VMGuestStateOnly, or DiskWithVMGuestState to cover the disk too.
	SecurityEncryptionType AzureDiskEncryption `json:"securityEncryptionType,omitempty"`
	// DiskEncryptionSet supplies a key of your own for DiskWithVMGuestState.
	DiskEncryptionSet *AzureEncryptionSet `json:"diskEncryptionSet,omitempty"`
}

// AzureImage names an image in the Azure Marketplace.
type AzureImage struct {
	// Publisher is the first part of its URN.
	Publisher string `json:"publisher"`
	// Offer is the second part of its URN.
	Offer string `json:"offer"`
	// SKU is the third part of its URN.
	SKU string `json:"sku"`
	// Version is the last part of its URN.
	Version string `json:"version"`
	// Plan is WithPurchasePlan (the default) for an image whose terms must be accepted, or NoPurchasePlan.
	Plan AzurePlan `json:"plan,omitempty"`
}

// AzureDiagnostics says where serial console output is kept.
type AzureDiagnostics struct {
	// Type is Managed to leave it to Azure, UserManaged for a storage account of your own, or Disabled.
	Type AzureDiagnosticsType `json:"type"`
	// ResourceGroup is that account's resource group.
	ResourceGroup string `json:"resourceGroup,omitempty"`
	// StorageAccountName is that account's name.
	StorageAccountName string `json:"storageAccountName,omitempty"`
}

// AzureSecurity turns on trusted launch or confidential computing.
type AzureSecurity struct {
	// SecurityType is TrustedLaunch or ConfidentialVM.
	SecurityType AzureSecurityType `json:"securityType,omitempty"`
	// TrustedLaunch holds the settings of that type.
	TrustedLaunch *AzureFirmware `json:"trustedLaunch,omitempty"`
	// ConfidentialVM holds the settings of that type.
	ConfidentialVM *AzureFirmware `json:"confidentialVM,omitempty"`
}

// AzureFirmware holds the settings of a security type.
type AzureFirmware struct {
	// UEFISettings are the firmware's features. Each is Disabled by default, unless a confidential machine needs it.
	UEFISettings AzureUEFI `json:"uefiSettings,omitzero"`
}

// AzureUEFI holds the firmware's features.
type AzureUEFI struct {
	// SecureBoot is Enabled to boot signed code only.
	SecureBoot Toggle `json:"secureBoot,omitempty"`
	// VirtualizedTrustedPlatformModule is Enabled to give the machine a TPM.
	VirtualizedTrustedPlatformModule Toggle `json:"virtualizedTrustedPlatformModule,omitempty"`
}

// AzureIdentity is the managed identity of a pool's machines.
type AzureIdentity struct {
	// Type is UserAssigned or None.
	Type AzureIdentityType `json:"type"`
	// UserAssignedIdentities names one existing identity, so that none is created.
	UserAssignedIdentities []AzureUserIdentity `json:"userAssignedIdentities,omitempty"`
}

// AzureUserIdentity names an existing user-assigned identity.
type AzureUserIdentity struct {
	// Subscription is its subscription. The default is the cluster's.
	Subscription string `json:"subscription,omitempty"`
	// ResourceGroup is its resource group.
	ResourceGroup string `json:"resourceGroup"`
	// Name is its name.
	Name string `json:"name"`
}

// AzureMachines is a pool as its machines get it. Its size, disk and identity are always set.
type AzureMachines struct {
	AzurePool
	Origin
	Role     string
	Replicas int
}

// AzurePools returns the masters and the workers.
func (c *Config) AzurePools() (masters, workers AzureMachines) {
	masterSize, workerSize := "Standard_D8s_v3", "Standard_D4s_v3"
	if c.ControlPlane.Architecture == ARM64 {
		masterSize, workerSize = "Standard_D8ps_v5", "Standard_D4ps_v5"
	}
	return c.azureMachines(c.ControlPlane.MachinePool, "controlPlane", masterSize, 1024), c.azureMachines(c.Compute[0], "compute[0]", workerSize, 128)
}

func (c *Config) azureMachines(pool MachinePool, path, size string, diskSize int) AzureMachines {
	m := AzureMachines{Role: pool.Name, Replicas: pool.Replicas}
	m.AzurePool, m.Origin = inherit(PlatformAzure, path, pool.Platform.Azure, c.Platform.Azure.DefaultMachinePlatform)
	m.Type = cmp.Or(m.Type, size)
	m.OSDisk.DiskSizeGB = cmp.Or(m.OSDisk.DiskSizeGB, diskSize)
	m.OSDisk.DiskType = cmp.Or(m.OSDisk.DiskType, AzurePremiumSSD)
	m.Identity = cmp.Or(m.Identity, &AzureIdentity{Type: AzureUserAssigned})
	return m
}

// SecurityType is empty for standard machines.
func (p AzurePool) SecurityType() AzureSecurityType {
	return cmp.Or(p.Settings, &AzureSecurity{}).SecurityType
}

// DiskSecurity is zero unless the machines are confidential.
func (p AzurePool) DiskSecurity() AzureDiskSecurity {
	return *cmp.Or(p.OSDisk.SecurityProfile, &AzureDiskSecurity{})
}

// UEFI returns the firmware's features, each Enabled or Disabled.
func (p AzurePool) UEFI() AzureUEFI {
	settings := cmp.Or(p.Settings, &AzureSecurity{})
	uefi := cmp.Or(settings.ConfidentialVM, settings.TrustedLaunch, &AzureFirmware{}).UEFISettings
	complete := func(feature Toggle, needed bool) Toggle {
		if needed {
			return cmp.Or(feature, Enabled)
		}
		return cmp.Or(feature, Disabled)
	}
	return AzureUEFI{
		SecureBoot:                       complete(uefi.SecureBoot, p.DiskSecurity().SecurityEncryptionType == AzureDiskAndGuestState),
		VirtualizedTrustedPlatformModule: complete(uefi.VirtualizedTrustedPlatformModule, settings.SecurityType == AzureConfidentialVM),
	}
}

// UsesClusterIdentity reports whether the machines get the identity that is created for the cluster.
func (m AzureMachines) UsesClusterIdentity() bool {
	return m.Identity.Type == AzureUserAssigned && len(m.Identity.UserAssignedIdentities) == 0
}
