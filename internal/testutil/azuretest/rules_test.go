package azuretest

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"
)

func configuration(properties string) string {
	return "{location: centralus, properties: {ipConfigurations: [{name: a, properties: {subnet: {id: " + aSubnet + "}, " + properties + "}}]}}"
}

func balancer(properties string) string {
	return "{location: centralus, sku: {name: Standard}, properties: {" + properties + "}}"
}

func static(address string) string {
	return configuration("privateIPAllocationMethod: Static, privateIPAddress: " + address)
}

func TestRefusals(t *testing.T) {
	c := newClient(t)
	const (
		fresh   = "PUT ~" + interfaces + "/new"
		inside  = `"subnet": {"id": "` + aSubnet + `"}`
		offered = string(subscription) + "/providers/Microsoft.Compute/locations/centralus/publishers/azureopenshift/artifacttypes/vmimage/offers/aro4/skus/"
	)
	for _, test := range [][3]string{
		// What is not there.
		{"ResourceGroupNotFound", "GET " + ID("absent", disks+"/a")},
		{"ResourceGroupNotFound", "DELETE " + GroupID("absent")},
		{"ResourceNotFound", "GET ~" + disks + "/absent"},
		{"ParentResourceNotFound", "PUT ~" + privateZones + "/absent.example/A/a", "properties: {ttl: 1}"},
		{"NotFound", "GET " + aNetwork + "/subnets/absent"},
		{"No Content", "DELETE ~" + disks + "/absent"},
		{"SubscriptionNotFound", "GET /subscriptions/other/resourceGroups"},
		{"RoleAssignmentNotFound", "GET " + aGroup + "/providers/" + roleAssignments + "/" + guid()},
		{"InvalidResourceNamespace", "GET " + string(subscription) + "/providers/Absent"},
		{"NotFound", "GET " + string(subscription) + "/operationResults/absent"},
		{"NotFound", "GET " + offered + "absent/versions"},
		{"BadRequest", "GET " + string(subscription) + "/providers/Microsoft.MarketplaceOrdering/offerTypes/virtualmachine/publishers/a/offers/b/plans/c/agreements/current"},
		// Requests.
		{"InvalidRequestContent", "PUT " + aGuard},
		{"InvalidRequestContent", "POST " + string(subscription) + "/providers/Microsoft.Storage/checkNameAvailability", "name: free"},
		{"InvalidFilterInQueryString", "GET " + aGroup + "/resources?$filter=colour eq 'red'"},
		{"BadRequest", "GET ~" + virtualMachines + "?$expand=instanceView"},
		{"InvalidParameter", "GET " + offered + "420-v2/versions/latest"},
		{"OK", "GET " + offered + "420-v2/versions/" + imageVersion},
		// Names, places and tags.
		{"InvalidRequestFormat", "PATCH " + aBalancer, "properties: {backendAddressPools: [{name: a}, {name: A}]}"},
		{"InvalidResourceLocation", "PATCH " + aGuard, "location: eastus"},
		{"LocationNotAvailableForResourceType", "PATCH " + aZone, "location: centralus"},
		{"InvalidTagValueLength", "PATCH " + aGroup, "tags: {a: " + strings.Repeat("v", 257) + "}"},
		{"MethodNotAllowed", "PATCH " + aSubnet + "/providers/Microsoft.Resources/tags/default", "{}"},
		{"InvalidResourceName", "PUT ~" + securityGroups + "/" + strings.Repeat("n", 81), "location: centralus"},
		{"Created", "PUT ~" + securityGroups + "/" + strings.Repeat("n", 80), "location: Central US"},
		{"InvalidResourceName", "PUT ~" + storageAccounts + "/with-dash", c.changed(anAccount, "{}")},
		{"InvalidResourceName", "PUT ~" + galleries + "/with-dash", "location: centralus"},
		{"LocationRequired", "PUT ~" + securityGroups + "/new", "{}"},
		{"LocationNotAvailableForResourceType", "PUT ~" + securityGroups + "/new", "location: usgovvirginia"},
		{"InvalidResourceGroupLocation", "PUT " + aGroup, "location: eastus"},
		{"AvailabilityZoneNotSupported", "PUT ~" + publicAddresses + "/new", c.changed(anAddress, "{location: northcentralus, zones: ['1']}")},
		{"InvalidTagNameCharacters", "PATCH " + aGroup, "tags: {kubernetes.io/cluster: owned}"},
		{"TooManyTags", "PATCH " + aZone, "tags: {a: a, b: b, c: c, d: d, e: e, f: f, g: g, h: h, i: i, j: j, k: k, l: l, m: m, o: o, p: p, q: q}"},
		{"InvalidRequestFormat", "PUT " + aGuard + "/securityRules/new", "properties: {priority: 300}"},
		// References.
		{"InvalidResourceReference", fresh, configuration("loadBalancerBackendAddressPools: [{id: " + aBalancer + "/backendAddressPools/absent}]")},
		{"InvalidResourceReference", fresh, configuration("publicIPAddress: {id: " + aGuard + "}")},
		{"InvalidResourceReference", fresh, c.changed(aNIC, "location: eastus")},
		{"InvalidResourceReference", "PUT " + aBalancer, c.changed(aBalancer, "properties: {probes: []}")},
		{"PublicIPAddressInUse", fresh, configuration("publicIPAddress: {id: " + anAddress + "}")},
		{"NicInUse", "DELETE " + aNIC},
		{"OperationNotAllowed", "DELETE " + aDisk},
		{"InUseSubnetCannotBeDeleted", "DELETE " + aSubnet},
		{"InUseSubnetCannotBeDeleted", "DELETE " + aNetwork},
		{"InUseSubnetCannotBeDeleted", "PUT " + aNetwork, c.changed(aNetwork, "properties: {subnets: null}")},
		{"InUseNetworkSecurityGroupCannotBeDeleted", "DELETE " + aGuard},
		{"PublicIPAddressCannotBeDeleted", "DELETE " + anAddress},
		{"LoadBalancerBackendAddressPoolInUse", "DELETE " + anInside},
		{"CannotDeleteResource", "DELETE " + aZone},
		{"CannotDeleteResource", "DELETE " + aGallery},
		{"MethodNotAllowed", "PUT " + aBalancer + "/probes/new", "{}"},
		// Networks.
		{"InvalidCIDRNotation", "PATCH " + aSubnet, "properties: {addressPrefix: 10.0.0.1/17}"},
		{"NoAddressPrefixOrPoolProvided", "PATCH " + aSubnet, "properties: {addressPrefix: null}"},
		{"NetcfgInvalidSubnet", "PATCH " + aSubnet, "properties: {addressPrefix: 10.0.0.0/30}"},
		{"PrivateIPAddressNotInAnySubnet", "GET " + aNetwork + "/CheckIPAddressAvailability?ipAddress=10.9.0.9"},
		{"SecurityRuleParametersMissing", "PATCH " + aGuard + "/securityRules/apiserver_in", "properties: {sourcePortRange: null}"},
		{"StandardSkuPublicIPAddressesMustBeStatic", "PATCH " + anAddress, "properties: {publicIPAllocationMethod: Dynamic}"},
		{"BasicSkuRetired", "PATCH " + aBalancer, "sku: null"},
		{"FrontendIPConfigurationHasNoSubnetOrPublicIP", "PUT " + aBalancer + "-new", balancer("frontendIPConfigurations: [{name: a}]")},
		{"ProbeRequestPathIsInvalid", "PUT " + aBalancer + "-new", balancer("probes: [{name: a, properties: {protocol: Https, port: 1}}]")},
		{"LoadBalancerCannotHaveBothPublicAndPrivateFrontends", "PUT " + aBalancer, strings.Replace(c.changed(aBalancer, "{}"), `"publicIPAddress"`, inside+`,"publicIPAddress"`, 1)},
		{"OutboundRuleCannotReferenceInternalFrontend", "PUT " + aBalancer, strings.ReplaceAll(c.changed(aBalancer, "{}"), `"publicIPAddress"`, inside+`,"ignored"`)},
		{"NetcfgSubnetRangeOutsideVnet", "PUT " + aNetwork + "/subnets/new", "properties: {addressPrefix: 10.1.0.0/24}"},
		{"NetcfgSubnetRangesOverlap", "PUT " + aNetwork + "/subnets/new", "properties: {addressPrefix: 10.0.1.0/24}"},
		{"SecurityRuleConflict", "PUT " + aGuard + "/securityRules/new", allow("new", 101, 22).String()},
		{"SecurityRuleInvalidPriority", "PUT " + aGuard + "/securityRules/new", allow("new", 99, 22).String()},
		{"DnsRecordInUse", "PUT ~" + publicAddresses + "/new", c.changed(anAddress, "{}")},
		{"InvalidDomainNameLabel", "PATCH " + anAddress, "properties: {dnsSettings: {domainNameLabel: 1st}}"},
		{"PrivateIPAddressInReservedRange", fresh, static("10.0.0.3")},
		{"PrivateIPAddressInReservedRange", fresh, static("10.0.127.255")},
		{"PrivateIPAddressIsAllocated", fresh, static("10.0.0.4")},
		{"PrivateIPAddressNotInSubnet", fresh, static("10.0.128.9")},
		{"Created", fresh, static("10.0.0.100")},
		{"RulesUseSameFrontendPort", "PUT " + aBalancer + "/inboundNatRules/new", c.changed(aBalancer+"/loadBalancingRules/api-v4", "{}")},
		{
			"LoadBalancingRuleMustDisableSNATSinceSameFrontendIPConfigurationIsReferencedByOutboundRule", "PUT " + aBalancer,
			strings.ReplaceAll(c.changed(aBalancer, "{}"), `frontendIPConfigurations/old-frontEnd"}]`, `frontendIPConfigurations/public-lb-ip-v4"}]`),
		},
		// DNS.
		{"BadRequest", "PUT " + aZone + "/A/new", "{}"},
		{"BadRequest", "PUT " + aZone + "/CNAME/%40", "properties: {ttl: 1}"},
		{"Conflict", "PUT " + aZone + "/CNAME/api", "properties: {ttl: 1, cnameRecord: {cname: a.example}}"},
		{"Conflict", "PUT " + aZone + "/virtualNetworkLinks/again", c.changed(aZone+"/virtualNetworkLinks/@-vnet-link", "{}")},
		{"BadRequest", "DELETE " + aZone + "/SOA/%40"},
		// Others.
		{"RoleDefinitionDoesNotExist", "PUT " + aGroup + "/providers/" + roleAssignments + "/" + guid(), "properties: {roleDefinitionId: absent, principalId: " + Principal + "}"},
		{"InvalidParameter", "PUT " + aGallery + "/images/arm", c.changed(aGallery+"/images/@", "properties: {architecture: Arm64, identifier: {sku: arm}}")},
		{"InvalidParameter", "PUT " + aGallery + "/images/@/versions/1.0.0", "{location: centralus, properties: {storageProfile: {source: {id: absent}}}}"},
		{"PropertyChangeNotAllowed", "PATCH " + aMachine, "properties: {osProfile: {customData: bmV3}}"},
		{"PropertyChangeNotAllowed", "PUT " + aMachine, c.changed(aMachine, "zones: ['2']")},
		{"Conflict", "PUT " + aGallery + "/images/again", c.changed(aGallery+"/images/@", "{}")},
		{"InvalidParameter", "PUT " + aGallery + "/images/@/versions/9.6.2147483648", c.changed(aGallery+"/images/@/versions/"+imageVersion, "{}")},
		{"InvalidParameter", "PUT ~" + availabilitySets + "/new", "{location: centralus, sku: {name: Aligned}, properties: {platformFaultDomainCount: 3}}"},
		{"StorageAccountAlreadyTaken", "PUT " + ID(ZoneGroup, storageAccounts+"/oldsa"), c.changed(anAccount, "{}")},
		{"PublicAccessNotPermitted", "PUT " + anAccount + "/blobServices/default/containers/open", "properties: {publicAccess: Blob}"},
	} {
		newClient(t).expect(test[0], test[1], test[2])
	}
}

