package infra

import (
	"context"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	classic "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	classictypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"slipway/internal/platform/aws/account"
	"slipway/internal/platform/aws/layout"
	"slipway/internal/platform/cloud"
)

// Elastic Load Balancing cannot filter by tag or by VPC. These are its limits on a listing, and on a call for tags.
const balancersPerPage, balancersPerTagCall = 400, 20

// balancing is a load balancer of either sort, or a target group. Its item's ID is its name.
type balancing struct {
	// key is what calls take: an ARN, or a classic one's name.
	key string
	// resource is the last field of its ARN.
	resource string
	// host is a load balancer's DNS name.
	host string
}

func balancingOf(name, key, vpc, host *string) item[balancing] {
	b := balancing{key: *key, resource: "loadbalancer/" + *name, host: hostName(host)}
	if parsed, err := arn.Parse(*key); err == nil {
		b.resource = parsed.Resource
	}
	return item[balancing]{id: *name, vpc: aws.ToString(vpc), is: b}
}

// balancersAndDNS are found together, since a record is known by the load balancer that it leads to.
func (s *survey) balancersAndDNS(ctx context.Context) ([]cloud.Leftover, error) {
	var modern, classics, groups []item[balancing]
	err := together(
		func() (err error) { modern, err = s.modernBalancers(ctx); return err },
		func() (err error) { classics, err = s.classicBalancers(ctx); return err },
		func() (err error) { groups, err = s.allTargetGroups(ctx); return err })
	if err != nil {
		return nil, err
	}
	live := map[string]bool{}
	for _, balancer := range slices.Concat(modern, classics) {
		live[balancer.is.host] = true
		if s.claims(balancer.tags, balancer.vpc) {
			s.hosts[balancer.is.host] = true
		}
	}
	dns, err := s.dnsLeftovers(ctx, live)
	return slices.Concat(dns,
		s.claimedBalancing(KindLoadBalancer, modern, func(ctx context.Context, key *string) error {
			return errOf(s.ELB.DeleteLoadBalancer(ctx, &elb.DeleteLoadBalancerInput{LoadBalancerArn: key}))
		}),
		s.claimedBalancing(kindClassicBalancer, classics, func(ctx context.Context, key *string) error {
			return errOf(s.Classic.DeleteLoadBalancer(ctx, &classic.DeleteLoadBalancerInput{LoadBalancerName: key}))
		}),
		s.claimedBalancing(KindTargetGroup, groups, func(ctx context.Context, key *string) error {
			return errOf(s.ELB.DeleteTargetGroup(ctx, &elb.DeleteTargetGroupInput{TargetGroupArn: key}))
		})), err
}

func (s *survey) claimedBalancing(kind cloud.Kind, all []item[balancing], remove func(context.Context, *string) error) (left []cloud.Leftover) {
	for _, one := range all {
		if s.claims(one.tags, one.vpc) {
			left = append(left, leftover(kind, one.id, func(ctx context.Context) error { return remove(ctx, &one.is.key) }))
		}
	}
	return left
}

// withTags reads the tags of only those that may be the cluster's: by their VPC, their name, or the search by tag.
func (s *survey) withTags(ctx context.Context, all []item[balancing], read func(context.Context, []string) ([]item[done], error)) ([]item[balancing], error) {
	suggested := mapped(s.search.owned("elasticloadbalancing:"), func(name arn.ARN) string { return name.Resource })
	likely := where(all, func(one item[balancing]) bool {
		return slices.Contains(s.homes, one.vpc) || strings.HasPrefix(one.id, string(s.names)) || slices.Contains(suggested, one.is.resource)
	})
	answers, err := gather(ctx, batches(mapped(likely, func(one item[balancing]) string { return one.is.key }), balancersPerTagCall), read)
	tags := map[string]layout.Tags{}
	for _, one := range answers {
		tags[one.id] = one.tags
	}
	for i := range all {
		all[i].tags = tags[all[i].is.key]
	}
	return all, err
}

func (s *site) modernTags(ctx context.Context, arns []string) ([]item[done], error) {
	reply, err := s.ELB.DescribeTags(ctx, &elb.DescribeTagsInput{ResourceArns: arns})
	if err != nil {
		return nil, err
	}
	return mapped(reply.TagDescriptions, func(d types.TagDescription) item[done] { return item[done]{id: *d.ResourceArn, tags: tagsOf(d.Tags)} }), nil
}

func (s *site) classicTags(ctx context.Context, names []string) ([]item[done], error) {
	reply, err := s.Classic.DescribeTags(ctx, &classic.DescribeTagsInput{LoadBalancerNames: names})
	if err != nil {
		return nil, err
	}
	return mapped(reply.TagDescriptions, func(d classictypes.TagDescription) item[done] {
		return item[done]{id: *d.LoadBalancerName, tags: tagsOf(d.Tags)}
	}), nil
}

func (s *survey) modernBalancers(ctx context.Context) ([]item[balancing], error) {
	all, err := s.balancers(ctx, elb.DescribeLoadBalancersInput{PageSize: new(int32(balancersPerPage))})
	if err != nil {
		return nil, err
	}
	return s.withTags(ctx, mapped(all, func(lb types.LoadBalancer) item[balancing] {
		return balancingOf(lb.LoadBalancerName, lb.LoadBalancerArn, lb.VpcId, lb.DNSName)
	}), s.modernTags)
}

func (s *survey) classicBalancers(ctx context.Context) ([]item[balancing], error) {
	all, err := account.All(ctx, s.Classic.DescribeLoadBalancers, classic.DescribeLoadBalancersInput{PageSize: new(int32(balancersPerPage))},
		func(page *classic.DescribeLoadBalancersOutput) []classictypes.LoadBalancerDescription {
			return page.LoadBalancerDescriptions
		})
	if err != nil {
		return nil, err
	}
	return s.withTags(ctx, mapped(all, func(lb classictypes.LoadBalancerDescription) item[balancing] {
		return balancingOf(lb.LoadBalancerName, lb.LoadBalancerName, lb.VPCId, lb.DNSName)
	}), s.classicTags)
}

func (s *survey) allTargetGroups(ctx context.Context) ([]item[balancing], error) {
	all, err := s.targetGroups(ctx, elb.DescribeTargetGroupsInput{PageSize: new(int32(balancersPerPage))})
	if err != nil {
		return nil, err
	}
	return s.withTags(ctx, mapped(all, func(group types.TargetGroup) item[balancing] {
		return balancingOf(group.TargetGroupName, group.TargetGroupArn, group.VpcId, nil)
	}), s.modernTags)
}
