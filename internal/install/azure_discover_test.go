package install

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"slipway/internal/assets"
	"slipway/internal/platform"
	"slipway/internal/platform/azure/render"
	"slipway/internal/release"
	"slipway/internal/testutil/azuretest"
	"slipway/internal/testutil/cloudtest"
)

const (
	azureSecretFile = "openshift/99_cloud-creds-secret.yaml"
	inSharedVNet    = "networkResourceGroupName: net-rg, virtualNetwork: shared-vnet, controlPlaneSubnet: control-subnet, computeSubnet: compute-subnet, "
	sharedRange     = "networking: {machineNetwork: [cidr: 10.20.0.0/16]}"
	paidImage       = "osImage: {publisher: RedHat, offer: rh-ocp-worker, sku: rh-ocp-worker, version: 4.18.2025031114}"
)

// subscription is a stand-in for Azure that this process talks to.
type subscription struct{ *azuretest.Server }

func newSubscription(t *testing.T) subscription {
	t.Helper()
	a := subscription{azuretest.New(t)}
	a.Setenv()
	a.Behave(cloudtest.Behaviour{Shuffle: 1, PageSize: 100})
	return a
}

// config has settings under platform.azure, and other top-level entries.
func (a subscription) config(settings string, entries ...string) string {
	return `apiVersion: v1
baseDomain: example.com
metadata: {name: demo}
pullSecret: '{"auths":{"registry.example.com":{"auth":"ZHVtbXk6ZHVtbXk="}}}'
platform: {azure: {region: ` + a.Region() + ", baseDomainResourceGroupName: dns-rg, " + settings + "}}\n" + strings.Join(entries, "\n") + "\n"
}

func (a subscription) site(t *testing.T, settings string, entries ...string) *site {
	t.Helper()
	return newCloudSite(t, a.config(settings, entries...), a.BootImages())
}

func (a subscription) expectCalls(t *testing.T, step string, want ...string) {
	t.Helper()
	var got []string
	for _, call := range a.Faults().Take() {
		got = append(got, call.Name)
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s made the calls %q, want %q", step, got, want)
	}
}

// seedBelongings makes in the group own-rg what a pool can name.
func (a subscription) seedBelongings() {
	a.Put(azuretest.GroupID("own-rg"), "{}")
	for name, document := range map[string]string{
		"Microsoft.Compute/diskEncryptionSets/keys":              "properties: {encryptionType: EncryptionAtRestWithCustomerKey}",
		"Microsoft.Compute/diskEncryptionSets/sealed":            "properties: {encryptionType: ConfidentialVmEncryptedWithCustomerKey}",
		"Microsoft.Compute/diskEncryptionSets/far":               "location: eastus",
		"Microsoft.ManagedIdentity/userAssignedIdentities/nodes": "{}",
		"Microsoft.Storage/storageAccounts/consoles":             "{kind: StorageV2, sku: {name: Standard_LRS}}",
	} {
		a.Put(azuretest.ID("own-rg", name), "%s", document)
	}
}

func onMasters(settings string) string {
	return "controlPlane: {platform: {azure: {" + settings + "}}}"
}
func onWorkers(settings string) string { return "compute: [platform: {azure: {" + settings + "}}]" }

func TestAzureIsAskedOnce(t *testing.T) {
	a := newSubscription(t)
	s := a.site(t, "")
	s.validated(t, release.V419)
	a.expectCalls(t, "validate")
	s.create(assets.Manifests)
	a.expectCalls(t, "the first run", "GET skus", "GET Microsoft.Network/dnszones")

	before := s.files()
	s.create(assets.Manifests)
	s.unchanged(before)
	s.write(configFile, a.config("userTags: {team: a}", "compute: [{replicas: 7, platform: {azure: {osDisk: {diskSizeGB: 200}}}}]"))
	s.BootImagesFile = ""
	t.Run("without credentials", func(t *testing.T) {
		t.Setenv("AZURE_AUTH_LOCATION", s.path("absent.json"))
		s.create(assets.Ignition)
	})
	a.expectCalls(t, "later runs")

	s.write(configFile, a.config("", onWorkers("type: standard_d8as_v5")))
	s.validated(t, release.V419)
	a.expectCalls(t, "validate")
	s.create(assets.Manifests)
	a.expectCalls(t, "a new size", "GET skus")
	s.contains(s.read("openshift/99_openshift-cluster-api_worker-machineset-1.yaml"), "vmSize: "+azuretest.RestrictedSize, `zone: "3"`)
}

