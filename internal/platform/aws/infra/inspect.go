package infra

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"slipway/internal/installconfig"
	"slipway/internal/platform"
	"slipway/internal/platform/aws/account"
	"slipway/internal/platform/aws/layout"
	"slipway/internal/platform/cloud"
)

// sighting is a live resource, and the generation of openshift-install whose shape it has.
type sighting struct {
	component, name string
	tags            layout.Tags
	shape           string
}

// generation goes by the shape, and by the tag only where Slipway's shape is Cluster API's.
func (s sighting) generation() string {
	version := cloud.ParseArchitecture(s.tags[cloud.ArchitectureTag])[s.component]
	if version > layout.Architecture()[s.component] || version > 0 && s.shape != terraform && s.shape != platform.UnknownLayout {
		return slipway(version)
	}
	return s.shape
}

// Inspect implements platform.Inspector.
func (Provisioner) Inspect(ctx context.Context, cluster platform.Cluster) (platform.Inspection, error) {
	s, err := open(ctx, cluster)
	if err != nil {
		return platform.Inspection{}, err
	}
	lookouts := []func(context.Context) ([]sighting, error){s.sightNetwork, s.sightGroups, s.sightBalancers, s.sightImages, s.sightProfiles}
	seen, err := gather(ctx, lookouts, func(ctx context.Context, look func(context.Context) ([]sighting, error)) ([]sighting, error) {
		return look(ctx)
	})
	if err != nil {
		return platform.Inspection{}, account.Explain(err)
	}
	// IAM is the same from every region.
	if !slices.ContainsFunc(seen, func(one sighting) bool { return one.component != cloud.Identity }) {
		return platform.Inspection{}, fmt.Errorf("there is no cluster %s in %s", s.names, s.Region)
	}
	report := platform.Inspection{InfraID: cluster.InfraID, Platform: string(installconfig.PlatformAWS), Region: s.Region}
	if i := slices.IndexFunc(seen, func(one sighting) bool { return one.tags[cloud.ArchitectureTag] != "" }); i >= 0 {
		report.Recorded = cloud.ParseArchitecture(seen[i].tags[cloud.ArchitectureTag])
	}
	for _, component := range []string{cloud.Network, cloud.SecurityGroups, cloud.LoadBalancers, cloud.Image, cloud.Identity} {
		report.Components = append(report.Components, componentOf(component, where(seen, func(one sighting) bool { return one.component == component })))
	}
	return report, nil
}

func componentOf(name string, seen []sighting) platform.Component {
	resources := map[string][]string{}
	for _, one := range seen {
		resources[one.generation()] = append(resources[one.generation()], one.name)
	}
	return platform.Component{Name: name, Layouts: mapped(slices.Sorted(maps.Keys(resources)), func(generation string) platform.Layout {
		return platform.Layout{Generation: generation, Resources: distinct(resources[generation]), Difference: differenceOf(name, generation)}
	})}
}

// suffix is what follows the infra ID in a name.
func (o owner) suffix(name string) string { return strings.TrimPrefix(name, string(o.names)+"-") }

// sightNetwork finds nothing in a VPC of the user's.
func (s *site) sightNetwork(ctx context.Context) ([]sighting, error) {
	subnets, err := owned(ctx, s.owner, s.subnets)
	return mapped(subnets, func(subnet item[types.Subnet]) sighting {
		seen, zone := sighting{cloud.Network, subnet.name(), subnet.tags, platform.UnknownLayout}, aws.ToString(subnet.is.AvailabilityZone)
		switch subnet.name() {
		case s.names.Subnet(true, zone), s.names.Subnet(false, zone):
			seen.shape = clusterAPI
		case string(s.names) + "-public-" + zone, string(s.names) + "-private-" + zone:
			seen.shape = terraform
		}
		return seen
	}), err
}

func (s *site) sightGroups(ctx context.Context) ([]sighting, error) {
	groups, err := owned(ctx, s.owner, s.securityGroups)
	// The cloud controller makes these for Services.
	groups = where(groups, func(group item[types.SecurityGroup]) bool {
		return !strings.HasPrefix(aws.ToString(group.is.GroupName), "k8s-")
	})
	return mapped(groups, func(group item[types.SecurityGroup]) sighting {
		seen := sighting{cloud.SecurityGroups, group.name(), group.tags, platform.UnknownLayout}
		switch role := s.suffix(group.name()); {
		case slices.Contains(layout.Groups(), layout.Group(role)):
			seen.shape = clusterAPI
		case oneOf(role, "master-sg", "worker-sg", "bootstrap-sg"):
			seen.shape = terraform
		}
		return seen
	}), err
}

func (s *site) sightBalancers(ctx context.Context) ([]sighting, error) {
	return gather(ctx, []string{s.names.InternalLB(), s.names.ExternalLB()}, func(ctx context.Context, name string) ([]sighting, error) {
		lb, groups, err := s.targetGroupsOf(ctx, name)
		if lb.LoadBalancerArn == nil || err != nil {
			return nil, err
		}
		shape := platform.UnknownLayout
		targets := strings.Join(distinct(mapped(groups, func(group elbtypes.TargetGroup) string { return string(group.TargetType) })), " ")
		switch guarded := len(lb.SecurityGroups) > 0; {
		case guarded && targets == string(elbtypes.TargetTypeEnumInstance):
			shape = clusterAPI
		case !guarded && targets == string(elbtypes.TargetTypeEnumIp):
			shape = terraform
		}
		tagged, err := s.modernTags(ctx, []string{*lb.LoadBalancerArn})
		return mapped(tagged, func(one item[done]) sighting { return sighting{cloud.LoadBalancers, name, one.tags, shape} }), err
	})
}

// sightImages finds nothing in a region that has a boot image of its own.
func (s *site) sightImages(ctx context.Context) ([]sighting, error) {
	images, err := s.findImages(ctx)
	return mapped(images, func(image item[types.Image]) sighting {
		seen := sighting{cloud.Image, aws.ToString(image.is.Name), image.tags, platform.UnknownLayout}
		if seen.name == s.names.Image() {
			seen.shape = anyRelease
		}
		return seen
	}), err
}

func (s *site) sightProfiles(ctx context.Context) ([]sighting, error) {
	return gather(ctx, []string{installconfig.MasterPool, installconfig.WorkerPool, cloud.Bootstrap}, func(ctx context.Context, pool string) ([]sighting, error) {
		profile, err := s.profile(ctx, s.names.Profile(pool))
		if err != nil {
			return nil, unlessGone(err)
		}
		seen := sighting{cloud.Identity, s.names.Profile(pool), tagsOf(profile.Tags), anyRelease}
		if pool == cloud.Bootstrap {
			seen.shape = terraform
		}
		return []sighting{seen}, nil
	})
}
