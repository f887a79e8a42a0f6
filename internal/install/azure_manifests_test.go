package install

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"slipway/internal/assets"
	"slipway/internal/release"
	"slipway/internal/testutil/azuretest"
)

const (
	azureClusterFile = "cluster-api/02_azure-cluster.yaml"
	partitionFile    = "openshift/99_openshift-machineconfig_98-azure-var-partition.yaml"
	routerFile       = "manifests/cluster-ingress-default-ingresscontroller.yaml"
	dnsFile          = "manifests/cluster-dns-02-config.yml"
)

func TestAzureManifestsEqualFixtures(t *testing.T) {
	a := newSubscription(t)
	plain := a.site(t, "")
	plain.create(assets.Ignition)
	plain.expectGolden("azure-new-network")
	plain.contains(plain.read("bootstrap.ign"), `"label":"var"`, `"name":"var.mount"`)
	plain.expectValidInAnyRelease(t)

	a.SeedNetwork()
	a.seedBelongings()
	a.AcceptTerms(azuretest.PaidImage)
	s := a.site(t, inSharedVNet+`resourceGroupName: own-rg, outboundType: UserDefinedRouting, userTags: {team: a, cost: 12},
  defaultMachinePlatform: {identity: {type: UserAssigned, userAssignedIdentities: [{resourceGroup: own-rg, name: nodes}]},
    bootDiagnostics: {type: UserManaged, resourceGroup: own-rg, storageAccountName: consoles}}`, sharedRange, "publish: Internal",
		onMasters(`type: Standard_D8s_v5, zones: [3, 1], encryptionAtHost: true, ultraSSDCapability: Enabled, vmNetworkingType: Basic, `+paidImage+`,
  settings: {securityType: TrustedLaunch, trustedLaunch: {uefiSettings: {secureBoot: Enabled}}},
  osDisk: {diskSizeGB: 90, diskType: StandardSSD_LRS, diskEncryptionSet: {resourceGroup: own-rg, name: keys}}`),
		onWorkers(`type: Standard_DC4as_v5, zones: [2], settings: {securityType: ConfidentialVM, confidentialVM: {}},
  osDisk: {securityProfile: {securityEncryptionType: DiskWithVMGuestState, diskEncryptionSet: {resourceGroup: own-rg, name: sealed}}}`))
	s.create(assets.Ignition)
	s.expectGolden("azure-own-network")
	s.lacks(s.read("bootstrap.ign"), "var.mount")
	s.expectValidInAnyRelease(t)
}

func TestAzureShapes(t *testing.T) {
	a := newSubscription(t)
	made := func(s *site) *site {
		t.Helper()
		s.create(assets.Manifests)
		return s
	}

	s := a.site(t, "outboundType: NatGateway", "controlPlane: {replicas: 1, architecture: arm64}", "compute: [replicas: 0]")
	s.Release.Flags.Image = strings.Replace(release419, "x86_64", "aarch64", 1)
	made(s).contains(s.read(masterFile)+s.read(workersFile), "Standard_D8ps_v5", "Standard_D4ps_v5", "replicas: 0")
	s.lacks(fmt.Sprint(s.files()), "ControlPlaneMachineSet", "id: UNKNOWN")

	s = made(newCloudSite(t, strings.Replace(a.config("defaultMachinePlatform: {identity: {type: None}}"), a.Region(), azuretest.ZonelessRegion, 1), a.BootImages()))
	s.contains(s.read(workersFile), "-worker-northcentralus\n", "replicas: 3")
	s.contains(s.read(masterSetFile), "_control-plane-as")
	s.lacks(s.read(masterSetFile)+s.read(workersFile)+s.read(s.infraMachineFile("master-2")), "zone:", "failureDomain", "-identity")
	s.expectValidInAnyRelease(t)

	a.SeedNetwork()
	s = made(a.site(t, inSharedVNet+"outboundType: UserDefinedRouting", sharedRange, "publish: Mixed", "operatorPublishingStrategy: {ingress: Internal}"))
	s.contains(s.read(masterSetFile), "publicLoadBalancer")
	s.contains(s.read(routerFile)+s.read(s.infraMachineFile("bootstrap")), "scope: Internal", "allocatePublicIP: true")
	s.lacks(s.read(dnsFile)+s.read(workersFile), "publicZone", "publicLoadBalancer")
	s.replace(configFile, "ingress:", "apiserver:")
	made(s).contains(s.read(dnsFile)+s.read(azureClusterFile), "publicZone", "source: 10.20.0.0/16")
	s.lacks(fmt.Sprint(s.files()), "kind: IngressController", "allocatePublicIP", "publicLoadBalancer")
}

func TestAzureGovernmentCloud(t *testing.T) {
	a := subscription{azuretest.NewGovernment(t)}
	a.Setenv()
	a.Put(azuretest.ID("dns-rg", "Microsoft.Storage/storageAccounts/consoles"), "{kind: StorageV2, sku: {name: Standard_LRS}}")
	s := a.site(t, "cloudName: AzureUSGovernmentCloud", onWorkers("bootDiagnostics: {type: UserManaged, resourceGroup: dns-rg, storageAccountName: consoles}"),
		"proxy: {httpsProxy: 'http://proxy.example.com:3128'}")
	s.create(assets.Manifests)
	s.contains(s.read("manifests/cluster-proxy-01-config.yaml"), "168.63.129.16,169.254.169.254")
	s.contains(s.read(workersFile), "https://consoles.blob.core.usgovcloudapi.net")
	s.contains(s.read("manifests/cloud-provider-config.yaml"), `"cloud": "AzureUSGovernmentCloud"`)
}

