package infra

import (
	"context"
	"encoding/json"
	"testing"

	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"slipway/internal/platform"
	"slipway/internal/platform/aws/account"
	"slipway/internal/platform/aws/layout"
	"slipway/internal/testutil/awstest"
	"slipway/internal/testutil/cloudtest"
)

// upstreamCluster also returns the inventory from before there was one.
func upstreamCluster(t *testing.T) (*fixture, []string) {
	t.Helper()
	f := inAccount(t, "us-east-1")
	empty := f.aws.Inventory()
	var metadata struct {
		ClusterID string
		AWS       json.RawMessage
	}
	f.check(json.Unmarshal(f.aws.SeedUpstream("demo", infraID), &metadata))
	f.order.InfraID, f.order.ClusterID, f.order.Metadata = infraID, metadata.ClusterID, metadata.AWS
	return f, empty
}

func (f *fixture) publicZone() (zone account.Zone) {
	f.aside(func(ctx context.Context, s *site) {
		zone = where(must(s.ZonesNamed(ctx, cloudtest.BaseDomain)), func(zone account.Zone) bool { return !zone.Private })[0]
	})
	return zone
}

// setRecord makes a name in the public zone lead to a host, in place of whatever it did.
func (f *fixture) setRecord(name, host string) {
	zone := f.publicZone()
	f.aside(func(ctx context.Context, s *site) {
		for _, old := range must(recordsWithin(ctx, s.Account, zone, name)) {
			must(changeRecords(ctx, s.Account, zone.ID, types.ChangeActionDelete, old))
		}
		set := types.ResourceRecordSet{Name: &name, Type: types.RRTypeCname, TTL: new(int64(60)), ResourceRecords: []types.ResourceRecord{{Value: &host}}}
		must(changeRecords(ctx, s.Account, zone.ID, types.ChangeActionCreate, record{set}))
	})
}

func TestDestroyFindsAllThatOthersMade(t *testing.T) {
	f, empty := upstreamCluster(t)
	f.aws.SeedOperators("demo", infraID)
	s, do := f.site(), f.aws.Do
	vpc, subnet := namedID(f, s.vpcs, infraID+"-vpc"), namedID(f, s.subnets, infraID+"-subnet-private-us-east-1a")
	// Untagged parts of the VPC.
	group := do("ec2", "CreateSecurityGroup", "VpcId", vpc, "GroupName", "stray", "GroupDescription", "untagged")
	do("ec2", "CreateNetworkInterface", "SubnetId", subnet, "SecurityGroupId.1", group)
	do("ec2", "CreateSubnet", "VpcId", vpc, "CidrBlock", "10.0.250.0/24")
	do("ec2", "CreateRouteTable", "VpcId", vpc)
	do("ec2", "CreateNetworkAcl", "VpcId", vpc)
	do("elasticloadbalancing", "CreateLoadBalancer", "Name", "stray", "Type", "network", "Scheme", "internal", "Subnets.member.1", subnet)
	standard := where(must(s.securityGroups(t.Context(), filter("vpc-id", vpc))), func(g item[ec2types.SecurityGroup]) bool { return *g.is.GroupName == "default" })[0]
	do("ec2", "AuthorizeSecurityGroupIngress", "GroupId", standard.id, "IpPermissions.1.IpProtocol", "-1", "IpPermissions.1.Groups.1.GroupId", group)
	// Each identifier is enough by itself.
	do("ec2", "CreateVolume", append(taggedAs("volume", layout.ClusterIDTag, f.order.ClusterID), "AvailabilityZone", "us-east-1a", "Size", "1")...)
	do("ec2", "AllocateAddress", taggedAs("elastic-ip", layout.ClusterAPITagPrefix+infraID, "owned")...)
	do("ec2", "CreateDhcpOptions", append(ownedAs("dhcp-options", "options"), "DhcpConfiguration.1.Key", "domain-name", "DhcpConfiguration.1.Value.1", "ec2.internal")...)
	do("iam", "CreateUser", "UserName", "unlike-the-cluster", "Tags.member.1.Key", layout.ClusterIDTag, "Tags.member.1.Value", f.order.ClusterID)
	do("iam", "CreateGroup", "GroupName", "auditors")
	do("iam", "AddUserToGroup", "UserName", "unlike-the-cluster", "GroupName", "auditors")
	// openshift-install was killed before it had tagged its copy of the image.
	do("ec2", "CopyImage", "Name", infraID+"-master", "SourceImageId", awstest.Image, "SourceRegion", "us-east-1")
	f.destroyTo(empty)
}

