package installconfig

// AzureCloud names one of Azure's separate clouds.
type AzureCloud string

// The supported clouds.
const (
	AzurePublicCloud     AzureCloud = "AzurePublicCloud"
	AzureGovernmentCloud AzureCloud = "AzureUSGovernmentCloud"
)

// Values implements Enum.
func (AzureCloud) Values() []string { return names(AzurePublicCloud, AzureGovernmentCloud) }

// AzureOutbound is a way for machines to reach the internet.
type AzureOutbound string

// The outbound types. AzureNATGateway is what release 4.19 calls AzureSingleNATGateway.
const (
	AzureLoadBalancer     AzureOutbound = "Loadbalancer"
	AzureNATGateway       AzureOutbound = "NatGateway"
	AzureSingleNATGateway AzureOutbound = "NATGatewaySingleZone"
	AzureUserRouting      AzureOutbound = "UserDefinedRouting"
)

// Values implements Enum.
func (AzureOutbound) Values() []string {
	return names(AzureLoadBalancer, AzureNATGateway, AzureSingleNATGateway, AzureUserRouting)
}

// HasNATGateway reports whether the workers go out through one.
func (o AzureOutbound) HasNATGateway() bool {
	return o == AzureNATGateway || o == AzureSingleNATGateway
}

// AzureSubnetRole says which machines a subnet is for.
type AzureSubnetRole string

// The roles of a subnet.
const (
	AzureControlPlaneSubnet AzureSubnetRole = "control-plane"
	AzureNodeSubnet         AzureSubnetRole = "node"
)

// Values implements Enum.
func (AzureSubnetRole) Values() []string { return names(AzureControlPlaneSubnet, AzureNodeSubnet) }

// AzureDiskType is a class of managed disk.
type AzureDiskType string

// The disk types that a machine can boot from.
const (
	AzurePremiumSSD  AzureDiskType = "Premium_LRS"
	AzureStandardSSD AzureDiskType = "StandardSSD_LRS"
	AzureHardDisk    AzureDiskType = "Standard_LRS"
)

// Values implements Enum.
func (AzureDiskType) Values() []string {
	return names(AzurePremiumSSD, AzureStandardSSD, AzureHardDisk)
}

// AzureDiskEncryption says how much of a confidential machine's storage is encrypted.
type AzureDiskEncryption string

// The extents of that encryption.
const (
	AzureGuestStateOnly    AzureDiskEncryption = "VMGuestStateOnly"
	AzureDiskAndGuestState AzureDiskEncryption = "DiskWithVMGuestState"
)

// Values implements Enum.
func (AzureDiskEncryption) Values() []string {
	return names(AzureGuestStateOnly, AzureDiskAndGuestState)
}

// AzureNetworking is a kind of network interface.
type AzureNetworking string

// The kinds of network interface.
const (
	AzureAccelerated AzureNetworking = "Accelerated"
	AzureBasic       AzureNetworking = "Basic"
)

// Values implements Enum.
func (AzureNetworking) Values() []string { return names(AzureAccelerated, AzureBasic) }

// AzurePlan says whether a marketplace image has a purchase plan.
type AzurePlan string

// The choices of plan. Empty means WithPurchasePlan.
const (
	AzureWithPlan AzurePlan = "WithPurchasePlan"
	AzureNoPlan   AzurePlan = "NoPurchasePlan"
)

// Values implements Enum.
func (AzurePlan) Values() []string { return names(AzureWithPlan, AzureNoPlan) }

// AzureDiagnosticsType says who keeps serial console output.
type AzureDiagnosticsType string

// The types of boot diagnostics.
const (
	AzureManagedDiagnostics AzureDiagnosticsType = "Managed"
	AzureUserDiagnostics    AzureDiagnosticsType = "UserManaged"
	AzureNoDiagnostics      AzureDiagnosticsType = "Disabled"
)

// Values implements Enum.
func (AzureDiagnosticsType) Values() []string {
	return names(AzureManagedDiagnostics, AzureUserDiagnostics, AzureNoDiagnostics)
}

// AzureSecurityType is a way of protecting a machine from its host.
type AzureSecurityType string

// The security types.
const (
	AzureTrustedLaunch  AzureSecurityType = "TrustedLaunch"
	AzureConfidentialVM AzureSecurityType = "ConfidentialVM"
)

// Values implements Enum.
func (AzureSecurityType) Values() []string { return names(AzureTrustedLaunch, AzureConfidentialVM) }

// AzureIdentityType says whether machines have a managed identity.
type AzureIdentityType string

// The identity types.
const (
	AzureUserAssigned AzureIdentityType = "UserAssigned"
	AzureNoIdentity   AzureIdentityType = "None"
)

// Values implements Enum.
func (AzureIdentityType) Values() []string { return names(AzureUserAssigned, AzureNoIdentity) }