func TestFaultsThatOnlyAzureShows(t *testing.T) {
	a := newSubscription(t)
	a.SeedNetwork()
	a.seedBelongings()
	const confidential = "settings: {securityType: ConfidentialVM, confidentialVM: {}}, osDisk: {securityProfile: {securityEncryptionType: DiskWithVMGuestState"
	elsewhere := func(region string, entries ...string) string {
		return strings.Replace(a.config("", entries...), a.Region(), region, 1)
	}
	for _, c := range [][]string{
		{elsewhere("centralis"), "install-config.yaml:5:20: platform.azure.region: is not a region", "did you mean centralus?"},
		{strings.Replace(a.config(""), "example.com", "example.org", 1), "2:1: baseDomain: Azure has no public DNS zone example.org"},
		{strings.Replace(a.config(""), "dns-rg", "dns", 1), "platform.azure.baseDomainResourceGroupName: Azure has no public DNS zone"},
		{
			a.config("", onMasters("type: Standard_D8s_v9"), onWorkers("type: "+azuretest.ForbiddenSize)),
			"6:35: controlPlane.platform.azure.type: centralus has no size Standard_D8s_v9", "compute[0].platform.azure.type: the subscription may not have",
		},
		{
			a.config("", onMasters("type: Standard_F4s_v2"), onWorkers("type: Standard_D4ps_v5")),
			"too small for a master", "compute[0].platform.azure.type: Standard_D4ps_v5 has an Arm64 processor",
		},
		{
			a.config("", onMasters("type: Standard_D8_v3, encryptionAtHost: true, settings: {securityType: TrustedLaunch, trustedLaunch: {}}"),
				onWorkers("type: Standard_B4ms, vmNetworkingType: Accelerated, "+confidential+"}}")),
			"osDisk.diskType: Standard_D8_v3 does not support Premium_LRS", "does not support encryption at host", "does not support trusted launch",
			"vmNetworkingType: Standard_B4ms does not support accelerated", "does not support confidential computing",
		},
		{
			a.config("defaultMachinePlatform: {type: "+azuretest.RestrictedSize+"}", onMasters("zones: [2, 3, 4]"), onWorkers("ultraSSDCapability: Enabled")),
			"zones: the subscription cannot have Standard_D8as_v5 in zone 2 or 4; choose among 1, 3", "cannot attach ultra disks in zone 1 or 3",
		},
		{elsewhere(azuretest.ZonelessRegion, onMasters("zones: [1]"), onWorkers("ultraSSDCapability: Enabled")), "has no zones for", "ultraSSDCapability: needs zones"},
		{
			a.config("", onMasters("osDisk: {diskEncryptionSet: {resourceGroup: own-rg, name: far}}, identity: {type: UserAssigned, userAssignedIdentities: [{resourceGroup: own-rg, name: x}]}"),
				onWorkers("type: Standard_DC4as_v5, "+confidential+", diskEncryptionSet: {resourceGroup: own-rg, name: keys}}, diskEncryptionSet: {resourceGroup: own-rg, name: sealed}}, "+
					"bootDiagnostics: {type: UserManaged, resourceGroup: own-rg, storageAccountName: absent}")),
			"osDisk.diskEncryptionSet: is in eastus", "userAssignedIdentities[0]: Azure has no identity x", "securityProfile.diskEncryptionSet: is not made for confidential",
			"osDisk.diskEncryptionSet: is made for confidential", "storageAccountName: Azure has no storage account absent",
		},
		{
			a.config("", onMasters(paidImage), onWorkers(strings.Replace(paidImage, "4.18", "4.1", 1))),
			"controlPlane.platform.azure.osImage: has terms that the subscription has not accepted", "compute[0].platform.azure.osImage: Azure has no marketplace image",
		},
		{
			a.config("", onMasters("osImage: {publisher: azureopenshift, offer: aro4, sku: 420-arm, version: 9.6.20251015}"),
				onWorkers("type: Standard_D8_v3, "+strings.Replace(paidImage, "}", ", plan: NoPurchasePlan}", 1))),
			"is for Arm64 processors", "plan: must be NoPurchasePlan", "which Standard_D8_v3 cannot boot", "plan: is NoPurchasePlan, but the image has one",
		},
		{a.config(strings.Replace(inSharedVNet, "shared-vnet", "other", 1), sharedRange), "virtualNetwork: Azure has no virtual network other"},
		{
			a.config("networkResourceGroupName: net-rg, virtualNetwork: shared-vnet, subnets: [{name: control-subnet, role: control-plane}, {name: x, role: node}]"),
			"subnets[0].name: has the range 10.20.0.0/24, which is outside networking.machineNetwork", "subnets[1].name: shared-vnet has no subnet x",
		},
	} {
		newCloudSite(t, c[0], a.BootImages()).refusedConfig(c[1:]...)
	}
	newCloudSite(t, a.config(""), []byte(`{"architectures": {"x86_64": {}}}`)).refusedConfig("osImage: is missing, and the release's boot images have none for Azure")
	a.Deny("Microsoft.Network/dnszones/read")
	a.site(t, "").refusedConfig("baseDomain: your credentials may not read the public DNS zone")
	a.Deny("Microsoft.Compute/skus/read")
	a.site(t, "").refusedAt(assets.Manifests, "cannot read the machine sizes of centralus: ")
}

