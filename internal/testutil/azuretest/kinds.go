package azuretest

import (
	"cmp"
	"net/http"
	"path"
	"regexp"
	"strings"
	"time"
)

// The types of resource that the server's rules refer to.
const (
	groups           = "Microsoft.Resources/resourceGroups"
	virtualNetworks  = "Microsoft.Network/virtualNetworks"
	subnets          = virtualNetworks + "/subnets"
	securityGroups   = "Microsoft.Network/networkSecurityGroups"
	routeTables      = "Microsoft.Network/routeTables"
	natGateways      = "Microsoft.Network/natGateways"
	publicAddresses  = "Microsoft.Network/publicIPAddresses"
	loadBalancers    = "Microsoft.Network/loadBalancers"
	frontends        = loadBalancers + "/frontendIPConfigurations"
	pools            = loadBalancers + "/backendAddressPools"
	probes           = loadBalancers + "/probes"
	balancingRules   = loadBalancers + "/loadBalancingRules"
	outboundRules    = loadBalancers + "/outboundRules"
	natRules         = loadBalancers + "/inboundNatRules"
	interfaces       = "Microsoft.Network/networkInterfaces"
	ipConfigurations = interfaces + "/ipConfigurations"
	linkServices     = "Microsoft.Network/privateLinkServices"
	publicZones      = "Microsoft.Network/dnszones"
	privateZones     = "Microsoft.Network/privateDnsZones"
	zoneLinks        = privateZones + "/virtualNetworkLinks"
	virtualMachines  = "Microsoft.Compute/virtualMachines"
	disks            = "Microsoft.Compute/disks"
	encryptionSets   = "Microsoft.Compute/diskEncryptionSets"
	availabilitySets = "Microsoft.Compute/availabilitySets"
	managedImages    = "Microsoft.Compute/images"
	galleries        = "Microsoft.Compute/galleries"
	galleryImages    = galleries + "/images"
	imageVersions    = galleryImages + "/versions"
	storageAccounts  = "Microsoft.Storage/storageAccounts"
	containers       = storageAccounts + "/blobServices/containers"
	identities       = "Microsoft.ManagedIdentity/userAssignedIdentities"
	roleAssignments  = "Microsoft.Authorization/roleAssignments"
)

// placement says where a kind of resource lives.
type placement int

const (
	// regional and global resources have tags and a location, and are in the generic lists.
	regional placement = iota
	global
	// untracked ones have none of that.
	untracked
	// A part is held in a list among its parent's properties, and is replaced with them.
	part
)

// kind is a type of resource, with the rules for it.
type kind struct {
	name      string
	placement placement
	// versions are those of the API that it answers to.
	versions []string
	names    *regexp.Regexp
	// required lists what a PUT must have, and secret what a GET never shows.
	required, secret []string
	maxTags          int
	// stateless ones have no provisioning state. Those with etags honour If-Match and If-None-Match.
	stateless, etags bool
	// readOnly parts can be written only through their parent.
	readOnly bool
	// sheltered children must be deleted before their parent, instead of going with it.
	sheltered bool

	put, delete polling
	// created is the status of a PUT that makes one, if that is not 201.
	created int
	// making and deleting are how long those nominally take.
	making, deleting time.Duration
	// busy is the code that refuses a write while another is under way. Without one the later write wins.
	busy string
	// inUse is the code that refuses to delete one that is referred to.
	inUse string

	// admit checks a resource that is about to be stored, and fills in what Azure would. old may be nil.
	admit func(s *Server, r, old *resource) error
	// made follows the first storing of one, and removed its deletion.
	made, removed func(s *Server, r *resource)
}

func (k *kind) collection() string { return path.Base(k.name) }
func (k *kind) tracked() bool      { return k.placement == regional || k.placement == global }

func (k *kind) action(verb string) string {
	return strings.Replace(k.name, groups, "Microsoft.Resources/subscriptions/resourceGroups", 1) + "/" + verb
}

var (
	groupNames   = regexp.MustCompile(`^[-\pL\d_.()]{0,89}[-\pL\d_()]$`)
	networkNames = regexp.MustCompile(`^[a-zA-Z\d]([-\w.]{0,78}\w)?$`)
	shortNames   = regexp.MustCompile(`^[a-zA-Z\d]([-\w.]{0,62}\w)?$`)
	galleryNames = regexp.MustCompile(`^[a-zA-Z\d]([\w.]{0,78}[a-zA-Z\d])?$`)
	versionNames = regexp.MustCompile(`^\d{1,10}\.\d{1,10}\.\d{1,10}$`)
	zoneNames    = regexp.MustCompile(`^[-\w]{1,63}(\.[-\w]{1,63})+$`)
	accountNames = regexp.MustCompile(`^[a-z\d]{3,24}$`)
	bucketNames  = regexp.MustCompile(`^[a-z\d][-a-z\d]{1,61}[a-z\d]$`)
	actorNames   = regexp.MustCompile(`^[a-zA-Z\d][-\w]{2,127}$`)
	guids        = regexp.MustCompile(`(?i)^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$`)
)

