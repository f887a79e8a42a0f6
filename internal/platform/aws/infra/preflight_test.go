package infra

import (
	"strings"
	"testing"

	"slipway/internal/preflight"
	"slipway/internal/testutil/awstest"
	"slipway/internal/testutil/cloudtest"
)

// expectVerdicts wants one check that is not a pass for each of the patterns, which are a status, a colon and words of the detail.
func (f *fixture) expectVerdicts(want ...string) {
	f.Helper()
	f.take()
	got := where(provisioner.Preflight(f.Context(), f.order.Cluster), func(check preflight.Check) bool { return check.Status != preflight.Passed })
	matches := len(got) == len(want)
	for i := 0; matches && i < len(got); i++ {
		status, words, _ := strings.Cut(want[i], ": ")
		matches = string(got[i].Status) == status && strings.Contains(got[i].Detail, words)
	}
	if !matches {
		f.Errorf("got %+v, want %q", got, want)
	}
	if changed := cloudtest.Mutations(f.take()); len(changed) > 0 {
		f.Errorf("preflight made %v", changed)
	}
}

func TestPreflightOfPermissions(t *testing.T) {
	f := smallCluster(t)
	f.expectVerdicts()
	for denied, want := range map[string][]string{
		"ec2:CreateNatGateway":           {"failed: lacks ec2:CreateNatGateway"},
		"ec2:CopyImage":                  nil,
		"ec2:DeleteVolume":               {"warning: lacks ec2:DeleteVolume"},
		"ec2:DeleteVpc":                  {"warning: lacks ec2:DeleteVpc"},
		"sts:GetCallerIdentity":          {"failed: AccessDenied"},
		"iam:CreateUser":                 nil,
		"s3:AbortMultipartUpload":        nil,
		"iam:CreateUser s3:AbortMultip*": {"failed: neither make users for its operators, without iam:CreateUser, nor"},
		"iam:SimulatePrincipalPolicy":    {"warning: cannot be checked"},
	} {
		f.aws.Deny(strings.Fields(denied)...)
		f.expectVerdicts(want...)
	}
	f.aws.Deny("ec2:CreateNatGateway")
	f.configure(oneZone, small, "credentialsMode: Manual").expectVerdicts("unchecked: credentialsMode is set", "warning: ccoctl")
}

func TestPreflightDoubtsWhatCannotBeSimulated(t *testing.T) {
	f := smallCluster(t)
	const denial = "<EvalDecision>implicitDeny</EvalDecision>"
	for _, doubt := range []string{
		"<OrganizationsDecisionDetail><AllowedByOrganizations>false</AllowedByOrganizations></OrganizationsDecisionDetail>",
		"<MissingContextValues><member>aws:SourceIp</member></MissingContextValues>",
	} {
		f.aws.Reword("iam:SimulatePrincipalPolicy", denial, denial+doubt)
		f.aws.Deny("ec2:CreateVpc")
		f.expectVerdicts("warning: may lack ec2:CreateVpc")
		// The cluster would believe this one.
		f.aws.Deny("iam:CreateUser", "s3:AbortMultipartUpload")
		f.expectVerdicts("failed: set credentialsMode")
	}
}

func TestPreflightForARoleAndForRoot(t *testing.T) {
	f := smallCluster(t)
	f.aws.Do("iam", "CreateRole", "RoleName", "admin", "Path", "/sso/", "AssumeRolePolicyDocument", trustPolicy)
	f.aws.Reword("sts:GetCallerIdentity", ":iam:", ":sts:", "user/installer", "assumed-role/admin/ann")
	s := f.site()
	if got := must(s.principalOf(t.Context(), must(s.Caller(t.Context())))); !strings.HasSuffix(got, ":role/sso/admin") {
		t.Errorf("the principal is %s", got)
	}
	f.aws.Deny("ec2:CreateVpc", "iam:CreateUser", "s3:AbortMultipartUpload")
	f.expectVerdicts("failed: assumed-role/admin/ann lacks ec2:CreateVpc")
	f.aws.Deny("iam:GetRole")
	f.expectVerdicts("warning: cannot be checked")
	f.aws.Reword("sts:GetCallerIdentity", "user/installer", "root")
	f.expectVerdicts("warning: root user")
}

func TestAnotherAccountsVPCUsesNoQuota(t *testing.T) {
	f := smallCluster(t)
	f.aws.Do("ec2", "CreateVpc", "CidrBlock", "10.9.0.0/16")
	f.aws.SetQuota("vpc", "L-F678F1CE", 1)
	f.expectVerdicts("failed: needs 1 more")
	f.aws.Reword("ec2:DescribeVpcs", must(provisioner.Account(t.Context(), f.order.Cluster)), "111122223333")
	f.expectVerdicts()
}

func TestPreflightOfQuotaAndDNS(t *testing.T) {
	const vCPUs, addresses, gateways = "L-1216C47A", "L-0263D0A3", "L-FE5A380F"
	f := inAccount(t, "us-east-1").configure(oneZone)
	f.aws.SharedNetwork() // It has a NAT gateway, with its address, in each of three zones.
	f.aws.Do("ec2", "RunInstances", "MinCount", "1", "MaxCount", "1", "ImageId", awstest.Image, "InstanceType", "m5.large", "SubnetId", f.aws.SharedNetwork().Private[0])
	set := func(spare float64) {
		// The bootstrap machine, three masters and three workers have four each.
		f.aws.SetQuota("ec2", vCPUs, 2+7*4+spare)
		f.aws.SetQuota("ec2", addresses, 3+1+spare)
		f.aws.SetQuota("vpc", gateways, 1+1+spare)
	}
	set(-1)
	f.expectVerdicts("failed: needs 28 more, but 2 of 29 are in use", "failed: needs 1 more, but 3 of 3", "failed: needs 1 more, but 1 of 1")
	set(0)
	f.setRecord("api.mydemo.example.com", "elsewhere.example.net")
	f.expectVerdicts()

	f.create()
	f.setRecord("*.apps.demo.example.com", "router.example.net")
	f.expectVerdicts()
	f.setRecord("api.demo.example.com", "elsewhere.example.net")
	f.expectVerdicts("failed: already has *.apps.demo.example.com, api.demo.example.com")
	f.expectError(errOf(provisioner.Create(t.Context(), f.order)), "api.demo.example.com: it exists, and leads to elsewhere.example.net")
}
