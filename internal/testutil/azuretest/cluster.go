package azuretest

import (
	"cmp"
	"fmt"
	"strings"

	"slipway/internal/testutil/cloudtest"
)

// Cluster is one that another installer made, and that has finished its bootstrap.
type Cluster struct {
	Name, InfraID string
	Generation    Generation
	// Group, if set, is one that the user supplied. It is made if it does not exist.
	Group string
	// SharedNetwork puts it into what SeedNetwork made.
	SharedNetwork bool
}

// seeder makes a cluster's resources. In the names and documents that it is given, @ stands
// for the infra ID and ~ for the start of the ID of a resource in the cluster's group.
type seeder struct {
	*Server
	Cluster
}

func (c seeder) expand(text string) string {
	return strings.NewReplacer("@", c.InfraID, "~", ID(c.Group, "")).Replace(text)
}

// put makes a resource in the cluster's group, tagged as the cluster's, and returns its ID.
func (c seeder) put(kind, name, format string, args ...any) string {
	c.tb.Helper()
	doc := c.parse("%s", []any{c.expand(fmt.Sprintf(format, args...))})
	if c.kinds[strings.ToLower(kind)].tracked() && !c.Generation.aro {
		doc.Merge(Object{"tags": c.tags(kind)})
	}
	return c.Put(c.expand("~"+kind+"/"+name), "%s", doc)
}

func (c seeder) ownerTag() string { return "kubernetes.io_cluster." + c.InfraID }

func (c seeder) capzTag() string {
	return "sigs.k8s.io_cluster-api-provider-azure_cluster_" + c.InfraID
}

func (c seeder) tags(kind string) Object {
	switch {
	case c.Generation.capz && (kind == virtualMachines || kind == groups):
		return Object{c.ownerTag(): "owned", c.capzTag(): "owned"}
	case c.Generation.capz && strings.HasPrefix(kind, "Microsoft.Network/"):
		return Object{c.capzTag(): "owned", "sigs.k8s.io_cluster-api-provider-azure_role": "common"}
	}
	return Object{c.ownerTag(): "owned"}
}

func (c seeder) domain() string { return c.Name + "." + cloudtest.BaseDomain }

func publicRecord(kind, name string) string {
	return ID(ZoneGroup, publicZones+"/"+cloudtest.BaseDomain+"/"+kind+"/"+name)
}

// SeedUpstream makes a cluster of the latest generation that has a gallery, and returns its metadata.json.
func (s *Server) SeedUpstream(name, infraID string) []byte {
	return s.Seed(Cluster{Name: name, InfraID: infraID, Generation: Release417})
}

// Seed makes a cluster with three masters, one in each zone, and returns its metadata.json. SeedOperators adds the rest.
// Its group is INFRAID-rg unless it was supplied, or for ARO aro-INFRAID.
func (s *Server) Seed(cluster Cluster) []byte {
	s.tb.Helper()
	metadata := Object{"clusterName": cluster.Name, "clusterID": guid(cluster.InfraID), "infraID": cluster.InfraID, "azure": Object{"region": s.Region()}}
	if cluster.Generation.masterGuard == cluster.Generation.workerGuard {
		metadata.Merge(Object{"azure": Object{"cloudName": s.cloud.name, "resourceGroupName": cluster.Group}})
	}
	if cluster.Generation.image != fromManagedImage {
		metadata.Merge(Object{"azure": Object{"armEndpoint": "", "baseDomainResourceGroupName": ZoneGroup, "baseDomainName": cloudtest.BaseDomain}})
	}
	c := seeder{s, cluster}.withGroup()
	network, subnet := c.network()
	pools := c.balancers(subnet)
	c.names(network)
	c.masters(subnet, pools)
	return []byte(metadata.String())
}

func (c seeder) withGroup() seeder {
	supplied := c.Group != ""
	if c.Generation.aro {
		c.Group = "aro-" + c.InfraID
		c.Put(GroupID(c.Group), "managedBy: %s", ID("customer-rg", "Microsoft.RedHatOpenShift/openShiftClusters/"+c.Name))
		return c
	}
	c.Group = cmp.Or(c.Group, c.InfraID+"-rg")
	c.ensureGroup(c.Group)
	if supplied {
		c.Patch(GroupID(c.Group), "tags: {%s: owned, openshift_region: %s, openshift_basedomainRG: %s}", c.ownerTag(), c.Region(), ZoneGroup)
	} else {
		c.Patch(GroupID(c.Group), "tags: %s", c.tags(groups))
	}
	return c
}

