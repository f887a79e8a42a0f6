package render

import (
	"context"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	"golang.org/x/sync/errgroup"

	"slipway/internal/installconfig"
	"slipway/internal/platform/aws/account"
)

// survey is what AWS replied, in any order. It holds only what the open questions need, and lacks whatever does not exist.
type survey struct {
	// zones are the region's availability zones.
	zones     []string
	offerings []types.InstanceTypeOffering
	sizes     []types.InstanceTypeInfo

	// subnets are the user's, and neighbours all those of their VPC.
	subnets, neighbours []types.Subnet
	routeTables         []types.RouteTable

	baseZones  []account.Zone
	hostedZone *route53.GetHostedZoneOutput
	groups     []types.SecurityGroup
	// profileRoles counts the roles in each instance profile.
	profileRoles map[string]int
}

// takeSurvey makes the calls that the open questions need, side by side.
func takeSurvey(ctx context.Context, a *account.Account, config *installconfig.Config, known *facts) (*survey, error) {
	var wanted, named []string
	for _, pool := range pools(config) {
		if known.pool(pool.Role).Open {
			wanted = append(wanted, typesFor(config, pool)...)
			if pool.Type != "" {
				named = append(named, pool.Type)
			}
		}
	}
	s, settings := &survey{}, config.Platform.AWS
	group, ctx := errgroup.WithContext(ctx)
	when := func(needed bool, call func() error) {
		if needed {
			group.Go(call)
		}
	}
	when(len(wanted) > 0 && !settings.VPC.Exists(), func() error { return s.askZones(ctx, a) })
	when(len(wanted) > 0, func() error { return s.askOfferings(ctx, a, wanted) })
	when(len(named) > 0, func() error { return s.askSizes(ctx, a, named) })
	when(known.VPC.Open, func() error { return s.askVPC(ctx, a, settings.VPC) })
	when(known.PublicZone.Open, func() (err error) {
		s.baseZones, err = a.ZonesNamed(ctx, strings.TrimSuffix(config.BaseDomain, "."))
		return err
	})
	if known.Belongings.Open {
		when(settings.HostedZone != "", func() error { return s.askHostedZone(ctx, a.As(settings.HostedZoneRole), settings.HostedZone) })
		when(len(securityGroups(config)) > 0, func() error { return s.askGroups(ctx, a, securityGroups(config)) })
		when(len(profiles(config)) > 0, func() error { return s.askProfiles(ctx, a, profiles(config)) })
	}
	return s, group.Wait()
}

// where makes a filter. Unlike a list of IDs, it does not fail the whole call for one that is unknown.
func where(name string, values ...string) []types.Filter {
	return []types.Filter{{Name: &name, Values: sorted(values)}}
}

// sorted returns each value once, in order.
func sorted(values []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(values)))
}

func (s *survey) askZones(ctx context.Context, a *account.Account) error {
	reply, err := a.EC2.DescribeAvailabilityZones(ctx, &ec2.DescribeAvailabilityZonesInput{})
	if err != nil {
		return err
	}
	for _, zone := range reply.AvailabilityZones {
		if aws.ToString(zone.ZoneType) == "availability-zone" && zone.State == types.AvailabilityZoneStateAvailable {
			s.zones = append(s.zones, aws.ToString(zone.ZoneName))
		}
	}
	return nil
}

func (s *survey) askOfferings(ctx context.Context, a *account.Account, names []string) (err error) {
	s.offerings, err = account.All(ctx, a.EC2.DescribeInstanceTypeOfferings,
		ec2.DescribeInstanceTypeOfferingsInput{LocationType: types.LocationTypeAvailabilityZone, Filters: where("instance-type", names...)},
		func(page *ec2.DescribeInstanceTypeOfferingsOutput) []types.InstanceTypeOffering {
			return page.InstanceTypeOfferings
		})
	return err
}

func (s *survey) askSizes(ctx context.Context, a *account.Account, names []string) (err error) {
	s.sizes, err = account.All(ctx, a.EC2.DescribeInstanceTypes, ec2.DescribeInstanceTypesInput{Filters: where("instance-type", names...)},
		func(page *ec2.DescribeInstanceTypesOutput) []types.InstanceTypeInfo { return page.InstanceTypes })
	return err
}

func (s *survey) askVPC(ctx context.Context, a *account.Account, vpc installconfig.AWSVPC) (err error) {
	subnets := func(filters []types.Filter) ([]types.Subnet, error) {
		return account.All(ctx, a.EC2.DescribeSubnets, ec2.DescribeSubnetsInput{Filters: filters},
			func(page *ec2.DescribeSubnetsOutput) []types.Subnet { return page.Subnets })
	}
	var ids, vpcs []string
	for _, subnet := range vpc.Subnets {
		ids = append(ids, subnet.ID)
	}
	if s.subnets, err = subnets(where("subnet-id", ids...)); err != nil || len(s.subnets) == 0 {
		return err
	}
	for _, subnet := range s.subnets {
		vpcs = append(vpcs, aws.ToString(subnet.VpcId))
	}
	var group errgroup.Group
	group.Go(func() (err error) {
		s.routeTables, err = account.All(ctx, a.EC2.DescribeRouteTables, ec2.DescribeRouteTablesInput{Filters: where("vpc-id", vpcs...)},
			func(page *ec2.DescribeRouteTablesOutput) []types.RouteTable { return page.RouteTables })
		return err
	})
	if !vpc.HasRoles() {
		group.Go(func() (err error) {
			s.neighbours, err = subnets(where("vpc-id", vpcs...))
			return err
		})
	}
	return group.Wait()
}

func (s *survey) askHostedZone(ctx context.Context, a *account.Account, id string) (err error) {
	if s.hostedZone, err = a.Route53.GetHostedZone(ctx, &route53.GetHostedZoneInput{Id: &id}); account.NotFound(err) {
		return nil
	}
	return err
}

func (s *survey) askGroups(ctx context.Context, a *account.Account, ids []string) (err error) {
	s.groups, err = account.All(ctx, a.EC2.DescribeSecurityGroups, ec2.DescribeSecurityGroupsInput{Filters: where("group-id", ids...)},
		func(page *ec2.DescribeSecurityGroupsOutput) []types.SecurityGroup { return page.SecurityGroups })
	return err
}

func (s *survey) askProfiles(ctx context.Context, a *account.Account, names []string) error {
	s.profileRoles = map[string]int{}
	for _, name := range names {
		reply, err := a.IAM.GetInstanceProfile(ctx, &iam.GetInstanceProfileInput{InstanceProfileName: &name})
		if err == nil {
			s.profileRoles[name] = len(reply.InstanceProfile.Roles)
		} else if !account.NotFound(err) {
			return err
		}
	}
	return nil
}
