package infra

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/iam"

	"slipway/internal/platform"
	"slipway/internal/platform/aws/layout"
	"slipway/internal/platform/cloud"
	"slipway/internal/testutil/cloudtest"
)

// The region has no boot image of its own, so that every component is there.
func TestLayoutsChangeOnlyWithTheirVersions(t *testing.T) {
	f := inAccount(t, "us-west-2").configure("defaultMachinePlatform: {zones: [REGIONa, REGIONb]}")
	empty := f.aws.Inventory()
	f.create()
	f.aside(func(ctx context.Context, s *site) {
		d := &describer{ctx: ctx, site: s, names: map[string]string{}, shapes: map[string][]string{}}
		d.network()
		d.securityGroups()
		d.loadBalancers()
		d.identities()
		describe(d, cloud.Image, s.images, func(image types.Image) any { return *image.Name })
		cloudtest.CheckLayouts(t, layout.Architecture(), d.shapes)
	})
	report := must(provisioner.Inspect(t.Context(), f.order.Cluster))
	if !maps.Equal(report.Recorded, layout.Architecture()) {
		t.Errorf("the tags record %v", report.Recorded)
	}
	for _, component := range report.Components {
		if want := slipway(report.Recorded[component.Name]); len(component.Layouts) != 1 || component.Layouts[0].Generation != want || component.Layouts[0].Difference != nil {
			t.Errorf("%s is %+v, want only %s", component.Name, component.Layouts, want)
		}
	}
	f.destroyTo(empty)
	f.expectError(errOf(provisioner.Inspect(t.Context(), f.order.Cluster)), "there is no cluster")
}

// describer puts live resources in words that do not depend on the IDs that AWS picked.
type describer struct {
	ctx    context.Context
	site   *site
	names  map[string]string
	shapes map[string][]string
}

func (d *describer) add(component string, words ...any) {
	line := strings.TrimSpace(fmt.Sprintln(words...))
	for id, name := range d.names {
		line = strings.ReplaceAll(line, id, name)
	}
	d.shapes[component] = append(d.shapes[component], strings.ReplaceAll(line, infraID, "ID"))
}

// tagText leaves out the versions, so that a new one for one component does not change the others.
func tagText(tags layout.Tags) string {
	tags = merged(tags)
	delete(tags, layout.NameTag)
	if tags[cloud.ArchitectureTag] != "" {
		tags[cloud.ArchitectureTag] = "..."
	}
	return strings.TrimPrefix(fmt.Sprint(tags), "map")
}

func describe[T any](d *describer, component string, list lister[T], shape func(T) any) []item[T] {
	items := must(owned(d.ctx, d.site.owner, list))
	for _, one := range items {
		d.names[one.id] = one.name()
	}
	for _, one := range items {
		d.add(component, one.name(), shape(one.is), tagText(one.tags))
	}
	return items
}

func (d *describer) network() {
	s := d.site
	describe(d, cloud.Network, s.vpcs, func(v types.Vpc) any { return *v.CidrBlock })
	describe(d, cloud.Network, s.subnets, func(v types.Subnet) any { return []string{*v.AvailabilityZone, *v.CidrBlock} })
	describe(d, cloud.Network, s.internetGateways, func(v types.InternetGateway) any { return *v.Attachments[0].VpcId })
	describe(d, cloud.Network, s.addresses, func(v types.Address) any { return v.Domain })
	describe(d, cloud.Network, s.natGateways, func(v types.NatGateway) any { return []string{*v.SubnetId, *v.NatGatewayAddresses[0].AllocationId} })
	describe(d, cloud.Network, s.routeTables, func(v types.RouteTable) any {
		route := where(v.Routes, func(r types.Route) bool { return aws.ToString(r.DestinationCidrBlock) == anywhere })[0]
		return []string{*v.Associations[0].SubnetId, aws.ToString(route.GatewayId) + aws.ToString(route.NatGatewayId)}
	})
	describe(d, cloud.Network, s.endpoints, func(v types.VpcEndpoint) any { return []any{*v.ServiceName, d.named(v.RouteTableIds)} })
}

func (d *describer) named(ids []string) []string {
	return distinct(mapped(ids, func(id string) string { return d.names[id] }))
}

