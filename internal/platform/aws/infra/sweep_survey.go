package infra

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"slipway/internal/platform/aws/account"
	"slipway/internal/platform/aws/layout"
	"slipway/internal/platform/cloud"
)

// survey is what one round knows before it looks for each kind.
type survey struct {
	*sweeper
	search  tagSearch
	ownVPCs []item[types.Vpc]
	// homes are the VPCs that the cluster owns or has anything in.
	homes []string
	// guests are other clusters that were installed into its VPC.
	guests    []string
	machines  []item[types.Instance]
	groups    []item[types.SecurityGroup]
	ownImages []item[types.Image]
}

func (w *sweeper) survey(ctx context.Context) ([]cloud.Leftover, error) {
	s := &survey{sweeper: w}
	if err := s.takeBearings(ctx); err != nil {
		return nil, err
	}
	s.warnOfStrangers()
	return surveyAll(ctx, slices.Concat(s.computeSurveyors(), s.networkSurveyors(), s.storageSurveyors(),
		[]surveyor{s.balancersAndDNS, s.identities, s.sharedEC2, s.sharedElsewhere})...)
}

func (s *survey) takeBearings(ctx context.Context) error {
	err := together(
		func() (err error) { s.search, err = s.searchTags(ctx, s.Account); return err },
		func() error {
			images, err := s.findImages(ctx)
			s.ownImages = expendable(s, KindImage, images)
			return err
		},
		func() (err error) {
			if s.ownVPCs, err = owned(ctx, s.owner, s.vpcs); err != nil {
				return err
			}
			return together(
				func() (err error) { s.machines, err = nearby(ctx, s, s.instances, "vpc-id"); return err },
				func() (err error) { s.groups, err = nearby(ctx, s, s.securityGroups, "vpc-id"); return err })
		})
	s.homes = mapped(s.ownVPCs, idOf)
	for _, machine := range s.machines {
		s.notice(machine.tags, machine.vpc)
	}
	for _, group := range s.groups {
		s.notice(group.tags, group.vpc)
	}
	s.homes, s.guests = distinct(s.homes), distinct(s.guests)
	// An instance holds data, so one without the cluster's tags stays even in its VPC, and is named as what is in the way.
	s.machines = where(s.machines, func(machine item[types.Instance]) bool { return s.owns(machine.tags) })
	return err
}

func (s *survey) notice(tags layout.Tags, vpc string) {
	switch {
	case s.owns(tags):
		s.homes = append(s.homes, vpc)
		s.domain, s.zoneRole = cmp.Or(s.domain, tags[layout.DomainTag]), cmp.Or(s.zoneRole, tags[layout.ZoneRoleTag])
	case s.ownsVPC(vpc) && !s.shares(tags):
		s.guests = append(s.guests, clustersIn(tags, layout.Owned)...)
	}
}

func (s *survey) ownsVPC(id string) bool {
	return slices.ContainsFunc(s.ownVPCs, func(vpc item[types.Vpc]) bool { return vpc.id == id })
}

// claims reports whether a resource goes with the cluster: by its tags, or as an untagged part of a VPC that is the cluster's alone.
func (s *survey) claims(tags layout.Tags, vpc string) bool {
	return s.owns(tags) || s.ownsVPC(vpc) && len(s.guests) == 0 && unclaimed(tags)
}

// nearby lists what bears the cluster's tags, or is in its own VPC by one of the given filters.
func nearby[T any](ctx context.Context, s *survey, list lister[T], vpcFilters ...string) ([]item[T], error) {
	queries := s.byTags()
	for _, name := range vpcFilters {
		if len(s.ownVPCs) > 0 {
			queries = append(queries, filter(name, mapped(s.ownVPCs, idOf)...))
		}
	}
	return list.any(ctx, queries...)
}

// remover returns once a resource is gone.
type remover[T any] func(context.Context, item[T]) error

// claimed turns what the cluster claims of some resources into leftovers.
func claimed[T any](s *survey, kind cloud.Kind, items []item[T], remove remover[T]) []cloud.Leftover {
	return mapped(where(items, func(i item[T]) bool { return s.claims(i.tags, i.vpc) }), func(i item[T]) cloud.Leftover {
		return leftover(kind, i.label(), func(ctx context.Context) error { return remove(ctx, i) })
	})
}

// sweepOf is the surveyor for one of EC2's kinds.
func sweepOf[T any](s *survey, kind cloud.Kind, list lister[T], remove remover[T], vpcFilters ...string) surveyor {
	return func(ctx context.Context) ([]cloud.Leftover, error) {
		items, err := nearby(ctx, s, list, vpcFilters...)
		return claimed(s, kind, items, remove), err
	}
}

// seldom is for a kind that few clusters have, and that some regions lack and many users may not list. If it
// cannot be listed, only those that the search by tag shows are left over, and they do not hold up the rest.
func (s *survey) seldom(arnType string, find surveyor) surveyor {
	return func(ctx context.Context) ([]cloud.Leftover, error) {
		left, err := find(ctx)
		if !account.Denied(err) && !account.Is(err, "UnsupportedOperation", "InvalidAction") {
			return left, err
		}
		return mapped(s.search.owned(arnType), func(name arn.ARN) cloud.Leftover {
			return refused(cloud.Leftover{Kind: kindUnlisted, Name: name.String()}, account.Explain(err))
		}), nil
	}
}

// warnOfStrangers names what bears the cluster's tags, but is of a kind that no part of OpenShift makes.
func (s *survey) warnOfStrangers() {
	known := slices.Concat([]string{"elasticloadbalancing", "elasticfilesystem", "s3", "route53"},
		actions("iam", "instance-profile role user"),
		actions("ec2", `instance spot-instances-request placement-group volume snapshot image network-interface elastic-ip
			vpc subnet route-table network-acl dhcp-options security-group security-group-rule vpc-endpoint vpc-endpoint-service
			internet-gateway natgateway carrier-gateway egress-only-internet-gateway vpc-peering-connection`))
	for _, name := range s.search.own {
		if kind, _, _ := strings.Cut(name.Resource, "/"); !slices.Contains(known, name.Service) && !slices.Contains(known, name.Service+":"+kind) {
			s.Warn("%s is tagged as the cluster's, but is not of a kind that Slipway deletes.", name)
		}
	}
}