func TestWhatAMachineNeeds(t *testing.T) {
	c := newClient(t)
	machine := c.mustFind(c.expand(aMachine)).doc
	machine.remove(osDisk + ".managedDisk.id")
	c.Delete(c.expand(aMachine))
	c.expect("ConflictingUserInput", "PUT "+aMachine, machine.String())
	c.Delete(c.expand(aDisk))

	data := func(size int) string {
		return "properties: {osProfile: {customData: " + base64.StdEncoding.EncodeToString(make([]byte, size)) + "}}"
	}
	sized := func(size string) string { return "properties: {hardwareProfile: {vmSize: " + size + "}}" }
	from := func(offer Offer) string {
		return fmt.Sprintf("properties: {storageProfile: {imageReference: {id: null, %s}}", offer.reference().String()[1:])
	}
	bought := from(PaidImage) + "\nplan: " + PaidImage.purchase().String()
	try := func(want, patch string) {
		t.Helper()
		doc := machine.clone()
		doc.Merge(c.parse("%s", []any{c.expand(patch)}))
		if c.expect(want, "PUT "+aMachine, doc.String()).outcome() == "Created" {
			c.Settle()
			c.Delete(c.expand(aMachine))
			c.Delete(c.expand(aDisk))
		}
	}
	try("Created", data(maxCustomData))
	try("InvalidParameter", data(maxCustomData+1))
	try("InvalidParameter", "properties: {osProfile: {adminPassword: null}}")
	try("InvalidParameter", "properties: {osProfile: {linuxConfiguration: {ssh: {publicKeys: [{path: /home/core/.ssh/authorized_keys, keyData: none}]}}}}")
	try("InvalidParameter", "properties: {osProfile: {computerName: under_score}}")
	try("InvalidParameter", "properties: {osProfile: {adminUsername: root}}")
	try("InvalidParameter", "zones: ['1', '2']")
	try("InvalidParameter", "properties: {storageProfile: {osDisk: {name: _disk}}}")
	try("InvalidParameter", "properties: {storageProfile: {osDisk: {diskSizeGB: 8}}}")
	try("ResourcePurchaseValidationFailed", "plan: {name: a}")
	try("BadRequest", strings.Replace(from(freeFirstImage), "{", "{securityProfile: {securityType: TrustedLaunch}, ", 1))
	try("NicInUse", "properties: {networkProfile: {networkInterfaces: [{id: ~"+interfaces+"/@-master-1-nic}]}}")
	try("InvalidParameter", sized("Standard_None"))
	try("InvalidParameter", sized("Standard_D8_v3"))
	try("BadRequest", sized("Standard_D8ps_v5"))
	try("Created", sized(RestrictedSize))
	try("SkuNotAvailable", sized(RestrictedSize)+"\nzones: ['2']")
	try("SkuNotAvailable", sized(ForbiddenSize))
	try("BadRequest", "properties: {securityProfile: {securityType: TrustedLaunch}}")
	try("GalleryImageNotFound", "properties: {storageProfile: {imageReference: {id: "+aGallery+"/images/absent}}}")
	try("Created", from(FreeImage))
	try("PlatformImageNotFound", from(Offer{Publisher: "a", Offer: "b", SKU: "c", Version: "latest"}))
	try("VMMarketplaceInvalidInput", from(PaidImage))
	try("MarketplacePurchaseEligibilityFailed", bought)
	c.AcceptTerms(PaidImage)
	try("Created", bought)
	c.SetQuota("standardDSv3Family", 23)
	try("OperationNotAllowed", "{}")
	c.SetQuota("standardDSv3Family", 24)
	try("Created", "{}")
}

