package installconfig

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"slipway/internal/diag"
)

const ownVNet = "networkResourceGroupName: net, virtualNetwork: vnet, "

// azure returns a valid file for Azure with more settings under platform.azure, and other top-level entries.
func azure(settings string, entries ...string) string {
	return file(append(entries, "platform: {azure: {region: centralus, baseDomainResourceGroupName: dns, "+settings+"}}")...)
}

func azureDefaults(settings string, entries ...string) string {
	return azure("defaultMachinePlatform: {"+settings+"}", entries...)
}

func azureWorkers(settings string) string { return "compute: [platform: {azure: {" + settings + "}}]" }

func TestAzurePlatform(t *testing.T) {
	checkVerdicts(t, options, diag.Error, []verdict{
		{azure(""), ""},
		{azure("cloudName: azureusgovernmentcloud"), ""},
		{file("platform: {azure: {region: eastus}}", "publish: Internal"), ""},
		{file("platform: {azure: {region: eastus}}"), "baseDomainResourceGroupName: is missing"},
		{file("platform: {azure: {baseDomainResourceGroupName: dns}}"), "region: is missing"},
		{file("platform: {azure: {region: us-east-1}}", "publish: Internal"), "region: is not in a form that Azure takes"},
		{file("platform: {azure: {region: usgovtexas, userTags: {a: b}}}", "publish: Internal"), "public cloud only"},
		{file("platform: {azure: {region: usgovtexas, cloudName: AzurePublicCloud}}", "publish: Internal"), "cloudName: is AzurePublicCloud, but usgovtexas is in"},
		{azure("resourceGroupName: ends."), "resourceGroupName: is not in a form"},
		{azure("resourceGroupName: Prüfung_(1)"), ""},
		{azure("", "metadata: {name: 1demo}"), "starts with a digit"},
		{azure("", "metadata: {name: my-win-dows}"), "a word that Azure reserves"},
		{azure("", "metadata: {name: login-demo}"), "a word that Azure reserves"},
		{azure("", "metadata: {name: demo-login}"), ""},
		{azure("", "credentialsMode: Mint"), "cannot be Mint"},
		{azure("", "credentialsMode: Passthrough"), ""},
		{azure("", "controlPlane: {architecture: s390x}"), "platform azure has no s390x machines"},
		{azure("", "publish: Mixed"), "operatorPublishingStrategy: is missing"},
		{azure("", "publish: Mixed", "operatorPublishingStrategy: {ingress: Internal}"), ""},
		{azure("", "publish: Mixed", "operatorPublishingStrategy: {ingress: Internal, apiserver: Internal}"), "leaves nothing External"},
		{azure("", "operatorPublishingStrategy: {ingress: Internal}"), "needs publish Mixed"},
		{azure("userTags: {team: a@b.c, Cost_1: 7}"), ""},
		{azure("userTags: {team: two words}"), "userTags.team: has a value that OpenShift does not allow"},
		{azure("userTags: {1st: a}"), "is not a key that OpenShift allows"},
		{azure("userTags: {Name: a}"), "reserves"},
		{azure("userTags: {slipway-architecture: a}"), "reserves"},
		{azure("userTags: {Team: a, team: b}"), "is the same key to Azure as Team"},
		{azure("userTags: {a: 1, b: 1, c: 1, d: 1, e: 1, f: 1, g: 1, h: 1, i: 1, j: 1, k: 1}"), "has 11 tags"},
		{azure("cloudName: AzureUSGovernmentCloud, userTags: {a: b}"), "public cloud only"},
	})
}

func TestAzureNetwork(t *testing.T) {
	const subnets = ownVNet + "controlPlaneSubnet: m, computeSubnet: w, "
	checkVerdicts(t, options, diag.Error, []verdict{
		{azure(subnets + "outboundType: UserDefinedRouting"), ""},
		{azure("outboundType: LoadBalancer"), ""},
		{azure("outboundType: NATGatewaySingleZone"), ""},
		{azure("outboundType: UserDefinedRouting"), "needs the routes of an existing network"},
		{azure(subnets + "outboundType: NatGateway"), "would change a subnet"},
		{azure(ownVNet + "computeSubnet: w"), "controlPlaneSubnet: is missing"},
		{azure(ownVNet + "subnets: [{name: m, role: control-plane}, {name: /subscriptions/s/w, role: node}]"), "subnets[1].name: is not in a form"},
		{azure(subnets + "subnets: [{name: w, role: node}]"), "subnets[0]: has the role that platform.azure.computeSubnet fills"},
		{azure(subnets + "subnets: [{name: w}]"), "subnets[0].role: is missing"},
		{azure("", "networking: {machineNetwork: [cidr: 10.0.0.0/27]}"), ""},
		{azure("", "networking: {machineNetwork: [cidr: 10.0.0.0/28]}"), "3 usable addresses each, and one needs 5"},
	})
}

