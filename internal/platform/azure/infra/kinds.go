package infra

import (
	"maps"
	"slices"

	"slipway/internal/platform/azure/layout"
	"slipway/internal/platform/cloud"
)

// The kinds of resource, in words for users.
const (
	kindAddress         cloud.Kind = "public IP address"
	kindAssignment      cloud.Kind = "role assignment"
	kindAvailabilitySet cloud.Kind = "availability set"
	kindBalancer        cloud.Kind = "load balancer"
	kindBlob            cloud.Kind = "blob"
	kindContainer       cloud.Kind = "blob container"
	kindDisk            cloud.Kind = "disk"
	kindGallery         cloud.Kind = "image gallery"
	kindGroup           cloud.Kind = "resource group"
	kindGroupTags       cloud.Kind = "claim on the resource group"
	kindIdentity        cloud.Kind = "managed identity"
	kindImage           cloud.Kind = "image definition"
	kindImageVersion    cloud.Kind = "image version"
	kindMachine         cloud.Kind = "virtual machine"
	kindNATGateway      cloud.Kind = "NAT gateway"
	kindNATRule         cloud.Kind = "NAT rule"
	kindNetwork         cloud.Kind = "virtual network"
	kindNetworkTag      cloud.Kind = "tag on the virtual network"
	kindNIC             cloud.Kind = "network interface"
	kindOther           cloud.Kind = "resource"
	kindPrivateRecord   cloud.Kind = "private DNS record"
	kindPrivateZone     cloud.Kind = "private DNS zone"
	kindPublicRecord    cloud.Kind = "public DNS record"
	kindRouteTable      cloud.Kind = "route table"
	kindSecurityGroup   cloud.Kind = "security group"
	kindSecurityRule    cloud.Kind = "security rule"
	kindStorage         cloud.Kind = "storage account"
	kindZoneLink        cloud.Kind = "private DNS link"
)

func kindOf(resourceType string) cloud.Kind {
	for known, kind := range map[layout.Type]cloud.Kind{
		layout.AvailabilitySets: kindAvailabilitySet,
		layout.Disks:            kindDisk,
		layout.Galleries:        kindGallery,
		layout.GalleryImages:    kindImage,
		layout.GalleryVersions:  kindImageVersion,
		layout.Identities:       kindIdentity,
		layout.LoadBalancers:    kindBalancer,
		layout.NATGateways:      kindNATGateway,
		layout.NICs:             kindNIC,
		layout.PrivateZones:     kindPrivateZone,
		layout.PublicAddresses:  kindAddress,
		layout.RouteTables:      kindRouteTable,
		layout.SecurityGroups:   kindSecurityGroup,
		layout.StorageAccounts:  kindStorage,
		layout.VirtualMachines:  kindMachine,
		layout.VirtualNetworks:  kindNetwork,
		layout.ZoneLinks:        kindZoneLink,
	} {
		if known.Is(resourceType) {
			return kind
		}
	}
	return kindOther
}

// removalOrder lists for each kind those that must be gone first. Beside what Azure demands, there are two rules.
// Machines go first, since operators make things for as long as they run. And what tells that something is
// the cluster's outlasts it: addresses and the private zone for records, identities for roles, the group for all.
func removalOrder() map[cloud.Kind][]cloud.Kind {
	after := map[cloud.Kind][]cloud.Kind{
		kindAssignment:      {kindMachine},
		kindAvailabilitySet: {kindMachine},
		kindContainer:       {kindMachine},
		kindDisk:            {kindMachine},
		kindImageVersion:    {kindMachine},
		kindNIC:             {kindMachine},
		kindOther:           {kindMachine},
		kindPublicRecord:    {kindMachine},
		kindStorage:         {kindMachine},
		kindZoneLink:        {kindMachine},

		kindAddress:       {kindBalancer, kindNATGateway, kindPublicRecord},
		kindBalancer:      {kindNIC},
		kindGallery:       {kindImage},
		kindIdentity:      {kindAssignment},
		kindImage:         {kindImageVersion},
		kindNATGateway:    {kindNetwork},
		kindNATRule:       {kindNIC},
		kindNetwork:       {kindBalancer, kindZoneLink},
		kindPrivateZone:   {kindZoneLink, kindPublicRecord},
		kindRouteTable:    {kindNetwork},
		kindSecurityGroup: {kindNetwork},
	}
	after[kindGroup] = slices.Collect(maps.Keys(after))
	return after
}
