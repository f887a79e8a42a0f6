package layout

import (
	"path"
	"strings"
)

// Type is a type of resource, as Resource Manager spells it.
type Type string

// The types that a cluster has or refers to, or had in an earlier layout.
const (
	AvailabilitySets = Type("Microsoft.Compute/availabilitySets")
	Disks            = Type("Microsoft.Compute/disks")
	Galleries        = Type("Microsoft.Compute/galleries")
	GalleryImages    = Galleries + "/images"
	GalleryVersions  = GalleryImages + "/versions"
	ManagedImages    = Type("Microsoft.Compute/images")
	VirtualMachines  = Type("Microsoft.Compute/virtualMachines")
	KeyVaults        = Type("Microsoft.KeyVault/vaults")
	Identities       = Type("Microsoft.ManagedIdentity/userAssignedIdentities")
	DNSZones         = Type("Microsoft.Network/dnszones")
	LoadBalancers    = Type("Microsoft.Network/loadBalancers")
	NATGateways      = Type("Microsoft.Network/natGateways")
	NICs             = Type("Microsoft.Network/networkInterfaces")
	SecurityGroups   = Type("Microsoft.Network/networkSecurityGroups")
	PrivateZones     = Type("Microsoft.Network/privateDnsZones")
	ZoneLinks        = PrivateZones + "/virtualNetworkLinks"
	PublicAddresses  = Type("Microsoft.Network/publicIPAddresses")
	RouteTables      = Type("Microsoft.Network/routeTables")
	VirtualNetworks  = Type("Microsoft.Network/virtualNetworks")
	StorageAccounts  = Type("Microsoft.Storage/storageAccounts")
)

// Is compares as Azure does, whatever the case.
func (t Type) Is(other string) bool { return strings.EqualFold(string(t), other) }

// Group is a resource group.
type Group struct{ Subscription, Name string }

// ID is the group's own. Without a subscription, it is the short form that the Machine API takes.
func (g Group) ID() string {
	if g.Subscription == "" {
		return "/resourceGroups/" + g.Name
	}
	return "/subscriptions/" + g.Subscription + "/resourceGroups/" + g.Name
}

// Resource gives the ID of a resource in the group. Its name may be followed by a child's type and name, and so on.
func (g Group) Resource(t Type, name ...string) string {
	return g.ID() + "/providers/" + string(t) + "/" + path.Join(name...)
}

// GalleryImage gives the ID of an image definition.
func (g Group) GalleryImage(gallery, image string) string {
	return g.Resource(Galleries, gallery, "images", image)
}
