package azuretest

import "time"

// ZoneGroup holds the public zone that every server starts with.
const ZoneGroup = "dns-rg"

// SharedNetwork is the ID of what SeedNetwork makes.
const SharedNetwork = string(subscription) + "/resourceGroups/net-rg/providers/" + virtualNetworks + "/shared-vnet"

// ensureGroup makes a group in the cloud's first region, unless it exists.
func (s *Server) ensureGroup(group string) {
	if s.Get(GroupID(group)) == nil {
		s.Put(GroupID(group), "{}")
	}
}

// PublicZone makes a DNS zone with a record of its owner's, and returns its ID.
func (s *Server) PublicZone(group, domain string) string {
	s.ensureGroup(group)
	zone := s.Put(ID(group, publicZones+"/"+domain), "{}")
	s.Put(zone+"/A/www", "properties: {TTL: 300, ARecords: [{ipv4Address: 192.0.2.80}]}")
	return zone
}

// SeedNetwork makes the network net-rg/shared-vnet, 10.20.0.0/16. It has the subnets
// control-subnet (10.20.0.0/24) and compute-subnet (10.20.1.0/24), and a security group, a route and a tag of its owner's.
func (s *Server) SeedNetwork() {
	s.ensureGroup("net-rg")
	guard := s.Put(ID("net-rg", securityGroups+"/shared-nsg"), "{}")
	routes := s.Put(ID("net-rg", routeTables+"/shared-routes"),
		"properties: {routes: [{name: out, properties: {addressPrefix: 0.0.0.0/0, nextHopType: VirtualAppliance, nextHopIpAddress: 10.20.255.4}}]}")
	s.Put(SharedNetwork, `
tags: {owner: network-team}
properties:
  addressSpace: {addressPrefixes: [10.20.0.0/16]}
  subnets:
  - {name: control-subnet, properties: {addressPrefix: 10.20.0.0/24, networkSecurityGroup: {id: %[1]s}, routeTable: {id: %[2]s}}}
  - {name: compute-subnet, properties: {addressPrefix: 10.20.1.0/24, networkSecurityGroup: {id: %[1]s}, routeTable: {id: %[2]s}}}`, guard, routes)
}

// SuppliedGroup makes a group that has held for a day a tag, a role assignment and some resources of its owner's, and returns its ID.
func (s *Server) SuppliedGroup(group string) string {
	s.ensureGroup(group)
	s.Patch(GroupID(group), "tags: {cost-centre: '42'}")
	s.Put(ID(group, "Microsoft.KeyVault/vaults/owners-vault"), "{}")
	s.Put(ID(group, encryptionSets+"/owners-keys"), "properties: {encryptionType: EncryptionAtRestWithCustomerKey}")
	s.Put(ID(group, disks+"/owners-data"), "properties: {diskSizeGB: 8, creationData: {createOption: Empty}}")
	s.assignContributor(GroupID(group), s.Put(ID(group, identities+"/owners-identity"), "{}"))
	s.Age(24 * time.Hour)
	return GroupID(group)
}

func (s *Server) assignContributor(scope, identity string) {
	s.Put(scope+"/providers/"+roleAssignments+"/"+guid(scope, identity),
		"properties: {roleDefinitionId: %s, principalId: %q}", roleID(Contributor), s.Get(identity).Text("properties.principalId"))
}