func TestPutReplacesTheWhole(t *testing.T) {
	c := newClient(t)
	c.expect("OK", "PUT "+aGuard, "location: centralus")
	guard := c.get(aGuard)
	c.equal("rules and tags", guard.has("properties.securityRules") || guard.has("tags"), false)
	c.equal("subnets", len(guard.Texts("properties.subnets.id")), 2)
}

func TestBackReferencesFollowTheirSources(t *testing.T) {
	c := newClient(t)
	const members = "properties.backendIPConfigurations.id"
	pool := anInside + "/backendAddressPools/@-internal"
	c.equal("machine", c.get(aNIC).Text("properties.virtualMachine.id"), aMachine)
	c.equal("disk's machine", c.get(aDisk).Text(managedBy), id(c.expand(aMachine)).shouted())
	c.equal("first member", c.get(pool).Text(members), aNIC+"/ipConfigurations/pipConfig")
	c.expect("OK", "PUT "+anInside, c.get(anInside).String())
	c.expect("Accepted", "DELETE "+aMachine, "")
	c.Settle()
	c.equal("disk outlives it", c.get(aDisk).Text("name")+c.get(aDisk).Text(managedBy), "@-master-0_OSDisk")
	c.Delete(c.expand(aNIC))
	c.equal("members", len(c.get(pool).Texts(members)), 2)
}