func (d *describer) securityGroups() {
	for _, group := range describe(d, cloud.SecurityGroups, d.site.securityGroups, func(v types.SecurityGroup) any { return *v.GroupName }) {
		for _, rule := range rulesOf(group.is.IpPermissions) {
			d.add(cloud.SecurityGroups, group.name(), "admits", rule)
		}
	}
	for _, instance := range must(owned(d.ctx, d.site.owner, d.site.instances)) {
		d.names[instance.id] = instance.name()
		d.add(cloud.SecurityGroups, instance.name(), "joins", d.named(mapped(instance.is.NetworkInterfaces[0].Groups, func(g types.GroupIdentifier) string { return *g.GroupId })))
		d.add(cloud.Network, instance.name(), "is in", *instance.is.SubnetId, "public:", instance.is.PublicIpAddress != nil)
		d.add(cloud.Identity, instance.name(), "acts as", (*instance.is.IamInstanceProfile.Arn)[strings.LastIndex(*instance.is.IamInstanceProfile.Arn, "/")+1:])
	}
}

func (d *describer) loadBalancers() {
	s := d.site
	for _, name := range []string{s.names.InternalLB(), s.names.ExternalLB()} {
		lb, groups, err := s.targetGroupsOf(d.ctx, name)
		must(lb, err)
		var subnets, targets []string
		for _, zone := range lb.AvailabilityZones {
			subnets = append(subnets, *zone.SubnetId)
		}
		settings := tagsOf(must(s.ELB.DescribeLoadBalancerAttributes(d.ctx, &elb.DescribeLoadBalancerAttributesInput{LoadBalancerArn: lb.LoadBalancerArn})).Attributes)
		d.add(cloud.LoadBalancers, name, lb.Type, lb.Scheme, d.named(subnets), d.named(lb.SecurityGroups), "cross-zone:", settings["load_balancing.cross_zone.enabled"],
			tagText(must(s.modernTags(d.ctx, []string{*lb.LoadBalancerArn}))[0].tags))
		for _, g := range groups {
			d.names[*g.TargetGroupArn], targets = *g.TargetGroupName, nil
			for _, target := range must(s.targets(d.ctx, *g.TargetGroupArn)) {
				targets = append(targets, *target.Id)
			}
			settings := tagsOf(must(s.ELB.DescribeTargetGroupAttributes(d.ctx, &elb.DescribeTargetGroupAttributesInput{TargetGroupArn: g.TargetGroupArn})).Attributes)
			d.add(cloud.LoadBalancers, *g.TargetGroupName, g.Protocol, *g.Port, g.TargetType, d.named(targets), "client IP:", settings["preserve_client_ip.enabled"],
				"check:", g.HealthCheckProtocol, *g.HealthCheckPort, *g.HealthCheckPath, *g.HealthCheckIntervalSeconds, *g.HealthCheckTimeoutSeconds, *g.HealthyThresholdCount, *g.UnhealthyThresholdCount)
		}
		for _, listener := range must(s.ELB.DescribeListeners(d.ctx, &elb.DescribeListenersInput{LoadBalancerArn: lb.LoadBalancerArn})).Listeners {
			d.add(cloud.LoadBalancers, name, "passes", listener.Protocol, *listener.Port, "to", *listener.DefaultActions[0].TargetGroupArn)
		}
	}
}

func (d *describer) identities() {
	s := d.site
	for _, pool := range []string{"master", "worker"} {
		profile := must(s.profile(d.ctx, s.names.Profile(pool)))
		role := profile.Roles[0].RoleName
		d.add(cloud.Identity, *profile.InstanceProfileName, *role, tagText(tagsOf(profile.Tags)))
		d.add(cloud.Identity, *role, tagText(must(s.roleTags(d.ctx, *role))))
		inline := must(s.IAM.GetRolePolicy(d.ctx, &iam.GetRolePolicyInput{RoleName: role, PolicyName: new(s.names.Policy(pool))}))
		var document struct{ Statement []statement }
		must(document, json.Unmarshal([]byte(must(url.QueryUnescape(*inline.PolicyDocument))), &document))
		for _, action := range document.Statement[0].Action {
			d.add(cloud.Identity, *inline.PolicyName, "allows", action)
		}
	}
}