func TestDestroyNeedsNoMoreThanUpstreamsPermissions(t *testing.T) {
	f, empty := upstreamCluster(t)
	f.aws.Do("iam", "CreateUser", "UserName", "minted", "Tags.member.1.Key", layout.ClusterTagPrefix+infraID, "Tags.member.1.Value", "owned")
	var optional []string
	for _, p := range where(allPermissions(), func(p permissions) bool { return p.needed == nil }) {
		optional = append(optional, p.actions...)
	}
	f.aws.Deny(append(optional, "s3:ListBuckets")...)
	_, err := f.tryDestroy()
	f.check(err)
	f.aws.Deny()
	f.expectInventory(empty)
}

func TestDestroyGoesByWhereARecordLeads(t *testing.T) {
	t.Run("others' records stay", func(t *testing.T) {
		f, _ := upstreamCluster(t)
		f.setRecord("api.demo.example.com", "demo-n3w3r-ext-0123456789abcdef.elb.us-east-1.amazonaws.com")
		f.setRecord("*.apps.demo.example.com", "a0123-456.us-east-1.elb.amazonaws.com")
		f.setRecord("api.mydemo.example.com", infraID+"-ext-0123456789abcdef.elb.us-east-1.amazonaws.com")
		f.check(errOf(f.tryDestroy()))
		f.expect(3, "record", "Type=CNAME")
	})
	t.Run("the cluster's go, even without their private zone or load balancer", func(t *testing.T) {
		f, empty := upstreamCluster(t)
		f.setRecord("*.apps.demo.example.com", "a0123-456.us-east-1.elb.amazonaws.com")
		f.aside(func(ctx context.Context, s *site) {
			zone := must(s.ZonesNamed(ctx, "demo.example.com"))[0]
			must(changeRecords(ctx, s.Account, zone.ID, types.ChangeActionDelete, must(recordsWithin(ctx, s.Account, zone, zone.Name))...))
			must(s.Route53.DeleteHostedZone(ctx, &route53.DeleteHostedZoneInput{Id: &zone.ID}))
		})
		f.loseDirectory()
		f.destroyTo(empty)
	})
}

func TestDestroyNamesWhatBlocksIt(t *testing.T) {
	f, empty := upstreamCluster(t)
	subnet := namedID(f, f.site().subnets, infraID+"-subnet-private-us-east-1a")
	launch := []string{"MinCount", "1", "MaxCount", "1", "ImageId", awstest.Image, "InstanceType", "m5.large", "SubnetId", subnet}

	guest := f.aws.Do("ec2", "RunInstances", append(taggedAs("instance", layout.ClusterTagPrefix+"guest-b4m8q", "owned"), launch...)...)
	_, err := f.tryDestroy()
	f.expectError(err, "the NAT gateway", "also holds the cluster guest-b4m8q")
	f.expect(3, "natgateway")
	f.expect(1, "instance")
	f.aws.Do("ec2", "TerminateInstances", "InstanceId.1", guest)

	bastion := f.aws.Do("ec2", "RunInstances", launch...)
	// The time runs out as the second survey begins.
	ctx, expire := context.WithCancel(t.Context())
	defer expire()
	surveys := 0
	f.aws.Faults().Inject(func(call cloudtest.Call) cloudtest.Fault {
		if call.Name == "ec2:DescribeTags" {
			if surveys++; surveys == 2 {
				expire()
			}
		}
		return cloudtest.None
	})
	_, err = provisioner.Destroy(ctx, platform.Removal{Cluster: f.order.Cluster})
	f.expectError(err, infraID+" is not gone yet", "in use by the instance "+bastion)
	f.aws.Do("ec2", "TerminateInstances", "InstanceId.1", bastion)
	f.destroyTo(empty)
}

func TestOtherClustersCostDestroyNoCalls(t *testing.T) {
	f, _ := upstreamCluster(t)
	preview := func() int {
		f.take()
		must(provisioner.Destroy(t.Context(), platform.Removal{Cluster: f.order.Cluster, DryRun: true}))
		return len(f.take())
	}
	alone := preview()
	f.aws.SeedUpstream("demo2", "demo2-b4m8q")
	f.aws.SeedOperators("demo2", "demo2-b4m8q")
	if crowded := preview(); crowded != alone {
		t.Errorf("a survey takes %d calls alone, and %d beside another cluster", alone, crowded)
	}
}
