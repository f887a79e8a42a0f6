package install

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"slipway/internal/assets"
	"slipway/internal/merge"
	"slipway/internal/pki"
	"slipway/internal/platform"
	"slipway/internal/platform/aws/render"
	"slipway/internal/release"
)

const (
	awsKeyFile  = "openshift/99_cloud-creds-secret.yaml"
	inOwnRange  = "networking: {machineNetwork: [cidr: 10.30.0.0/16]}"
	awsOffering = "ec2:DescribeInstanceTypeOfferings"
)

// refusedConfig expects "create manifests" to blame the install-config.
func (s *site) refusedConfig(texts ...string) {
	s.t.Helper()
	err := s.try(assets.Manifests, merge.Refuse)
	if exit, _ := errors.AsType[*ExitError](err); exit == nil || exit.Code != ExitInstallConfig || s.exists("manifests") {
		s.t.Fatalf("got %v, want the exit code %d and no manifests", err, ExitInstallConfig)
	}
	s.contains(err.Error(), texts...)
}

func TestAWSIsAskedOnce(t *testing.T) {
	a := newAWSAccount(t)
	s := newAWSSite(t, "")
	a.calls()
	expect := func(step, want string) {
		t.Helper()
		if got := a.calls(); got != want {
			t.Errorf("%s made the calls %q, want %q", step, got, want)
		}
	}
	s.validated(t, release.V419)
	expect("validate", "")
	s.create(assets.Manifests)
	expect("the first run", "ec2:DescribeAvailabilityZones "+awsOffering+" route53:ListHostedZonesByName")

	before := s.files()
	s.create(assets.Manifests)
	s.unchanged(before)
	s.write(configFile, s.read(configFile)+"compute: [replicas: 7]\n")
	s.BootImagesFile = ""
	s.create(assets.Ignition)
	expect("later runs", "")

	s.replace(configFile, "[replicas: 7]", "[{replicas: 7, platform: {aws: {type: m5.large}}}]")
	s.validated(t, release.V419)
	expect("validate", "")
	s.create(assets.Manifests)
	expect("a new type", "ec2:DescribeAvailabilityZones "+awsOffering+" ec2:DescribeInstanceTypes")
}

func TestFaultsThatOnlyAWSShows(t *testing.T) {
	a := newAWSAccount(t)
	s := newAWSSite(t, "", "controlPlane: {platform: {aws: {type: m6g.large, zones: [us-east-1z]}}}", "compute: [platform: {aws: {type: q1.none}}]")
	s.replace(configFile, "example.com", "example.org")
	s.refusedConfig(
		"install-config.yaml:2:1: baseDomain: has no public hosted zone",
		"install-config.yaml:6:33: controlPlane.platform.aws.type: m6g.large has 2 vCPUs and 8 GiB, too little for a master",
		"controlPlane.platform.aws.type: m6g.large cannot run amd64",
		"controlPlane.platform.aws.zones[0]: us-east-1z is not an available zone",
		"compute[0].platform.aws.type: q1.none is not an instance type",
	)
	newAWSSite(t, "", "networking: {machineNetwork: [cidr: 10.0.0.0/24]}").refusedConfig("machineNetwork[0].cidr: is too small to divide among 5 zones; use a /22")
	newAWSSite(t, "subnets: [subnet-0123456789abcdef0]").refusedConfig("platform.aws.subnets[0]: subnet-0123456789abcdef0 does not exist")

	_, subnets := a.newVPC(t, 0)
	other, _ := a.newVPC(t, 0)
	a.newProfile(t, "empty", false)
	inVPC := func(subnets []string, zone string, entries ...string) *site {
		return newAWSSite(t, "hostedZone: "+zone+", subnets: ["+strings.Join(subnets, ", ")+"]", append(entries, inOwnRange, "publish: Internal")...)
	}
	inVPC(subnets[:2], "Z404").refusedConfig("subnets: leaves out "+subnets[2], "hostedZone: Z404 does not exist")
	inVPC(subnets, a.newPrivateZone(t, "mo.example.com", other),
		"controlPlane: {platform: {aws: {iamProfile: empty, additionalSecurityGroupIDs: ["+a.newGroup(t, other)+"]}}}",
		"compute: [platform: {aws: {iamProfile: absent}}]",
	).refusedConfig("which does not contain demo.example.com", "is not a private zone associated with", "is not a security group of",
		"controlPlane.platform.aws.iamProfile: empty holds no role", "compute[0].platform.aws.iamProfile: absent is not an instance profile")
}