func kindsByKey() map[string]*kind {
	kinds := map[string]*kind{}
	for _, family := range [][]kind{networkKinds(), dnsKinds(), computeKinds(), otherKinds()} {
		for _, k := range family {
			k.created, k.maxTags = cmp.Or(k.created, http.StatusCreated), cmp.Or(k.maxTags, 50)
			kinds[strings.ToLower(k.name)] = &k
		}
	}
	return kinds
}

// Azure publishes no times for single operations. The ones in these tables are estimates.

func networkKinds() []kind {
	rule := []string{"properties.protocol", "properties.frontendPort", "properties.backendPort", "properties.frontendIPConfiguration.id"}
	kinds := []kind{
		{name: virtualNetworks, names: shortNames, required: []string{"properties.addressSpace.addressPrefixes"}, making: 6 * time.Second, admit: (*Server).admitNetwork},
		{name: subnets, placement: part, inUse: "InUseSubnetCannotBeDeleted"},
		{name: securityGroups, inUse: "InUseNetworkSecurityGroupCannotBeDeleted", admit: (*Server).admitSecurityGroup},
		{name: securityGroups + "/securityRules", placement: part, required: []string{"properties.protocol", "properties.access", "properties.priority", "properties.direction"}},
		{name: routeTables, inUse: "InUseRouteTableCannotBeDeleted"},
		{name: routeTables + "/routes", placement: part, required: []string{"properties.nextHopType"}},
		{name: natGateways, required: []string{"sku.name"}, making: 10 * time.Second, inUse: "CannotDeleteNatGatewayAssociatedToSubnet"},
		{name: publicAddresses, inUse: "PublicIPAddressCannotBeDeleted", admit: (*Server).admitPublicAddress},
		{name: loadBalancers, making: 10 * time.Second, admit: (*Server).admitLoadBalancer},
		{name: frontends, placement: part, readOnly: true, inUse: "LoadBalancerFrontendIPConfigurationInUse"},
		{name: pools, placement: part, inUse: "LoadBalancerBackendAddressPoolInUse"},
		{name: probes, placement: part, readOnly: true, required: []string{"properties.protocol", "properties.port"}},
		{name: balancingRules, placement: part, readOnly: true, required: rule},
		{name: natRules, placement: part, required: rule, inUse: "LoadBalancerInboundNatRuleInUse"},
		{name: outboundRules, placement: part, readOnly: true, required: []string{"properties.protocol", "properties.frontendIPConfigurations", "properties.backendAddressPool.id"}},
		{name: interfaces, required: []string{"properties.ipConfigurations"}, inUse: "NicInUse", admit: (*Server).admitInterface},
		{name: ipConfigurations, placement: part, readOnly: true, required: []string{"properties.subnet.id"}},
		{name: linkServices},
	}
	for i := range kinds {
		k := &kinds[i]
		k.versions, k.names, k.etags, k.busy = []string{"2025-03-01"}, cmp.Or(k.names, networkNames), true, "AnotherOperationInProgress"
		k.put, k.delete, k.making, k.deleting = byStatus, byBoth, cmp.Or(k.making, 4*time.Second), 10*time.Second
	}
	return kinds
}

func dnsKinds() []kind {
	older, newer := []string{"2018-05-01"}, []string{"2024-06-01"}
	kinds := []kind{
		{name: publicZones, placement: global, versions: older, names: zoneNames, maxTags: 15, stateless: true, etags: true, delete: byBoth, deleting: 5 * time.Second, admit: (*Server).admitZone, made: (*Server).addApex},
		{name: privateZones, placement: global, versions: newer, names: zoneNames, maxTags: 15, etags: true, busy: "Conflict", put: byBoth, delete: byBoth, making: 32 * time.Second, deleting: 32 * time.Second, made: (*Server).addApex},
		{
			name: zoneLinks, placement: global, versions: newer, names: networkNames, maxTags: 15, etags: true, busy: "Conflict", sheltered: true,
			required: []string{"properties.virtualNetwork.id", "properties.registrationEnabled"},
			put:      byBoth, delete: byBoth, making: 32 * time.Second, deleting: 32 * time.Second, admit: (*Server).admitZoneLink,
		},
	}
	for zones, versions := range map[string][]string{publicZones: older, privateZones: newer} {
		for _, record := range []string{"A", "AAAA", "CNAME", "MX", "NS", "SOA", "SRV", "TXT"} {
			kinds = append(kinds, kind{name: zones + "/" + record, placement: untracked, versions: versions, stateless: zones == privateZones, etags: true, making: time.Second, admit: (*Server).admitRecord})
		}
	}
	return kinds
}