func TestAzureImageFollowsTheRelease(t *testing.T) {
	a := newSubscription(t)
	const gallery, confidential = "-gen2/versions/latest", "type: Standard_DC4as_v5, settings: {securityType: ConfidentialVM, confidentialVM: {}}, " +
		"osDisk: {securityProfile: {securityEncryptionType: VMGuestStateOnly}}"
	for _, c := range []struct {
		release, pool, want string
		listed              bool
	}{
		{"4.20.0-x86_64", "", gallery, true},
		{"4.21.0-x86_64", "", "sku: 420-v2", true},
		{"4.22.0-x86_64", "type: Standard_D8_v3, osDisk: {diskType: StandardSSD_LRS}", "sku: aro_420", true},
		{"4.21.0-x86_64", "", gallery, false},
		{"4.21.0-x86_64", confidential, gallery, true},
		{"4.21.0-okd-scos.1", "", gallery, true},
	} {
		a.Marketplace = c.listed
		s := a.site(t, "", onWorkers(c.pool))
		s.Release.Flags.Image = "quay.io/example/release:" + c.release
		s.create(assets.Manifests)
		s.contains(s.read(workersFile), c.want)
		if copies := strings.Contains(string(s.state().Facts), azuretest.DiskURL); copies != (c.want == gallery) {
			t.Errorf("%+v: the disk is to be copied: %v", c, copies)
		}
	}

	// An image that the install-config names needs no list of them.
	a.AcceptTerms(azuretest.PaidImage)
	newCloudSite(t, a.config("defaultMachinePlatform: {"+paidImage+"}"), []byte("{}")).create(assets.Manifests)

	const variable, own = "OPENSHIFT_INSTALL_OS_IMAGE_OVERRIDE", "https://own.blob.core.windows.net/images/rhcos-9.6.1.vhd"
	s := newCloudSite(t, a.config(""), []byte("{}"))
	t.Setenv(variable, "ami-0a")
	s.refusedAt(assets.Manifests, variable+" is not the https address")
	t.Setenv(variable, own)
	s.create(assets.Manifests)
	s.check(os.Unsetenv(variable))
	s.create(assets.Manifests)
	s.contains(string(s.state().Facts), own)
}

func TestAzureEditsMustAgree(t *testing.T) {
	s := newSubscription(t).site(t, "")
	s.create(assets.Manifests)
	made, clean := s.infraMachineFile("master-0"), s.files()
	for _, c := range []struct {
		file, old, replacement string
		// other is the second place that the finding names.
		other string
	}{
		{made, "D8s_v3", "D16s_v3", masterFile},
		{made, `failureDomain: "1"`, `failureDomain: "2"`, masterFile},
		{made, `failureDomain: "1"`, "", masterFile},
		{made, "diskSizeGB: 1024", "diskSizeGB: 512", masterFile},
		{made, "diskSizeGB: 1024", "diskSizeGB: 48", partitionFile},
		{made, "  vmSize:", "  spotVMOptions: {maxPrice: 1}\n  vmSize:", "spotVMOptions"},
		{masterFile, "D8s_v3", "D16s_v3", made},
		{masterFile, `zone: "1"`, `zone: "2"`, made},
		{masterFile, "master-subnet", "worker-subnet", masterSetFile},
		{masterSetFile, "D8s_v3", "D16s_v3", masterFile},
		{masterSetFile, `zone: "1"`, `zone: "4"`, masterFile},
		{azureClusterFile, "location: centralus", "location: eastus", "platform.azure.region"},
		{workersFile, "worker-subnet", "other-subnet", "is not in the AzureCluster"},
		{workersFile, "-vnet", "-other", "is not in the AzureCluster"},
		{azureClusterFile, "-rg", "-other", "platform.azure.resourceGroupName"},
	} {
		s.replace(c.file, c.old, c.replacement)
		findings := s.validated(t, release.V419).String()
		if !slices.ContainsFunc(strings.Split(findings, "\n"), func(line string) bool { return strings.Contains(line, c.file) && strings.Contains(line, c.other) }) {
			t.Errorf("%s in %s: no finding names %s too:\n%s", c.replacement, c.file, c.other, findings)
		}
		s.write(c.file, clean[c.file])
	}

	s.write("openshift/own-var.yaml", strings.Replace(clean[partitionFile], "98-azure-var", "98-own-var", 1))
	s.refused("openshift/own-var.yaml:", "gives the masters a /var, and so does "+partitionFile)
	s.remove(partitionFile)
	for name, text := range s.files() {
		if !strings.HasPrefix(name, ".") {
			s.write(name, strings.ReplaceAll(text, "D8s_v3", "D16s_v3"))
		}
	}
	s.create(assets.Ignition)
	s.contains(s.shipped()[masterFile], "D16s_v3")
}

func TestAzureBootstrapPartitionFollowsItsDisk(t *testing.T) {
	s := newSubscription(t).site(t, "")
	s.create(assets.Manifests)
	s.replace(s.infraMachineFile("bootstrap"), "diskSizeGB: 1024", "diskSizeGB: 40")
	s.create(assets.Ignition)
	s.lacks(s.read("bootstrap.ign"), `"label":"var"`)
}
