package installconfig

// Azure configures a cluster on Microsoft Azure.
type Azure struct {
	// Region is where the cluster runs, such as centralus.
	Region string `json:"region"`
	// CloudName is AzurePublicCloud or AzureUSGovernmentCloud. The default is the one that has the region.
	CloudName AzureCloud `json:"cloudName,omitempty"`
	// BaseDomainResourceGroupName is the resource group of the base domain's public DNS zone.
	// An Internal cluster needs none.
	BaseDomainResourceGroupName string `json:"baseDomainResourceGroupName,omitempty"`
	// ResourceGroupName is an existing resource group to install into. By default one is created.
	ResourceGroupName string `json:"resourceGroupName,omitempty"`

	// NetworkResourceGroupName is the resource group of virtualNetwork.
	NetworkResourceGroupName string `json:"networkResourceGroupName,omitempty"`
	// VirtualNetwork is an existing virtual network to use. By default one is created.
	VirtualNetwork string `json:"virtualNetwork,omitempty"`
	// ControlPlaneSubnet is the masters' subnet in virtualNetwork.
	ControlPlaneSubnet string `json:"controlPlaneSubnet,omitempty"`
	// ComputeSubnet is the workers' subnet in virtualNetwork.
	ComputeSubnet string `json:"computeSubnet,omitempty"`
	// Subnets is the newer form of controlPlaneSubnet and computeSubnet: one entry for each role.
	Subnets []AzureSubnet `json:"subnets,omitempty"`
	// OutboundType is how machines reach the internet: through the public Loadbalancer (the default),
	// through a NAT gateway for the workers, or by the UserDefinedRouting of an existing virtual network.
	OutboundType AzureOutbound `json:"outboundType,omitempty"`

	// UserTags are put on the cluster's resources: at most 10, in the public cloud only.
	UserTags map[string]string `json:"userTags,omitempty"`
	// CustomerManagedKey encrypts the storage account that holds the bootstrap machine's config and the boot disk.
	CustomerManagedKey *AzureCustomerKey `json:"customerManagedKey,omitempty"`
	// DefaultMachinePlatform holds the settings that a pool gets unless it has its own.
	DefaultMachinePlatform *AzurePool `json:"defaultMachinePlatform,omitempty"`

	onlyDefaults
}

// AzureCustomerKey is a key of your own for a storage account.
type AzureCustomerKey struct {
	// KeyVault says where the key is. The vault needs soft delete and purge protection.
	KeyVault AzureVaultKey `json:"keyVault"`
	// UserAssignedIdentityKey names an identity in the vault's resource group that may get, wrap and unwrap the key.
	UserAssignedIdentityKey string `json:"userAssignedIdentityKey"`
}

// AzureVaultKey is a key in a key vault.
type AzureVaultKey struct {
	// ResourceGroup is the vault's resource group.
	ResourceGroup string `json:"resourceGroup"`
	// Name is the vault's name.
	Name string `json:"name"`
	// KeyName is the key's name. Its latest version is used.
	KeyName string `json:"keyName"`
}

// AzureSubnet is a subnet of an existing virtual network.
type AzureSubnet struct {
	// Name is the subnet's name.
	Name string `json:"name"`
	// Role is control-plane for the masters, or node for the workers.
	Role AzureSubnetRole `json:"role"`
}
