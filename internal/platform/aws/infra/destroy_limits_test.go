package infra

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/efs"
	efstypes "github.com/aws/aws-sdk-go-v2/service/efs/types"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	s3types "github.com/aws/aws-sdk-go-v2/service/s3/types"

	"slipway/internal/platform"
	"slipway/internal/platform/aws/layout"
	"slipway/internal/testutil/cloudtest"
)

const (
	ownTag   = layout.ClusterTagPrefix + infraID
	guestTag = layout.ClusterTagPrefix + "guest-b4m8q"
)

// bare is an account in which a test makes the cluster's few resources itself.
func bare(t *testing.T) *fixture {
	t.Helper()
	f := inAccount(t, "us-east-1")
	f.order.InfraID = infraID
	f.loseDirectory()
	return f
}

// destroyed runs a destroy that must succeed, and returns the kind of each thing that it removed.
func (f *fixture) destroyed() []string {
	f.Helper()
	changes, err := f.tryDestroy()
	f.check(err)
	return slices.Sorted(slices.Values(mapped(changes, func(change platform.Change) string { return change.Kind })))
}

func (f *fixture) volume(keysAndValues ...string) string {
	return f.aws.Do("ec2", "CreateVolume", append(taggedAs("volume", keysAndValues...), "AvailabilityZone", "us-east-1a", "Size", "1")...)
}

func TestDestroyOfWhatFewClustersHave(t *testing.T) {
	f := bare(t)
	do := f.aws.Do
	vpc, other := do("ec2", "CreateVpc", append(ownedAs("vpc", infraID+"-vpc"), "CidrBlock", "10.0.0.0/16")...), do("ec2", "CreateVpc", "CidrBlock", "10.1.0.0/16")
	do("ec2", "CreateVpcPeeringConnection", "VpcId", vpc, "PeerVpcId", other)
	for _, in := range []string{vpc, other} {
		do("ec2", "CreateCarrierGateway", "VpcId", in)
		do("ec2", "CreateEgressOnlyInternetGateway", "VpcId", in)
	}
	do("ec2", "CreatePlacementGroup", append(ownedAs("placement-group", "ours"), "GroupName", "ours")...)
	do("ec2", "CreatePlacementGroup", "GroupName", "theirs")
	subnet := do("ec2", "CreateSubnet", "VpcId", vpc, "CidrBlock", "10.0.0.0/24")
	balancer := do("elasticloadbalancing", "CreateLoadBalancer", "Name", "linked", "Type", "network", "Scheme", "internal", "Subnets.member.1", subnet)
	balancer = strings.Replace(balancer, "/net/", "/app/", 1) // That is how moto knows it.
	do("ec2", "CreateVpcEndpointServiceConfiguration", append(ownedAs("vpc-endpoint-service", "link"), "NetworkLoadBalancerArn.1", balancer)...)
	f.aside(func(ctx context.Context, s *site) {
		system := must(s.EFS.CreateFileSystem(ctx, &efs.CreateFileSystemInput{})).FileSystemId
		for _, key := range []string{ownTag, guestTag} {
			must(s.EFS.CreateAccessPoint(ctx, &efs.CreateAccessPointInput{FileSystemId: system, Tags: tagList[efstypes.Tag](layout.Tags{key: layout.Owned})}))
		}
	})
	const connections = "<vpcEndpointConnectionSet>"
	f.aws.Reword("ec2:DescribeVpcEndpointConnections", connections, connections+"<item><vpcEndpointId>vpce-1</vpcEndpointId><vpcEndpointState>available</vpcEndpointState></item>")
	want := []string{"VPC", "access point", "carrier gateway", "egress-only gateway", "endpoint service", "load balancer", "peering connection", "placement group", "subnet"}
	if got := where(f.destroyed(), func(kind string) bool { return kind != string(kindInterface) }); !slices.Equal(got, want) {
		t.Errorf("it removed %q, want %q", got, want)
	}
	f.expect(1, "file-system")
	if !slices.ContainsFunc(f.take(), func(call cloudtest.Call) bool { return call.Name == "ec2:RejectVpcEndpointConnections" }) {
		t.Error("the endpoint that is connected to the service was not turned away")
	}
}

func TestDestroyKeepsBackupsAndWhatWasRestoredFromThem(t *testing.T) {
	f := bare(t)
	restored := f.volume(ownTag, "owned", guestTag, "owned")
	f.volume(ownTag, "owned")
	for _, key := range []string{"AWS:backup:source-resource", "AWS:dlm:lifecycle-policy-id", "plain"} {
		f.aws.Do("ec2", "CreateSnapshot", append(taggedAs("snapshot", ownTag, "owned", key, "set"), "VolumeId", restored)...)
	}
	f.aws.Reword("ec2:DescribeSnapshots", ">AWS:", ">aws:") // Only AWS can set such a tag.
	if got := f.destroyed(); !slices.Equal(got, []string{"snapshot", "volume"}) {
		t.Errorf("it removed %q", got)
	}
	f.expect(1, "volume", guestTag)
	f.expect(2, "snapshot", "AWS:")
}

