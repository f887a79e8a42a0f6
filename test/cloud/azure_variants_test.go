package cloud_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"slipway/internal/testutil/azuretest"
	"slipway/internal/testutil/cloudtest"
)

// azureUser has the install-config of a cluster "demo", with some YAML merged in.
func azureUser(t *testing.T, azure *azuretest.Server, shape cloudtest.Shape, settings string) *user {
	t.Helper()
	azuretest.NeedBlobs(t)
	u := newUser(t, azure, "demo", shape)
	var config, patch azuretest.Object
	check(yaml.Unmarshal(must(os.ReadFile(u.path("install-config.yaml"))), &config))
	check(yaml.Unmarshal([]byte(settings), &patch))
	config.Merge(patch)
	u.write("install-config.yaml", must(yaml.Marshal(config)))
	return u
}

// variant is a way to install on Azure.
type variant struct {
	government bool
	// flags are those of the first command.
	flags    string
	shape    cloudtest.Shape
	settings string
	// want holds for "TYPE/NAME PATH" the values there, sorted. In both, @ stands for the infra ID.
	want map[string]string
}

const (
	firstMaster = "virtualMachines/@-master-0 "
	masterPools = "networkInterfaces/@-master-0-nic properties.ipConfigurations.properties.loadBalancerBackendAddressPools.id"
	publicAPI   = "CNAME/api.demo properties.CNAMERecord.cname"
	bootImage   = firstMaster + "properties.storageProfile.imageReference."
)

func everyPool(settings string) string {
	return "platform: {azure: {defaultMachinePlatform: {" + settings + "}}}"
}

var azureVariants = map[string]variant{
	"the defaults, from the marketplace": {flags: "--release-image " + marketplaceRelease, want: map[string]string{
		masterPools: "@ @-internal @-outbound-lb-outboundBackendPool", publicAPI: "@.centralus.cloudapp.azure.com", bootImage + "sku": azuretest.FreeImage.SKU,
		"loadBalancers/@-internal properties.loadBalancingRules.properties.frontendPort": "22623 6443",
		"A/api-int properties.aRecords.ipv4Address":                                      "10.0.0.100",
	}},
	"government": {government: true, shape: small, want: map[string]string{
		publicAPI: "@.usgovvirginia.cloudapp.usgovcloudapi.net", bootImage + "id": "@-gen2",
	}},
	"no zones": {settings: "platform: {azure: {region: " + azuretest.ZonelessRegion + "}}", want: map[string]string{
		firstMaster + "zones": "", firstMaster + "properties.availabilitySet.id": "@_control-plane-as",
	}},
	"internal, in the user's network and group": {
		shape:    cloudtest.Shape{Small: true, SharedNetwork: true},
		settings: "{publish: Internal, platform: {azure: {resourceGroupName: mine, outboundType: UserDefinedRouting, userTags: {team: platform}}}}",
		want:     map[string]string{masterPools: "@-internal", publicAPI: "", firstMaster + "tags.team": "platform"},
	},
	"a private API and a NAT gateway": {
		shape:    small,
		settings: "{publish: Mixed, operatorPublishingStrategy: {apiserver: Internal}, platform: {azure: {outboundType: NatGateway}}}",
		want:     map[string]string{publicAPI: "", "subnets/@-worker-subnet properties.natGateway.id": "@-node-natgw-1"},
	},
	"as many tags as are allowed": {
		shape: small, settings: "platform: {azure: {userTags: {a: v, b: v, c: v, d: v, e: v, f: v, g: v, h: v, i: v, j: v}}}",
		want: map[string]string{"privateDnsZones/demo.example.com tags.j": "v"},
	},
	"ARM": {
		shape: small, settings: "{controlPlane: {architecture: arm64}, compute: [{name: worker, architecture: arm64}]}",
		want: map[string]string{firstMaster + "properties.hardwareProfile.vmSize": "Standard_D8ps_v5"},
	},
	"a bought image and the user's identity": {
		shape: small,
		settings: everyPool("osImage: {publisher: redhat, offer: rh-ocp-worker, sku: rh-ocp-worker, version: " + azuretest.PaidImage.Version + "}, " +
			"identity: {type: UserAssigned, userAssignedIdentities: [{subscription: " + azuretest.Subscription + ", resourceGroup: mine, name: owners-identity}]}"),
		want: map[string]string{firstMaster + "plan.name": "rh-ocp-worker", "userAssignedIdentities/@-identity name": ""},
	},
	"trusted launch and the user's keys": {
		shape: small,
		settings: everyPool("encryptionAtHost: true, ultraSSDCapability: Enabled, osDisk: {diskEncryptionSet: {resourceGroup: mine, name: owners-keys}}, " +
			"settings: {securityType: TrustedLaunch, trustedLaunch: {uefiSettings: {secureBoot: Enabled, virtualizedTrustedPlatformModule: Enabled}}}"),
		want: map[string]string{
			firstMaster + "properties.securityProfile.securityType":                           "TrustedLaunch",
			firstMaster + "properties.storageProfile.osDisk.managedDisk.diskEncryptionSet.id": "owners-keys",
		},
	},
	"confidential machines": {
		shape: small,
		settings: everyPool("type: Standard_DC8as_v5, osDisk: {securityProfile: {securityEncryptionType: VMGuestStateOnly}}, " +
			"settings: {securityType: ConfidentialVM, confidentialVM: {uefiSettings: {secureBoot: Enabled, virtualizedTrustedPlatformModule: Enabled}}}"),
		want: map[string]string{firstMaster + "properties.securityProfile.securityType": "ConfidentialVM"},
	},
}

