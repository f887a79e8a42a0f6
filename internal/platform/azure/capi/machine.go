package capi

// BootstrapLabel marks the bootstrap machine, with an empty value.
const BootstrapLabel = "install.openshift.io/bootstrap"

// The values of a machine's identity.
const (
	NoIdentity   = "None"
	UserAssigned = "UserAssigned"
)

// The places where boot diagnostics are kept.
const (
	Managed     = "Managed"
	UserManaged = "UserManaged"
	Disabled    = "Disabled"
)

// ProviderScheme begins the provider ID of an identity. The resource ID follows.
const ProviderScheme = "azure://"

// MachineSpec describes a virtual machine.
type MachineSpec struct {
	VMSize string `json:"vmSize"`
	// FailureDomain is the zone. A master without one joins the availability set.
	FailureDomain          string            `json:"failureDomain,omitempty"`
	Image                  Image             `json:"image"`
	OSDisk                 OSDisk            `json:"osDisk"`
	DataDisks              []DataDisk        `json:"dataDisks,omitempty"`
	AdditionalCapabilities Capabilities      `json:"additionalCapabilities"`
	AdditionalTags         map[string]string `json:"additionalTags,omitempty"`
	// AllocatePublicIP is for the bootstrap machine. It gets port 22 of the API's public address, not an address of its own.
	AllocatePublicIP           bool        `json:"allocatePublicIP,omitempty"`
	Diagnostics                Diagnostics `json:"diagnostics,omitzero"`
	DisableExtensionOperations bool        `json:"disableExtensionOperations"`
	Identity                   string      `json:"identity"`
	UserAssignedIdentities     []Identity  `json:"userAssignedIdentities,omitempty"`
	// NetworkInterfaces has at most one item.
	NetworkInterfaces []NetworkInterface `json:"networkInterfaces,omitempty"`
	SecurityProfile   SecurityProfile    `json:"securityProfile,omitzero"`
}

// NIC describes the machine's only network interface.
func (m MachineSpec) NIC() NetworkInterface {
	if len(m.NetworkInterfaces) == 0 {
		return NetworkInterface{}
	}
	return m.NetworkInterfaces[0]
}

// NetworkInterface is in the masters' subnet unless it names another.
type NetworkInterface struct {
	SubnetName            string `json:"subnetName,omitempty"`
	AcceleratedNetworking bool   `json:"acceleratedNetworking"`
}

// Image has one of its fields set.
type Image struct {
	ID          string       `json:"id,omitempty"`
	Marketplace *Marketplace `json:"marketplace,omitempty"`
}

// Marketplace names a published image.
type Marketplace struct {
	Publisher string `json:"publisher"`
	Offer     string `json:"offer"`
	SKU       string `json:"sku"`
	Version   string `json:"version"`
	// ThirdPartyImage says that it has a purchase plan.
	ThirdPartyImage bool `json:"thirdPartyImage"`
}

// OSDisk is the disk that a machine boots from.
type OSDisk struct {
	OSType      string      `json:"osType"`
	DiskSizeGB  int32       `json:"diskSizeGB"`
	CachingType string      `json:"cachingType,omitempty"`
	ManagedDisk ManagedDisk `json:"managedDisk"`
}

// DataDisk is a further disk, made empty.
type DataDisk struct {
	NameSuffix  string      `json:"nameSuffix"`
	DiskSizeGB  int32       `json:"diskSizeGB"`
	LUN         int32       `json:"lun"`
	CachingType string      `json:"cachingType,omitempty"`
	ManagedDisk ManagedDisk `json:"managedDisk,omitzero"`
}

// ManagedDisk is how a disk is stored.
type ManagedDisk struct {
	StorageAccountType string        `json:"storageAccountType"`
	DiskEncryptionSet  *Reference    `json:"diskEncryptionSet,omitempty"`
	SecurityProfile    *DiskSecurity `json:"securityProfile,omitempty"`
}

// Reference names a resource by its ID.
type Reference struct {
	ID string `json:"id"`
}

// DiskSecurity is how a confidential machine's disk is encrypted.
type DiskSecurity struct {
	SecurityEncryptionType string     `json:"securityEncryptionType"`
	DiskEncryptionSet      *Reference `json:"diskEncryptionSet,omitempty"`
}

// Capabilities are those that a machine must ask for.
type Capabilities struct {
	UltraSSDEnabled bool `json:"ultraSSDEnabled"`
}

// Diagnostics says what is recorded of a machine.
type Diagnostics struct {
	Boot BootDiagnostics `json:"boot"`
}

// BootDiagnostics says where the serial console is kept. By default that is Managed.
type BootDiagnostics struct {
	StorageAccountType string          `json:"storageAccountType"`
	UserManaged        *StorageAccount `json:"userManaged,omitempty"`
}

// StorageAccount is one of the user's.
type StorageAccount struct {
	URI string `json:"storageAccountURI"`
}

// Identity is a managed identity.
type Identity struct {
	ProviderID string `json:"providerID"`
}

// SecurityProfile is how a machine is shielded from its host.
type SecurityProfile struct {
	EncryptionAtHost bool          `json:"encryptionAtHost,omitempty"`
	SecurityType     string        `json:"securityType,omitempty"`
	UEFISettings     *UEFISettings `json:"uefiSettings,omitempty"`
}

// UEFISettings go with a security type.
type UEFISettings struct {
	SecureBootEnabled bool `json:"secureBootEnabled"`
	VTPMEnabled       bool `json:"vTpmEnabled"`
}