func TestDestroyKeepsARoleAndAZoneThatAnotherClusterUses(t *testing.T) {
	f, _ := upstreamCluster(t)
	f.aws.Do("iam", "CreateRole", "RoleName", "lent", "AssumeRolePolicyDocument", trustPolicy,
		"Tags.member.1.Key", ownTag, "Tags.member.1.Value", "owned", "Tags.member.2.Key", guestTag, "Tags.member.2.Value", "shared")
	f.setRecord("api.guest.demo.example.com", "guest.example.net")
	f.aside(func(ctx context.Context, s *site) {
		zone := must(s.ZonesNamed(ctx, "demo.example.com"))[0]
		must(s.Route53.ChangeTagsForResource(ctx, &route53.ChangeTagsForResourceInput{
			ResourceType: types.TagResourceTypeHostedzone, ResourceId: &zone.ID, AddTags: tagList[types.Tag](layout.Tags{guestTag: layout.Shared}),
		}))
		twin := must(recordsWithin(ctx, s.Account, f.publicZone(), "api.guest.demo.example.com"))
		must(changeRecords(ctx, s.Account, zone.ID, types.ChangeActionCreate, twin...))
	})
	f.expectError(errOf(f.tryDestroy()), "the IAM role lent: the cluster guest-b4m8q uses it", "the hosted zone demo.example.com")
	f.expect(1, "role", "lent")
	f.expect(2, "record", "api.guest.demo")
	f.expect(0, "natgateway")
}

func (f *fixture) expectListed() {
	f.Helper()
	if found := must(provisioner.List(f.Context(), f.aws.Region())); len(found) != 1 || found[0].InfraID != infraID {
		f.Errorf("the clusters are %+v", found)
	}
}

func TestAClusterIsListedUntilAllOfItIsGone(t *testing.T) {
	f := bare(t)
	empty := f.aws.Inventory()
	vpc := f.aws.Do("ec2", "CreateVpc", append(ownedAs("vpc", infraID+"-vpc"), "CidrBlock", "10.0.0.0/16")...)
	f.aws.Do("ec2", "CreateSecurityGroup", append(ownedAs("security-group", infraID+"-lb"), "VpcId", vpc, "GroupName", "lb", "GroupDescription", "ours")...)
	f.aws.Do("iam", "CreateUser", "UserName", "minted", "Tags.member.1.Key", ownTag, "Tags.member.1.Value", "owned")
	leaves := func(denied string) {
		f.aws.Deny(denied)
		f.expectError(errOf(f.tryDestroy()), "AccessDenied")
		f.expectListed()
	}
	leaves("iam:DeleteUser")
	f.aside(func(ctx context.Context, s *site) {
		name := infraID + "-image-registry-us-east-1-abc"
		must(s.S3.CreateBucket(ctx, &s3.CreateBucketInput{Bucket: &name}))
		must(s.S3.PutBucketTagging(ctx, &s3.PutBucketTaggingInput{Bucket: &name, Tagging: &s3types.Tagging{TagSet: tagList[s3types.Tag](layout.Tags{ownTag: layout.Owned})}}))
	})
	leaves("s3:DeleteBucket")
	f.expect(0, "vpc", ownTag)
	f.aws.Deny()
	f.destroyTo(empty)
}

func TestDestroyInTheWrongRegionChangesNothing(t *testing.T) {
	f, _ := upstreamCluster(t)
	f.order.Metadata = []byte(`{"region": "us-east-2"}`)
	f.expectError(errOf(f.tryDestroy()), "it is not in us-east-2", "us-east-1")
	if changed := cloudtest.Mutations(f.take()); len(changed) > 0 {
		t.Errorf("it made %v", changed)
	}
}

func TestWhatCannotBeReadHoldsUpNothingElse(t *testing.T) {
	f := bare(t)
	f.order.Metadata = []byte(`{"region": "us-east-1", "clusterDomain": "demo.example.com"}`)
	snapshot := f.aws.Do("ec2", "CreateSnapshot", append(taggedAs("snapshot", ownTag, "owned"), "VolumeId", f.volume(ownTag, "owned"))...)
	f.aws.Deny("ec2:DescribeSnapshots", "route53:ListResourceRecordSets")
	f.expectError(errOf(f.tryDestroy()), snapshot, "DescribeSnapshots")
	f.expect(0, "volume", ownTag)
	if slices.ContainsFunc(f.take(), func(call cloudtest.Call) bool { return strings.HasPrefix(call.Name, "elasticfilesystem:") }) {
		t.Error("it asked EFS, which the cluster does not use")
	}
}

func TestInstancesAreEndedTogetherAndAskedAfterOnce(t *testing.T) {
	f, _ := upstreamCluster(t)
	s := f.site()
	left := s.terminations(must(owned(t.Context(), s.owner, s.instances)))
	f.take()
	f.check(left[0].Remove(t.Context()))
	want := append(slices.Repeat([]string{"ec2:TerminateInstances"}, len(left)), "ec2:DescribeInstances")
	if got := mapped(f.take(), func(call cloudtest.Call) string { return call.Name }); len(left) < 3 || !slices.Equal(got, want) {
		t.Errorf("the calls are %q, want %q", got, want)
	}
}