func TestAWSKeyIsTheUsersLastingOne(t *testing.T) {
	newAWSAccount(t)
	s := newAWSSite(t, "")
	s.create(assets.Manifests)
	holds := func(secret string) {
		t.Helper()
		s.create(assets.Manifests)
		if info, err := os.Stat(s.path(awsKeyFile)); err != nil || info.Mode().Perm() != 0o600 || s.field(s.read(awsKeyFile), "data.aws_secret_access_key") != encoded(secret) {
			t.Errorf("the Secret is not private, or does not hold %s", secret)
		}
		s.lacks(s.log.String(), secret)
	}
	holds(os.Getenv("AWS_SECRET_ACCESS_KEY"))
	t.Setenv("AWS_SECRET_ACCESS_KEY", "rotated-dummy")
	holds("rotated-dummy")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "temporary-dummy")
	t.Setenv("AWS_SESSION_TOKEN", "session-dummy")
	holds("rotated-dummy")

	s.write(configFile, s.read(configFile)+"credentialsMode: Manual\n")
	s.create(assets.Manifests)
	s.lacks(fmt.Sprint(s.files()), "rotated-dummy", encoded("rotated-dummy"))
}

func TestCcoctlProcedureOnAWS(t *testing.T) {
	newAWSAccount(t)
	t.Setenv("AWS_SESSION_TOKEN", "session-dummy")
	newAWSSite(t, "").refusedConfig("credentialsMode: must be Manual")
	newAWSSite(t, "", "credentialsMode: Passthrough").refusedConfig("credentialsMode: must be Manual")

	s := newAWSSite(t, "", "credentialsMode: Manual")
	s.create(assets.Manifests)
	pairs := mustHave(pki.Set{}.Ensure(t.Context(), []pki.Spec{{Name: "signer", Key: pki.RSA}}, time.Now()))
	copied := map[string]string{
		platform.TokenKeyPath: string(pairs["signer"].Key),
		"manifests/cluster-authentication-02-config.yaml": `{apiVersion: config.openshift.io/v1, kind: Authentication, metadata: {name: cluster},
  spec: {serviceAccountIssuer: "https://demo-oidc.s3.us-east-1.amazonaws.com"}}`,
		"manifests/openshift-machine-api-aws-cloud-credentials-credentials.yaml": `{apiVersion: v1, kind: Secret, type: Opaque,
  metadata: {name: aws-cloud-credentials, namespace: openshift-machine-api},
  stringData: {credentials: "[default]\nrole_arn = arn:aws:iam::111122223333:role/machines\n"}}`,
	}
	for name, text := range copied {
		s.write(name, text)
	}
	if report := s.validated(t, release.V419); len(report.Findings) > 0 {
		t.Error(report)
	}
	s.create(assets.Ignition)
	shipped := s.shipped()
	for name, text := range copied {
		if shipped[name] != text {
			t.Errorf("%s is not in bootstrap.ign as it was copied", name)
		}
	}
	s.contains(shipped["manifests/cluster-config.yaml"], "credentialsMode: Manual")
	s.lacks(shipped["manifests/cvo-overrides.yaml"], "cluster.x-k8s.io")
	everything := fmt.Sprint(s.files(), shipped, s.log)
	for _, name := range []string{"AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"} {
		s.lacks(everything, os.Getenv(name), encoded(os.Getenv(name)), "aws_secret_access_key")
	}
}

func TestAWSCatalog(t *testing.T) {
	a := newAWSAccount(t)
	vpc, _ := a.newVPC(t, 0)
	a.newPrivateZone(t, "private.example.com", vpc)
	if regions, err := (render.Renderer{}).Regions(t.Context()); !slices.Contains(regions, "eu-west-1") || !slices.IsSorted(regions) {
		t.Errorf("the regions are %v, %v", regions, err)
	}
	if domains, err := (render.Renderer{}).Domains(t.Context(), "us-east-1"); !slices.Equal(domains, []platform.Domain{{Name: "example.com"}}) {
		t.Errorf("the domains are %v, %v", domains, err)
	}
}

func TestAnotherAWSKeyHasTheAccountsBelongingsCheckedAgain(t *testing.T) {
	a := newAWSAccount(t)
	_, subnets := a.newVPC(t, 0)
	a.newProfile(t, "own", true)
	s := newAWSSite(t, "defaultMachinePlatform: {iamProfile: own}, subnets: ["+strings.Join(subnets, ", ")+"]", inOwnRange, "publish: Internal")
	s.create(assets.Manifests)
	a.calls()
	t.Setenv("AWS_ACCESS_KEY_ID", "another-dummy")
	_ = s.try(assets.Manifests, merge.Refuse) // Whether the stand-in knows this key does not matter.
	s.contains(a.calls(), "ec2:DescribeSubnets", "iam:GetInstanceProfile")
}
