package install

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"slipway/internal/assets"
	"slipway/internal/pki"
	"slipway/internal/platform/cloud"
	"slipway/internal/release"
)

var updateFixtures = flag.Bool("update-fixtures", false, "rewrite the clouds' fixtures in testdata")

const (
	awsClusterFile = "cluster-api/02_infra-cluster.yaml"
	masterSetFile  = "openshift/99_openshift-machine-api_master-control-plane-machine-set.yaml"
	masterFile     = "openshift/99_openshift-cluster-api_master-machines-0.yaml"
	workersFile    = "openshift/99_openshift-cluster-api_worker-machineset-0.yaml"
)

func (s *site) infraMachineFile(name string) string {
	return "cluster-api/machines/10_inframachine_" + s.state().InfraID + "-" + name + ".yaml"
}

// expectGolden compares the files that a cloud has a say in, one of each sort, with a fixture. Renames are pairs that make IDs constant.
func (s *site) expectGolden(name string, renames ...string) {
	s.t.Helper()
	wanted := regexp.MustCompile(`cluster-api/02_|var-partition|inframachine.*(bootstrap|master-0)|machines-1|machineset-0|machine-set|cluster-(dns|infra|ingress|csi|network-03)|cloud-provider|metadata.json`)
	state, files := s.state(), s.files()
	var archive strings.Builder
	for _, file := range slices.Sorted(maps.Keys(files)) {
		if wanted.MatchString(file) && !strings.HasPrefix(file, ".") {
			fmt.Fprintf(&archive, "-- %s --\n%s\n", file, strings.TrimSpace(files[file]))
		}
	}
	got := strings.NewReplacer(append(renames, state.InfraID, "demo-x", strings.ReplaceAll(state.InfraID, "-", "_"), "demo_x", state.ClusterID, "CLUSTER-ID")...).Replace(archive.String())
	path := filepath.Join("testdata", name+".txtar")
	if *updateFixtures {
		s.check(os.WriteFile(path, []byte(got), 0o644))
	}
	if diff := cmp.Diff(string(mustHave(os.ReadFile(path))), got); diff != "" {
		s.t.Fatalf("%s (-want +got):\n%s", path, diff)
	}
}

// expectValidInAnyRelease checks the generated files too, which a create takes on trust, against each release's schemas.
func (s *site) expectValidInAnyRelease(t *testing.T) {
	t.Helper()
	s.Release.Flags.Image = "quay.io/example/release@sha256:" + strings.Repeat("0", 64)
	for _, version := range []release.Version{release.Oldest, release.Newest} {
		if report := s.validated(t, version, s.path("manifests"), s.path("openshift"), s.path("cluster-api")); len(report.Findings) > 0 {
			t.Errorf("%s:\n%s", version, report)
		}
	}
}

func TestAWSManifestsEqualFixtures(t *testing.T) {
	a := newAWSAccount(t)
	plain := newAWSSite(t, "defaultMachinePlatform: {zones: [us-east-1b, us-east-1a]}")
	plain.create(assets.Ignition)
	plain.expectValidInAnyRelease(t)
	plain.expectGolden("aws-new-vpc", a.publicZone(t), "ZPUBLIC")

	vpc, subnets := a.newVPC(t, 3)
	zone, group := a.newPrivateZone(t, "demo.example.com", vpc), a.newGroup(t, vpc)
	a.newProfile(t, "own-masters", true)
	s := newAWSSite(t, fmt.Sprintf(`lbType: NLB, userTags: {team: a, cost center: 12}, propagateUserTags: true, bestEffortDeleteIgnition: true,
  hostedZone: %s, hostedZoneRole: 'arn:aws:iam::123456789012:role/dns',
  serviceEndpoints: [{name: s3, url: s3.example.com}, {name: ec2, url: 'https://ec2.us-east-1.amazonaws.com'}],
  defaultMachinePlatform: {rootVolume: {kmsKeyARN: 'arn:aws:kms:us-east-1:123456789012:key/k'}, metadataService: {authentication: Required}},
  vpc: {subnets: [
    {id: %s, roles: [type: ClusterNode, type: ControlPlaneInternalLB]},
    {id: %s, roles: [type: BootstrapNode, type: ControlPlaneExternalLB, type: IngressControllerLB]}]}`, zone, subnets[1], subnets[4]),
		"credentialsMode: Passthrough", "networking: {machineNetwork: [cidr: 10.30.0.0/16], clusterNetworkMTU: 1400}",
		"controlPlane: {platform: {aws: {type: m5.2xlarge, amiID: ami-0c, iamProfile: own-masters, additionalSecurityGroupIDs: ["+group+"],"+
			" rootVolume: {type: io2, size: 200, iops: 5000}}}}",
		"compute: [{replicas: 2, platform: {aws: {iamRole: own-workers}}}]")
	s.create(assets.Ignition)
	s.expectValidInAnyRelease(t)
	s.expectGolden("aws-own-vpc", a.publicZone(t), "ZPUBLIC", zone, "ZPRIVATE", vpc, "vpc-1", group, "sg-1", subnets[1], "subnet-private", subnets[4], "subnet-public")
}