// network returns the IDs of the network and the masters' subnet.
func (c seeder) network() (network, subnet string) {
	g := c.Generation
	c.put(securityGroups, g.workerGuard, "{}")
	c.put(securityGroups, g.masterGuard, "properties: {securityRules: [%s]}", allow("apiserver_in", 101, 6443))
	if g.aro && c.Get(SharedNetwork) == nil {
		c.SeedNetwork()
	}
	if c.SharedNetwork {
		c.Patch(SharedNetwork, "tags: {%s: shared}", c.ownerTag())
	}
	if c.SharedNetwork || g.aro {
		return SharedNetwork, SharedNetwork + "/subnets/control-subnet"
	}
	network = c.put(virtualNetworks, "@-vnet", `
properties:
  addressSpace: {addressPrefixes: [10.0.0.0/16]}
  subnets:
  - {name: @-master-subnet, properties: {addressPrefix: 10.0.0.0/17, networkSecurityGroup: {id: ~%[1]s/%[2]s}}}
  - {name: @-worker-subnet, properties: {addressPrefix: 10.0.128.0/17, networkSecurityGroup: {id: ~%[1]s/%[3]s}, routeTable: {id: %[4]s}}}`,
		securityGroups, g.masterGuard, g.workerGuard, c.put(routeTables, "@-node-routetable", "{}"))
	return network, network + c.expand("/subnets/@-master-subnet")
}

func allow(name string, priority, port int) Object {
	return Object{"name": name, "properties": Object{
		"priority": priority, "direction": "Inbound", "access": "Allow", "protocol": "Tcp",
		"sourceAddressPrefix": "*", "sourcePortRange": "*", "destinationAddressPrefix": "*", "destinationPortRange": fmt.Sprint(port),
	}}
}

const staticAddress = "sku: {name: Standard}\nproperties: {publicIPAllocationMethod: Static%s}"

// balancers returns the pools that masters join.
func (c seeder) balancers(subnet string) (joined []Object) {
	g := c.Generation
	internal, public := c.put(loadBalancers, g.internal.name, "sku: {name: Standard}"), c.put(loadBalancers, g.public.name, "sku: {name: Standard}")
	if g.capz {
		frontend := c.Put(public+c.expand("/frontendIPConfigurations/@-frontEnd"), "properties: {publicIPAddress: {id: %s}}", c.put(publicAddresses, "pip-@-controlplane-outbound", staticAddress, ""))
		pool := c.Put(public+c.expand("/backendAddressPools/@-outbound-lb-outboundBackendPool"), "{}")
		c.Put(public+"/outboundRules/OutboundNATAllProtocols", "properties: {protocol: All, frontendIPConfigurations: [{id: %s}], backendAddressPool: {id: %s}}", frontend, pool)
		joined = append(joined, Object{"id": pool})
	}
	address := c.put(publicAddresses, "@-pip-v4", staticAddress, ", dnsSettings: {domainNameLabel: @}")
	joined = append(joined,
		Object{"id": c.balance(public, g.public, "publicIPAddress: {id: "+address+"}", 6443)},
		Object{"id": c.balance(internal, g.internal, "subnet: {id: "+subnet+"}", 6443)})
	c.balance(internal, balancerNames{frontend: g.internal.frontend, pool: g.internal.pool, rule: "sint-v4", probe: "sint-probe"}, "subnet: {id: "+subnet+"}", 22623)
	if g.aro {
		c.put(linkServices, "@-pls", "properties: {loadBalancerFrontendIpConfigurations: [{id: %s/frontendIPConfigurations/%s}]}", internal, g.internal.frontend)
	}
	return joined
}

// balance adds a rule to a load balancer, with all that it needs, and returns its pool.
func (c seeder) balance(balancer string, names balancerNames, address string, port int) (pool string) {
	check := map[int]string{6443: "Https, requestPath: /readyz", 22623: "Https, requestPath: /healthz", 443: "Http, requestPath: /healthz"}[port]
	frontend := c.Put(balancer+c.expand("/frontendIPConfigurations/"+names.frontend), "properties: {%s}", address)
	probe := c.Put(balancer+"/probes/"+names.probe, "properties: {port: %d, protocol: %s}", port, check)
	pool = c.Put(balancer+c.expand("/backendAddressPools/"+names.pool), "{}")
	c.Put(balancer+"/loadBalancingRules/"+names.rule,
		"properties: {protocol: Tcp, frontendPort: %d, backendPort: %[1]d, frontendIPConfiguration: {id: %s}, backendAddressPool: {id: %s}, probe: {id: %s}}", port, frontend, pool, probe)
	return pool
}