func (v variant) start(t *testing.T) *azuretest.Server {
	t.Helper()
	start := azuretest.New
	if v.government {
		start = azuretest.NewGovernment
	}
	azure := start(t)
	azure.Marketplace = true
	azure.SeedNetwork()
	azure.SuppliedGroup("mine")
	azure.AcceptTerms(azuretest.PaidImage)
	return azure
}

func TestAzureVariants(t *testing.T) {
	t.Parallel()
	for name, v := range azureVariants {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			azure := v.start(t)
			before := azure.Inventory()
			u := azureUser(t, azure, v.shape, v.settings)
			u.run("create infrastructure " + v.flags)
			for where, want := range v.want {
				if got := valuesAt(azure, u.infraID(), where); got != want {
					t.Errorf("%s is %q, want %q", where, got, want)
				}
			}
			u.runReadOnly("create infrastructure")
			u.expectIgnitionOnlyUntilBootstrapped(azure)
			azure.SeedOperators("demo", u.infraID())
			u.run("destroy cluster")
			u.expectInventory("after destroy", before)
			expectWireFormat(t, azure.Traffic())
		})
	}
}

// azureID returns the ID that ends in "TYPE/NAME", or nothing.
func azureID(azure *azuretest.Server, suffix string) string {
	return cmp.Or(slices.DeleteFunc(azure.IDs(""), func(id string) bool { return !strings.HasSuffix(id, "/"+suffix) })...)
}

// valuesAt shortens IDs to names.
func valuesAt(azure *azuretest.Server, infraID, where string) string {
	suffix, path, _ := strings.Cut(strings.ReplaceAll(where, "@", infraID), " ")
	values := azure.Get(azureID(azure, suffix)).Texts(path)
	for i, value := range values {
		value = strings.TrimSuffix(value, "/versions/latest")
		values[i] = strings.ReplaceAll(value[strings.LastIndex(value, "/")+1:], infraID, "@")
	}
	slices.Sort(values)
	return strings.Join(values, " ")
}

// expectIgnitionOnlyUntilBootstrapped fetches the configs as the machines would, before and after "destroy bootstrap".
func (u *user) expectIgnitionOnlyUntilBootstrapped(azure *azuretest.Server) {
	u.Helper()
	customData := func(machine string) []byte {
		return azure.CustomData(azureID(azure, "virtualMachines/"+u.infraID()+machine))
	}
	if !bytes.Equal(customData("-master-0"), must(os.ReadFile(u.path("master.ign")))) {
		u.Error("the master was not given master.ign")
	}
	var stub azuretest.Object
	check(json.Unmarshal(customData("-bootstrap"), &stub))
	fetch := func(url string) []byte {
		response, err := azure.Proxy().Client().Do(must(http.NewRequestWithContext(u.Context(), http.MethodGet, url, nil)))
		check(err)
		defer response.Body.Close()
		return must(io.ReadAll(response.Body))
	}
	signed, config := stub.Text("ignition.config.replace.source"), must(os.ReadFile(u.path("bootstrap.ign")))
	unsigned, _, _ := strings.Cut(signed, "?")
	if !bytes.Equal(fetch(signed), config) || bytes.Equal(fetch(unsigned), config) {
		u.Errorf("%s should hold bootstrap.ign, for the bootstrap machine alone", unsigned)
	}
	u.startAPI().finishBootstrap()
	u.run("destroy bootstrap")
	if bytes.Equal(fetch(signed), config) {
		u.Error("bootstrap.ign can still be fetched")
	}
	for _, id := range azure.IDs("") {
		if strings.Contains(id, "bootstrap") || strings.Contains(id, "ssh") {
			u.Errorf("%s remains", id)
		}
	}
}
