package install

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	dnstypes "github.com/aws/aws-sdk-go-v2/service/route53/types"

	"slipway/internal/platform/aws/account"
	"slipway/internal/testutil/awstest"
)

const awsImages = `{"architectures": {
  "x86_64": {"images": {"aws": {"regions": {"us-east-1": {"image": "ami-0a"}}}}},
  "aarch64": {"images": {"aws": {"regions": {"us-east-1": {"image": "ami-0b"}}}}}}}`

// awsAccount is a stand-in for AWS, and a user who prepares things in it.
type awsAccount struct {
	*awstest.Account
	sdk *account.Account
}

func newAWSAccount(t *testing.T) awsAccount {
	t.Helper()
	a := awstest.New(t)
	a.Setenv()
	return awsAccount{a, mustHave(account.Open(t.Context(), "us-east-1", nil))}
}

func mustHave[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// newAWSSite has settings under platform.aws, and other top-level entries.
func newAWSSite(t *testing.T, settings string, entries ...string) *site {
	t.Helper()
	return newCloudSite(t, `apiVersion: v1
baseDomain: example.com
metadata: {name: demo}
pullSecret: '{"auths":{"registry.example.com":{"auth":"ZHVtbXk6ZHVtbXk="}}}'
platform: {aws: {region: us-east-1, `+settings+"}}\n"+strings.Join(entries, "\n")+"\n", []byte(awsImages))
}

// calls names those since the last time, sorted.
func (a awsAccount) calls() string {
	var names []string
	for _, call := range a.Faults().Take() {
		names = append(names, call.Name)
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}

// newVPC makes 10.30.0.0/16 with a private subnet in each of three zones, and then as many public ones as are asked for.
func (a awsAccount) newVPC(t *testing.T, public int) (vpc string, subnets []string) {
	t.Helper()
	ctx, client := t.Context(), a.sdk.EC2
	id := mustHave(client.CreateVpc(ctx, &ec2.CreateVpcInput{CidrBlock: new("10.30.0.0/16")})).Vpc.VpcId
	gateway := mustHave(client.CreateInternetGateway(ctx, &ec2.CreateInternetGatewayInput{})).InternetGateway.InternetGatewayId
	mustHave(client.AttachInternetGateway(ctx, &ec2.AttachInternetGatewayInput{VpcId: id, InternetGatewayId: gateway}))
	table := mustHave(client.CreateRouteTable(ctx, &ec2.CreateRouteTableInput{VpcId: id})).RouteTable.RouteTableId
	mustHave(client.CreateRoute(ctx, &ec2.CreateRouteInput{RouteTableId: table, GatewayId: gateway, DestinationCidrBlock: new("0.0.0.0/0")}))
	for i := range 3 + public {
		subnet := mustHave(client.CreateSubnet(ctx, &ec2.CreateSubnetInput{
			VpcId: id, AvailabilityZone: new(fmt.Sprintf("us-east-1%c", 'a'+i%3)), CidrBlock: new(fmt.Sprintf("10.30.%d.0/20", i/3*64+i%3*16)),
		})).Subnet.SubnetId
		if subnets = append(subnets, *subnet); i >= 3 {
			mustHave(client.AssociateRouteTable(ctx, &ec2.AssociateRouteTableInput{RouteTableId: table, SubnetId: subnet}))
		}
	}
	return *id, subnets
}

func (a awsAccount) newPrivateZone(t *testing.T, domain, vpc string) string {
	t.Helper()
	return account.ZoneOf(*mustHave(a.sdk.Route53.CreateHostedZone(t.Context(), &route53.CreateHostedZoneInput{
		Name: &domain, CallerReference: &vpc, VPC: &dnstypes.VPC{VPCId: &vpc, VPCRegion: dnstypes.VPCRegionUsEast1},
		HostedZoneConfig: &dnstypes.HostedZoneConfig{PrivateZone: true, Comment: &domain},
	})).HostedZone).ID
}

func (a awsAccount) newGroup(t *testing.T, vpc string) string {
	t.Helper()
	return *mustHave(a.sdk.EC2.CreateSecurityGroup(t.Context(), &ec2.CreateSecurityGroupInput{VpcId: &vpc, GroupName: new("own"), Description: new("own")})).GroupId
}

func (a awsAccount) newProfile(t *testing.T, name string, withRole bool) {
	t.Helper()
	mustHave(a.sdk.IAM.CreateInstanceProfile(t.Context(), &iam.CreateInstanceProfileInput{InstanceProfileName: &name}))
	if withRole {
		const trust = `{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Principal": {"Service": "ec2.amazonaws.com"}, "Action": "sts:AssumeRole"}]}`
		mustHave(a.sdk.IAM.CreateRole(t.Context(), &iam.CreateRoleInput{RoleName: &name, AssumeRolePolicyDocument: new(trust)}))
		mustHave(a.sdk.IAM.AddRoleToInstanceProfile(t.Context(), &iam.AddRoleToInstanceProfileInput{InstanceProfileName: &name, RoleName: &name}))
	}
}

func (a awsAccount) publicZone(t *testing.T) string {
	t.Helper()
	zones := mustHave(a.sdk.ZonesNamed(t.Context(), "example.com"))
	return zones[slices.IndexFunc(zones, func(zone account.Zone) bool { return !zone.Private })].ID
}