func TestAzureAPIKeepsTheFreeAddressThatItGot(t *testing.T) {
	a := newSubscription(t)
	a.SeedNetwork()
	const address = "10.20.0.172"
	s := a.site(t, inSharedVNet, sharedRange)
	s.create(assets.Manifests)
	a.Put(azuretest.ID("net-rg", "Microsoft.Network/networkInterfaces/taken"), `properties: {ipConfigurations: [{name: first, properties: {
  privateIPAllocationMethod: Static, privateIPAddress: %s, subnet: {id: %s/subnets/control-subnet}}}]}`, address, azuretest.SharedNetwork)
	s.replace(configFile, "10.20.0.0/16", "10.20.0.0/20")
	s.create(assets.Manifests)
	s.contains(s.read(azureClusterFile), "privateIP: "+address+"\n")

	later := a.site(t, inSharedVNet, sharedRange)
	later.create(assets.Manifests)
	later.contains(later.read(azureClusterFile), "privateIP: 10.20.0.")
	later.lacks(later.read(azureClusterFile), address)
}

func TestAzureManifestsFollowTheCredentials(t *testing.T) {
	a := newSubscription(t)
	s, file := a.site(t, ""), os.Getenv("AZURE_AUTH_LOCATION")
	credentials := &site{t: t, Options: Options{Dir: "/"}}
	s.create(assets.Manifests)
	a.Faults().Take()

	credentials.replace(file, azuretest.ClientSecret, "rotated")
	s.create(assets.Manifests)
	s.contains(s.read(azureSecretFile), encoded("rotated"))
	s.lacks(s.log.String(), "rotated")
	a.expectCalls(t, "a new secret")

	credentials.replace(file, "rotated", azuretest.ClientSecret)
	credentials.replace(file, azuretest.Subscription, azuretest.Tenant)
	s.refusedAt(assets.Manifests, "cannot read the machine sizes", "SubscriptionNotFound")
}

func TestAzureManualModeLeavesNoCredential(t *testing.T) {
	a := newSubscription(t)
	s := a.site(t, "")
	s.create(assets.Ignition)
	s.contains(s.shipped()[azureSecretFile], encoded(azuretest.ClientSecret))
	s.write(configFile, a.config("", "credentialsMode: Manual"))
	s.create(assets.Ignition)
	everything := fmt.Sprint(s.files(), s.shipped(), s.log)
	s.lacks(everything, azuretest.ClientSecret, encoded(azuretest.ClientSecret), azuretest.ClientID, encoded(azuretest.ClientID))

	// A federated token signs in, but cannot be handed on.
	s.write("token", "a.b.c")
	for name, value := range map[string]string{
		"HOME": t.TempDir(), "AZURE_AUTH_LOCATION": "", "AZURE_TOKEN_CREDENTIALS": "WorkloadIdentityCredential", "AZURE_CLIENT_SECRET": "",
		"AZURE_FEDERATED_TOKEN_FILE": s.path("token"), "AZURE_TENANT_ID": azuretest.Tenant, "AZURE_CLIENT_ID": azuretest.ClientID, "AZURE_SUBSCRIPTION_ID": "",
	} {
		t.Setenv(name, value)
	}
	a.site(t, "").refusedConfig("credentialsMode: must be Manual")
	s = a.site(t, "", "credentialsMode: Manual")
	s.create(assets.Manifests)
	s.contains(s.read("manifests/cloud-provider-config.yaml"), azuretest.Tenant, azuretest.Subscription)
}

func TestAzureCatalog(t *testing.T) {
	newSubscription(t).PublicZone("other-rg", "a.example.org")
	if diff := cmp.Diff([]string{"centralus", "eastus", "northcentralus"}, mustHave(render.Renderer{}.Regions(t.Context()))); diff != "" {
		t.Error(diff)
	}
	want := []platform.Domain{{Name: "a.example.org", Group: "other-rg"}, {Name: "example.com", Group: "dns-rg"}}
	if diff := cmp.Diff(want, mustHave(render.Renderer{}.Domains(t.Context(), "centralus"))); diff != "" {
		t.Error(diff)
	}
}