func TestWhatIsMarkedGoesWithItsMachine(t *testing.T) {
	c := newClient(t)
	c.Patch(c.expand(aMachine), "properties: {storageProfile: {osDisk: {deleteOption: Delete}}, networkProfile: {networkInterfaces: [{id: %s, properties: {deleteOption: Delete}}]}}", c.expand(aNIC))
	c.Delete(c.expand(aMachine))
	c.equal("left", []Object{c.get(aDisk), c.get(aNIC)}, []Object{nil, nil})
}

func TestAnInterfaceJoinsOneBalancerOfEachKind(t *testing.T) {
	c := newClient(t)
	other := c.put(loadBalancers, "other", "{sku: {name: Standard}, properties: {backendAddressPools: [{name: a}]}}")
	c.expect("NetworkInterfaceUsesMultipleLoadBalancersOfSameType", "PUT "+aNIC,
		configuration("loadBalancerBackendAddressPools: [{id: "+aBalancer+"/backendAddressPools/@}, {id: "+other+"/backendAddressPools/a}]"))
}

func TestDynamicAddressesAreTheLowestFreeAndAreKept(t *testing.T) {
	c := newClient(t)
	const address = "properties.ipConfigurations." + privateAddress
	c.equal("new", c.expect("Created", "PUT ~"+interfaces+"/new", configuration("")).body.Text(address), "10.0.0.8")
	c.Settle()
	c.Delete(c.expand(aMachine))
	c.Delete(c.expand(aNIC))
	c.equal("again", c.expect("OK", "PUT ~"+interfaces+"/new", configuration("")).body.Text(address), "10.0.0.8")
	check := c.expect("OK", "GET "+aNetwork+"/CheckIPAddressAvailability?ipAddress=10.0.0.8", "").body
	c.equal("check", check.Text("available")+" "+check.Text("availableIPAddresses"), "false 10.0.0.5")
}