func TestAzurePools(t *testing.T) {
	const confidential = "settings: {securityType: ConfidentialVM, confidentialVM: {uefiSettings: {%}}}, "
	sealed := func(uefi, encryption, more string) string {
		return azureDefaults(strings.Replace(confidential, "%", uefi, 1) + "osDisk: {securityProfile: {securityEncryptionType: " + encryption + "}}, " + more)
	}
	checkVerdicts(t, options, diag.Error, []verdict{
		{azureDefaults("zones: [2, 1]"), ""},
		{azureDefaults("zones: ['']"), ""},
		{azureDefaults("zones: [centralus-1]"), "defaultMachinePlatform.zones[0]: is not an Azure zone"},
		{azureDefaults("zones: [1, '1']"), "zones[1]: repeats zone 1"},
		{azureDefaults("type: D8s v3"), "type: is not in a form"},
		{azureDefaults("osDisk: {diskSizeGB: 8}"), "diskSizeGB: is out of range"},
		{azureDefaults("osDisk: {diskType: Standard_LRS}"), "defaultMachinePlatform.osDisk.diskType: Standard_LRS is too slow"},
		{azure("", azureWorkers("osDisk: {diskType: standard_lrs}")), ""},
		{azure("", azureWorkers("osDisk: {diskEncryptionSet: {name: keys}}")), "compute[0].platform.azure.osDisk.diskEncryptionSet.resourceGroup: is missing"},
		{azureDefaults("osDisk: {diskEncryptionSet: {subscriptionId: mine, resourceGroup: g, name: keys}}"), "subscriptionId: is not in a form"},
		{azureDefaults("osImage: {publisher: p, offer: o, sku: s}"), "osImage.version: is missing"},
		{azureDefaults("osImage: {publisher: p, offer: o, sku: s, version: latest}"), "newer than the cluster"},
		{azureDefaults("bootDiagnostics: {type: UserManaged, resourceGroup: g}"), "storageAccountName: is missing"},
		{azureDefaults("bootDiagnostics: {type: Managed, resourceGroup: g}"), "takes no storage account"},
		{azureDefaults("bootDiagnostics: {resourceGroup: g}"), "bootDiagnostics.type: is missing"},
		{azureDefaults("settings: {securityType: TrustedLaunch}"), "TrustedLaunch needs settings.trustedLaunch"},
		{azureDefaults("settings: {trustedLaunch: {}}"), "needs settings.securityType TrustedLaunch"},
		{azureDefaults("settings: {securityType: ConfidentialVM, confidentialVM: {}}"), "ConfidentialVM needs osDisk.securityProfile.securityEncryptionType"},
		{azureDefaults("osDisk: {securityProfile: {securityEncryptionType: VMGuestStateOnly}}"), "needs settings.securityType ConfidentialVM"},
		{sealed("", "DiskWithVMGuestState", ""), ""},
		{sealed("secureBoot: Disabled", "VMGuestStateOnly", "encryptionAtHost: true"), ""},
		{sealed("secureBoot: Disabled", "DiskWithVMGuestState", ""), "secureBoot: cannot be Disabled"},
		{sealed("virtualizedTrustedPlatformModule: Disabled", "VMGuestStateOnly", ""), "cannot be Disabled on a confidential machine"},
		{sealed("", "DiskWithVMGuestState", "encryptionAtHost: true"), "encryptionAtHost: cannot go with"},
		{sealed("", "VMGuestStateOnly, diskEncryptionSet: {resourceGroup: g, name: keys}", ""), "needs securityEncryptionType DiskWithVMGuestState"},
		{azureDefaults("identity: {type: None}"), ""},
		{azureDefaults("identity: {userAssignedIdentities: [{resourceGroup: g, name: a}]}"), "identity.type: must be UserAssigned"},
		{azureDefaults("identity: {type: UserAssigned, userAssignedIdentities: [{name: a}]}"), "[0].resourceGroup: is missing"},
	})
	checkVerdicts(t, options, diag.Warning, []verdict{
		{azureDefaults("encryptionAtHost: true", azureWorkers("encryptionAtHost: false")), "cannot turn off"},
	})
}