// names makes the private zone, and the API's records in both zones.
func (c seeder) names(network string) {
	address := c.Get(c.expand("~" + loadBalancers + "/" + c.Generation.internal.name)).Text("properties.frontendIPConfigurations." + privateAddress)
	var zone string
	if c.Generation.oldZone {
		zone = c.put(publicZones, c.domain(), "properties: {zoneType: Private, resolutionVirtualNetworks: [{id: %s}]}", network)
	} else {
		zone = c.put(privateZones, c.domain(), "{}")
		link := c.InfraID + "-network-link"
		if c.Generation.capz {
			link = id(network).name() + "-link"
		}
		c.Put(zone+"/virtualNetworkLinks/"+link, "properties: {registrationEnabled: false, virtualNetwork: {id: %s}}", network)
	}
	metadata := Object{}
	if c.Generation.capz {
		metadata[c.ownerTag()] = "owned"
		c.record(zone+"/A/apiserver", address, nil)
	}
	c.record(zone+"/A/api", address, metadata)
	c.record(zone+"/A/api-int", address, metadata)
	if !c.Generation.aro {
		target := c.Get(c.expand("~" + publicAddresses + "/@-pip-v4")).Text("properties.dnsSettings.fqdn")
		c.Put(publicRecord("CNAME", "api."+c.Name), "properties: {TTL: 300, CNAMERecord: {cname: %s}, metadata: %s}", target, metadata)
	}
}

// record makes an address record. The two kinds of zone spell its fields differently.
func (c seeder) record(record, address string, metadata Object) {
	ttl, list := "TTL", "ARecords"
	if strings.Contains(record, privateZones) {
		ttl, list = "ttl", "aRecords"
	}
	c.Put(record, "properties: {%s: 300, %s: [{ipv4Address: %s}], metadata: %s}", ttl, list, address, metadata)
}

// image makes the storage account and the image, and returns how machines refer to that.
func (c seeder) image() Object {
	plain := strings.ReplaceAll(c.InfraID, "-", "")
	name := "cluster" + guid(plain)[:5]
	if c.Generation.capz {
		name = plain[:min(len(plain), 22)] + "sa"
	}
	account := c.put(storageAccounts, name, "{kind: StorageV2, sku: {name: Standard_LRS}}")
	switch c.Generation.image {
	case fromManagedImage:
		return Object{"id": c.put(managedImages, "@", "properties: {hyperVGeneration: V1}")}
	case fromMarketplace:
		return FreeImage.reference()
	default:
	}
	gallery := c.put(galleries, "gallery_"+strings.ReplaceAll(c.InfraID, "-", "_"), "{}")
	for _, d := range [][]any{{"V1", "RedHat", "rhcos", "basic", ""}, {"V2", "RedHat-gen2", "rhcos-gen2", "gen2", "-gen2"}} {
		definition := c.Put(fmt.Sprint(gallery, "/images/", c.InfraID, d[4]),
			"properties: {osType: Linux, osState: Generalized, hyperVGeneration: %s, identifier: {publisher: %s, offer: %s, sku: %s}}", d[:4]...)
		c.Put(definition+"/versions/"+imageVersion, "properties: {storageProfile: {osDiskImage: {source: {storageAccountId: %s}}}}", account)
	}
	return Object{"id": gallery + c.expand("/images/@-gen2")}
}

func (c seeder) masters(subnet string, pools []Object) {
	image, identity := c.image(), Object{"type": "None"}
	if !c.Generation.aro {
		assigned := c.put(identities, "@-identity", "{}")
		identity = Object{"type": "UserAssigned", "userAssignedIdentities": Object{assigned: Object{}}}
		c.assignContributor(GroupID(c.Group), assigned)
		if c.SharedNetwork {
			c.assignContributor(GroupID("net-rg"), assigned)
		}
	}
	master := func(n int, nic string, zone int) {
		c.machine(fmt.Sprint("@-master-", n), c.nic(nic, subnet, pools), Object{"zones": []string{fmt.Sprint(zone)}, "identity": identity}, image)
	}
	for n := range 3 {
		master(n, c.Generation.nicName(n), n+1)
	}
	if c.Generation.replaced {
		c.Delete(c.expand("~" + virtualMachines + "/@-master-1"))
		c.Delete(c.expand("~" + disks + "/@-master-1_OSDisk"))
		master(3, "@-master-3-nic", 2)
	}
}

func (c seeder) nic(name, subnet string, pools []Object) string {
	configuration := Object{"name": "pipConfig", "properties": Object{"subnet": Object{"id": subnet}, "loadBalancerBackendAddressPools": pools}}
	return c.put(interfaces, name, "properties: {ipConfigurations: [%s]}", configuration)
}

// machine adds to a document all that every machine has.
func (c seeder) machine(name, nic string, doc, image Object) {
	doc.setDefault("properties.hardwareProfile.vmSize", "Standard_D8s_v3")
	doc.Merge(c.parse(`
properties:
  networkProfile: {networkInterfaces: [{id: %[1]q}]}
  osProfile: {computerName: %[2]q, adminUsername: core, adminPassword: never-used}
  storageProfile: {imageReference: %[3]s, osDisk: {name: "%[2]s_OSDisk", createOption: FromImage, managedDisk: {storageAccountType: Premium_LRS}}}
  diagnosticsProfile: {bootDiagnostics: {enabled: true}}`, []any{nic, name, image}))
	c.put(virtualMachines, name, "%s", doc)
}