func TestASubnetFillsUp(t *testing.T) {
	c := newClient(t)
	c.Patch(c.expand(aSubnet), "properties: {addressPrefix: 10.0.0.0/29}")
	c.expect("SubnetIsFull", "PUT ~"+interfaces+"/new", configuration(""))
}

func TestIDsIgnoreCase(t *testing.T) {
	c := newClient(t)
	shouted := strings.ToUpper(c.expand(aSubnet))
	c.equal("id", c.expect("OK", "GET "+shouted, "").body["id"], aSubnet)
	c.expect("Created", "PUT ~"+interfaces+"/new", strings.Replace(configuration(""), aSubnet, shouted, 1))
	c.equal("users", len(c.get(aSubnet).Texts("properties.ipConfigurations.id")), 5)
}

func TestETags(t *testing.T) {
	c := newClient(t)
	const body = "properties: {ttl: 1}"
	first := c.get(aZone + "/A/api").Text("etag")
	c.expect("PreconditionFailed", "PUT "+aZone+"/A/api", body, "If-None-Match", "*")
	c.expect("Created", "PUT "+aZone+"/A/new", body, "If-None-Match", "*")
	second := c.expect("OK", "PUT "+aZone+"/A/api", body, "If-Match", first).body.Text("etag")
	c.expect("PreconditionFailed", "DELETE "+aZone+"/A/api", "", "If-Match", first)
	c.expect("OK", "DELETE "+aZone+"/A/api", "", "If-Match", second)
}

func TestTagsChangeAlone(t *testing.T) {
	c := newClient(t)
	const tags = "PATCH " + aNetwork + "/providers/Microsoft.Resources/tags/default"
	c.expect("OK", tags, "{operation: Replace, properties: {tags: {a: '1', b: '2', c: '3'}}}")
	c.expect("OK", tags, "{operation: Merge, properties: {tags: {A: '4', d: '5'}}}")
	c.expect("OK", tags, "{operation: Delete, properties: {tags: {b: '2', c: other}}}")
	c.equal("tags", c.get(aNetwork)["tags"], Object{"a": "4", "c": "3", "d": "5"})
	c.equal("subnets", len(c.get(aNetwork).Objects("properties.subnets")), 2)
}