func computeKinds() []kind {
	compute, disk, gallery := []string{"2026-04-01"}, []string{"2026-03-02"}, []string{"2026-03-03"}
	return []kind{
		{
			name: virtualMachines, versions: compute, names: shortNames, secret: []string{"properties.osProfile.customData", "properties.osProfile.adminPassword", "properties.userData"},
			required: []string{"properties.hardwareProfile.vmSize", "properties.storageProfile.osDisk.createOption", "properties.networkProfile.networkInterfaces"},
			put:      byStatus, delete: byBoth, making: 2 * time.Minute, deleting: 45 * time.Second,
			admit: (*Server).admitMachine, made: (*Server).addDisks, removed: (*Server).releaseMachine,
		},
		{name: disks, versions: disk, names: networkNames, required: []string{"properties.creationData.createOption"}, inUse: "OperationNotAllowed", put: byBoth, delete: byBoth, making: 3 * time.Second, deleting: 5 * time.Second},
		{name: encryptionSets, versions: disk, names: networkNames, inUse: "OperationNotAllowed", put: byBoth, delete: byBoth},
		{name: availabilitySets, versions: compute, names: networkNames, stateless: true, created: http.StatusOK, inUse: "OperationNotAllowed", making: 2 * time.Second, admit: (*Server).admitAvailabilitySet},
		{name: managedImages, versions: compute, names: networkNames, put: byStatus, delete: byBoth, making: time.Minute, deleting: 10 * time.Second},
		{name: galleries, versions: gallery, names: galleryNames, busy: "Conflict", put: byStatus, delete: byBoth, making: 10 * time.Second, deleting: 30 * time.Second},
		{
			name: galleryImages, versions: gallery, names: networkNames, busy: "Conflict", sheltered: true,
			required: []string{"properties.osType", "properties.osState", "properties.identifier.publisher", "properties.identifier.offer", "properties.identifier.sku"},
			put:      byStatus, delete: byBoth, making: 10 * time.Second, deleting: 30 * time.Second, admit: (*Server).admitGalleryImage,
		},
		{
			name: imageVersions, versions: gallery, names: versionNames, busy: "Conflict", sheltered: true, required: []string{"properties.storageProfile"},
			put: byStatus, delete: byBoth, making: 4 * time.Minute, deleting: time.Minute, admit: (*Server).admitImageVersion,
		},
	}
}

func otherKinds() []kind {
	storage := []string{"2024-01-01"}
	return []kind{
		{name: groups, versions: []string{"2025-04-01"}, names: groupNames, delete: byLocation, making: time.Second, deleting: 75 * time.Second},
		{
			name: storageAccounts, versions: storage, names: accountNames, required: []string{"sku.name", "kind"}, busy: "StorageAccountOperationInProgress",
			put: byLocation, making: 20 * time.Second, admit: (*Server).admitAccount, made: (*Server).addBlobService,
		},
		{name: storageAccounts + "/blobServices", placement: untracked, versions: storage, stateless: true, created: http.StatusOK},
		{name: containers, placement: untracked, versions: storage, names: bucketNames, stateless: true, making: time.Second, admit: (*Server).admitContainer},
		{name: identities, versions: []string{"2024-11-30"}, names: actorNames, stateless: true, making: 2 * time.Second, admit: (*Server).admitIdentity},
		{
			name: roleAssignments, placement: untracked, versions: []string{"2022-04-01"}, names: guids, stateless: true, making: 3 * time.Second,
			required: []string{"properties.roleDefinitionId", "properties.principalId"}, admit: (*Server).admitAssignment,
		},
		// The installer has no client for these, so it must ask their provider for a version to delete them with.
		{name: "Microsoft.KeyVault/vaults", versions: []string{"2024-12-01-preview", "2024-11-01", "2023-07-01"}},
		{name: "Microsoft.Compute/snapshots", versions: []string{"2026-03-02"}, put: byBoth, delete: byBoth},
	}
}