func TestAWSShapes(t *testing.T) {
	newAWSAccount(t)
	s := newAWSSite(t, "", "controlPlane: {replicas: 1, architecture: arm64}", "compute: [replicas: 0]", "publish: Internal")
	s.Release.Flags.Image = strings.Replace(release419, "x86_64", "aarch64", 1)
	s.create(assets.Manifests)
	s.contains(s.read(s.infraMachineFile("master-0")), "m6g.2xlarge", "ami-0b")
	s.contains(s.read(workersFile), "m6g.xlarge", "replicas: 0")
	s.contains(s.read("manifests/cluster-ingress-default-ingresscontroller.yaml"), "scope: Internal")
	s.lacks(fmt.Sprint(s.files()), "kind: ControlPlaneMachineSet", "-subnet-public-", s.state().InfraID+"-ext", "publicIP: true")

	// The release has no image in this region, so one is to be copied.
	s = newAWSSite(t, "", "proxy: {httpsProxy: 'http://proxy.example.com:3128'}")
	s.replace(configFile, "us-east-1", "eu-west-1")
	s.create(assets.Manifests)
	s.contains(s.read(workersFile), s.state().InfraID+"-ami-eu-west-1")
	s.contains(string(s.state().Facts), "sourceImage", "ami-0a")
	s.lacks(s.read(s.infraMachineFile("master-0")), "ami")
	s.contains(s.read("manifests/cluster-proxy-01-config.yaml"), ".eu-west-1.compute.internal", "169.254.169.254")

	// With an image named, nothing looks for the release's.
	s = newAWSSite(t, "amiID: ami-0c", "compute: [replicas: 0]",
		"capabilities: {baselineCapabilitySet: None, additionalEnabledCapabilities: [Ingress, CloudCredential, CloudControllerManager]}")
	s.BootImagesFile = ""
	s.create(assets.Ignition)
	s.contains(s.read(s.infraMachineFile("master-2")), "ami-0c")
	s.lacks(fmt.Sprint(s.shipped()), "apiVersion: machine.openshift.io")
}

func TestAWSBootstrapMachineGetsProxyAndTrust(t *testing.T) {
	newAWSAccount(t)
	pairs := mustHave(pki.Set{}.Ensure(t.Context(), pki.Shared(pki.ECDSA, "proxy"), time.Now()))
	s := newAWSSite(t, "", "proxy: {httpsProxy: 'http://proxy.example.com:3128'}", fmt.Sprintf("additionalTrustBundle: %q", pairs.Bundle(pki.RootCA)))
	stub := mustHave(cloud.Stub("https://s3.example.com/config", s.rebuild(assets.Manifests).Cluster.Documents))
	s.contains(string(stub), "http://proxy.example.com:3128", ".ec2.internal", "169.254.169.254", encoded(string(pairs.Bundle(pki.RootCA))))
}

func TestAWSImageOverrideIsRemembered(t *testing.T) {
	const variable = "OPENSHIFT_INSTALL_OS_IMAGE_OVERRIDE"
	newAWSAccount(t)
	s := newAWSSite(t, "")
	t.Run("set", func(t *testing.T) {
		t.Setenv(variable, "ami-0d")
		s.create(assets.Manifests)
	})
	s.create(assets.Manifests)
	s.contains(s.read(workersFile), "ami-0d")
	t.Setenv(variable, "https://example.com/disk.vmdk")
	s.refused(variable)
	t.Setenv(variable, "")
	s.create(assets.Manifests)
	s.contains(s.read(workersFile), "ami-0a")
}

func TestAWSEditsMustAgree(t *testing.T) {
	newAWSAccount(t)
	s := newAWSSite(t, "defaultMachinePlatform: {zones: [us-east-1a, us-east-1b, us-east-1c]}")
	s.create(assets.Manifests)
	made, clean := s.infraMachineFile("master-0"), s.files()
	edit := func(old, replacement string, files ...string) {
		for _, file := range files {
			s.contains(clean[file], old)
			s.write(file, strings.ReplaceAll(clean[file], old, replacement))
		}
	}
	for _, c := range []struct {
		file, old, replacement string
		// other is the second place that the finding names.
		other string
	}{
		{made, "m6i.xlarge", "m6i.2xlarge", masterFile},
		{made, "us-east-1a", "us-east-1b", masterFile},
		{made, "size: 120", "size: 200", masterFile},
		{masterSetFile, "volumeType: gp3", "volumeType: gp2", masterFile},
		{made, "us-east-1a", "us-east-1d", "is not among the subnets"},
		{masterFile, "m6i.xlarge", "m6i.2xlarge", made},
		{masterFile, "us-east-1a", "us-east-1b", made},
		{masterFile, "Zone: us-east-1a", "Zone: us-east-1b", awsClusterFile},
		{masterFile, "private-us-east-1a", "public-us-east-1a", made},
		{masterSetFile, "m6i.xlarge", "m6i.2xlarge", masterFile},
		{masterSetFile, "us-east-1a", "us-east-1d", masterFile},
		{masterSetFile, "private-us-east-1a", "public-us-east-1a", masterFile},
		{awsClusterFile, "Zone: us-east-1a", "Zone: us-east-1d", masterFile},
		{awsClusterFile, "region: us-east-1", "region: us-east-2", configFile},
		{workersFile, "Zone: us-east-1a", "Zone: us-east-1b", awsClusterFile},
		{workersFile, "private-us-east-1a", "private-us-east-1d", "is not among the subnets"},
	} {
		edit(c.old, c.replacement, c.file)
		findings := s.validated(t, release.V419).String()
		if !slices.ContainsFunc(strings.Split(findings, "\n"), func(line string) bool { return strings.Contains(line, c.file) && strings.Contains(line, c.other) }) {
			t.Errorf("%s in %s: no finding names %s too:\n%s", c.replacement, c.file, c.other, findings)
		}
		s.write(c.file, clean[c.file])
	}

	edit("m6i.xlarge", "m6i.2xlarge", made)
	s.refused(made, masterFile)
	edit("m6i.xlarge", "m6i.2xlarge", s.infraMachineFile("master-1"), s.infraMachineFile("master-2"),
		masterSetFile, masterFile, strings.Replace(masterFile, "-0", "-1", 1), strings.Replace(masterFile, "-0", "-2", 1))
	s.create(assets.Ignition)
	s.contains(s.shipped()[masterFile], "m6i.2xlarge")
}