func generations(report platform.Inspection) (all []string) {
	for _, component := range report.Components {
		for _, found := range component.Layouts {
			all = append(all, fmt.Sprint(component.Name, " ", found.Generation, " ", len(found.Resources), " differs:", found.Difference != nil))
		}
	}
	return all
}

func TestInspectTellsUpstreamsGenerationsApart(t *testing.T) {
	f := smallCluster(t)
	f.aws.SeedUpstream("demo", infraID)
	f.loseDirectory()
	expect := func(want ...string) {
		t.Helper()
		report := must(provisioner.Inspect(t.Context(), f.order.Cluster))
		if got := generations(report); !slices.Equal(got, want) || report.Recorded != nil {
			t.Errorf("got %q, recorded as %v, want %q", got, report.Recorded, want)
		}
	}
	expect("network 4.16+ 6 differs:true", "securityGroups 4.16+ 4 differs:false", "loadBalancers 4.16+ 2 differs:true", "identity 4.2+ 2 differs:false")

	// Parts of the kind that Terraform made turn it into a mixed one.
	s := f.site()
	vpc := namedID(f, s.vpcs, infraID+"-vpc")
	subnet := f.aws.Do("ec2", "CreateSubnet", append(ownedAs("subnet", infraID+"-public-us-east-1d"), "VpcId", vpc, "AvailabilityZone", "us-east-1d", "CidrBlock", "10.0.240.0/24")...)
	f.aws.Do("ec2", "CreateSecurityGroup", append(ownedAs("security-group", infraID+"-master-sg"), "VpcId", vpc, "GroupName", "terraform-1", "GroupDescription", "x")...)
	f.aws.Do("ec2", "CreateSecurityGroup", append(ownedAs("security-group", "handmade"), "VpcId", vpc, "GroupName", "handmade", "GroupDescription", "x")...)
	f.aws.Do("iam", "CreateInstanceProfile", "InstanceProfileName", infraID+"-bootstrap-profile")
	old, _, _ := s.balancerNamed(t.Context(), infraID+"-ext")
	f.aws.Do("elasticloadbalancing", "DeleteLoadBalancer", "LoadBalancerArn", *old.LoadBalancerArn)
	lb := f.aws.Do("elasticloadbalancing", "CreateLoadBalancer", "Name", infraID+"-ext", "Type", "network", "Subnets.member.1", subnet)
	group := f.aws.Do("elasticloadbalancing", "CreateTargetGroup", "Name", infraID+"-aext", "Protocol", "TCP", "Port", "6443", "VpcId", vpc, "TargetType", "ip")
	f.aws.Do("elasticloadbalancing", "CreateListener", "LoadBalancerArn", lb, "Protocol", "TCP", "Port", "6443", "DefaultActions.member.1.Type", "forward", "DefaultActions.member.1.TargetGroupArn", group)
	expect("network 4.16+ 6 differs:true", "network 4.2-4.15 1 differs:true",
		"securityGroups 4.16+ 4 differs:false", "securityGroups 4.2-4.15 1 differs:true", "securityGroups unknown 1 differs:true",
		"loadBalancers 4.16+ 1 differs:true", "loadBalancers 4.2-4.15 1 differs:true", "identity 4.2+ 2 differs:false", "identity 4.2-4.15 1 differs:true")
	if changed := cloudtest.Mutations(f.take()); len(changed) > 0 {
		t.Errorf("inspecting made %v", changed)
	}
}

// ownedAs gives the parameters that tag a new resource of EC2's as the cluster's.
func ownedAs(resource, name string) []string {
	return taggedAs(resource, "Name", name, layout.ClusterTagPrefix+infraID, "owned")
}

func taggedAs(resource string, keysAndValues ...string) []string {
	pairs := []string{"TagSpecification.1.ResourceType", resource}
	for i := 0; i < len(keysAndValues); i += 2 {
		tag := fmt.Sprintf("TagSpecification.1.Tag.%d.", i/2+1)
		pairs = append(pairs, tag+"Key", keysAndValues[i], tag+"Value", keysAndValues[i+1])
	}
	return pairs
}