func TestAzureCustomerManagedKey(t *testing.T) {
	key := func(vault, rest string) string {
		return "customerManagedKey: {keyVault: {resourceGroup: keys, keyName: storage, name: " + vault + "}" + rest + "}"
	}
	checkVerdicts(t, options, diag.Error, []verdict{
		{azure(key("vault", ", userAssignedIdentityKey: opener")), ""},
		{azure(key("vault", "")), "userAssignedIdentityKey: is missing"},
		{azure(key("vault.vault.azure.net", ", userAssignedIdentityKey: opener")), "keyVault.name: is not in a form that Azure takes"},
	})
}

func TestAzureRefusesWhatItCannotDoYet(t *testing.T) {
	lenient := options
	lenient.AllowUnknownFields = true
	checkVerdicts(t, lenient, diag.Error, []verdict{
		{azure("cloudName: AzureStackCloud, armEndpoint: 'https://hub', clusterOSImage: x"), "cloudName: Azure Stack Hub is not supported yet"},
		{azure("cloudName: AzureChinaCloud"), "AzureChinaCloud is not supported yet"},
		{azure("cloudName: Mars"), "cloudName: is not a known value"},
		{azure("outboundType: NATGatewayMultiZone"), "NATGatewayMultiZone is not supported yet"},
		{azure("armEndpoint: 'https://hub'"), "armEndpoint: is not supported yet"},
		{azure("userProvisionedDNS: Enabled"), "userProvisionedDNS: is not supported yet"},
		{azure("allowSharedKeyAccess: false"), "allowSharedKeyAccess: is not supported yet"},
		{azure("ipFamily: DualStackIPv4Primary"), "ipFamily: anything but IPv4 is not supported yet"},
		{azure("userProvisionedDNS: Disabled, ipFamily: IPv4"), ""},
		{azure("", azureWorkers("dataDisks: [lun: 0]")), "compute[0].platform.azure.dataDisks: is not supported yet"},
		{azureDefaults("identity: {type: SystemAssigned}"), "SystemAssigned is not supported yet"},
		{azureDefaults("identity: {type: UserAssigned, userAssignedIdentities: [{name: a}, {name: b}]}"), "a second identity is not supported yet"},
		{
			azure(ownVNet + "subnets: [{name: m, role: control-plane}, {name: a, role: node}, {name: b, role: node}]"),
			"subnets[2]: a second subnet with the role node is not supported yet",
		},
	})
}

func TestAzurePoolsInherit(t *testing.T) {
	// The workers' blanks are what openshift-install writes for settings that it was not given.
	config := mustLoad(t, azureDefaults("zones: [3], osDisk: {diskType: StandardSSD_LRS}, osImage: {publisher: p, offer: o, sku: s, version: v}",
		"controlPlane: {architecture: arm64}",
		azureWorkers("type: '', zones: [], osDisk: {diskSizeGB: 64, diskType: ''}, osImage: {publisher: '', offer: '', sku: '', version: '', plan: ''}")), options)
	_, workers := config.AzurePools()
	want := AzurePool{
		Type: "Standard_D4ps_v5", Zones: []string{"3"}, OSDisk: AzureDisk{DiskSizeGB: 64, DiskType: AzureStandardSSD},
		OSImage: &AzureImage{Publisher: "p", Offer: "o", SKU: "s", Version: "v"}, Identity: &AzureIdentity{Type: AzureUserAssigned},
	}
	if diff := cmp.Diff(want, workers.AzurePool); diff != "" {
		t.Error(diff)
	}
	for name, want := range map[string]string{
		"osImage.sku":       "platform.azure.defaultMachinePlatform.osImage.sku",
		"osDisk.diskSizeGB": "compute[0].platform.azure.osDisk.diskSizeGB",
		"type":              "compute[0].platform.azure.type",
	} {
		if got := workers.Field(name); got != want {
			t.Errorf("%s is at %s, want %s", name, got, want)
		}
	}
}

func TestAzureSpellingsAgree(t *testing.T) {
	plain := mustLoad(t, azure(ownVNet+"controlPlaneSubnet: m, computeSubnet: w"), options)
	newer := azure(ownVNet + "subnets: [{name: w, role: node}, {name: m, role: control-plane}]")
	other := mustLoad(t, strings.Replace(newer, "centralus", "Central US", 1), options)
	if diff := cmp.Diff(string(must(plain.Embedded())), string(must(other.Embedded()))); diff != "" {
		t.Error(diff)
	}
}
