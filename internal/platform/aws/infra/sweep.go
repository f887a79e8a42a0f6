package infra

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"slipway/internal/platform"
	"slipway/internal/platform/aws/account"
	"slipway/internal/platform/aws/layout"
	"slipway/internal/platform/cloud"
)

// Destroy implements platform.Provisioner.
func (Provisioner) Destroy(ctx context.Context, removal platform.Removal) (platform.Changes, error) {
	s, err := open(ctx, removal.Cluster)
	if err != nil {
		return nil, err
	}
	w := &sweeper{site: s, domain: s.metadata.ClusterDomain, zoneRole: s.metadata.HostedZoneRole, hosts: map[string]bool{}}
	return cloud.Sweep{Survey: steady(w.survey), After: RemovalOrder()}.Run(ctx, removal)
}

// RemovalOrder lists for each kind those that must be gone first. Instances precede all that operators would make again.
// Beyond what AWS demands, whatever shows that another resource is the cluster's outlives that resource.
func RemovalOrder() map[cloud.Kind][]cloud.Kind {
	order := map[cloud.Kind][]cloud.Kind{
		// Records are known by the load balancers that they lead to, and public ones also by their private twins.
		KindPrivateRecord:   {KindPublicRecord},
		KindZone:            {KindPrivateRecord},
		KindLoadBalancer:    {KindPrivateRecord, kindEndpointService},
		kindClassicBalancer: {KindPrivateRecord},
		KindTargetGroup:     {KindLoadBalancer},

		KindRole:       {KindProfile},
		kindSnapshot:   {KindImage, KindInstance},
		kindFileSystem: {kindAccessPoint},

		kindEndpointService: {KindEndpoint},
		kindInterface:       {KindLoadBalancer, kindClassicBalancer, KindNATGateway, KindEndpoint, kindFileSystem},
		KindAddress:         {KindNATGateway, KindLoadBalancer},
		KindSecurityGroup:   {KindRules, kindInterface, KindZone},
		KindRouteTable:      {KindEndpoint},
		KindSubnet:          {kindInterface, KindRouteTable},
		kindNetworkACL:      {KindSubnet},
		KindInternetGateway: {kindInterface, KindAddress},
		KindVPC: {
			KindSubnet, KindSecurityGroup, KindInternetGateway, kindCarrierGateway, kindEgressGateway,
			kindPeering, kindNetworkACL, KindTargetGroup,
		},
		kindDHCPOptions: {KindVPC},
		kindShared:      {KindSecurityGroup, KindTargetGroup, KindRole},
	}
	for _, kind := range []cloud.Kind{
		KindPublicRecord, KindProfile, kindUser, KindBucket, kindVolume, kindPlacementGroup, kindAccessPoint,
		KindEndpoint, KindRules, kindPeering, kindCarrierGateway, kindEgressGateway,
	} {
		order[kind] = []cloud.Kind{KindInstance}
	}
	return order
}

// surveyor finds the leftovers of some kinds.
type surveyor = func(context.Context) ([]cloud.Leftover, error)

// steady begins a survey again when something vanished under it, and words its errors.
func steady(survey surveyor) surveyor {
	return func(ctx context.Context) ([]cloud.Leftover, error) {
		left, err := cloud.Insist(ctx, lookLimit, account.NotFound, func() ([]cloud.Leftover, error) { return survey(ctx) })
		return left, account.Explain(err)
	}
}

func surveyAll(ctx context.Context, surveyors ...surveyor) ([]cloud.Leftover, error) {
	return gather(ctx, surveyors, func(ctx context.Context, find surveyor) ([]cloud.Leftover, error) { return find(ctx) })
}

// sweeper is what one destroy remembers from round to round.
type sweeper struct {
	*site
	domain, zoneRole string
	// hosts are the names of all the load balancers that the cluster was seen to have.
	hosts map[string]bool
	// untagged has as keys the shared resources that were released.
	untagged sync.Map
	// These say that a search through the whole account need not be repeated.
	zonesSearched, iamClear bool
	warned                  bool
}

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
	if !w.warned {
		s.warnOfStrangers()
		w.warned = true
	}
	return surveyAll(ctx, slices.Concat(s.computeSurveyors(), s.networkSurveyors(), s.storageSurveyors(),
		[]surveyor{s.balancersAndDNS, s.identities, s.sharedEC2, s.sharedElsewhere})...)
}

func (s *survey) takeBearings(ctx context.Context) error {
	err := together(
		func() (err error) { s.search, err = s.searchTags(ctx, s.Account); return err },
		func() (err error) { s.ownImages, err = s.findImages(ctx); return err },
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

// seldom is for a kind that few clusters have, and that some regions lack and many users may not
// list. That it cannot be listed matters only if the search by tag shows that there is one.
func (s *survey) seldom(arnType string, find surveyor) surveyor {
	return func(ctx context.Context) ([]cloud.Leftover, error) {
		left, err := find(ctx)
		if (account.Denied(err) || account.Is(err, "UnsupportedOperation", "InvalidAction")) && len(s.search.owned(arnType)) == 0 {
			return nil, nil
		}
		return left, err
	}
}

// releaseLimit is how long one round waits for AWS to notice that what used a resource is gone.
const releaseLimit = 3 * time.Second

// errInUse starts the reason why something cannot be removed yet.
var errInUse = errors.New("it is in use")

func inUse(err error) bool {
	return errors.Is(err, errInUse) || account.Is(err, "DependencyViolation") || strings.HasSuffix(account.Code(err), "InUse")
}

func leftover(kind cloud.Kind, name string, remove func(context.Context) error) cloud.Leftover {
	return cloud.Leftover{Kind: kind, Name: name, Remove: func(ctx context.Context) error {
		_, err := cloud.Insist(ctx, releaseLimit, inUse, func() (done, error) { return done{}, unlessGone(remove(ctx)) })
		// The second is what protection against deletion answers.
		if err = account.Explain(err); account.Denied(err) || account.Is(err, "OperationNotPermitted") {
			return cloud.Refused(err)
		}
		return err
	}}
}

// released is a leftover that only loses the cluster's tag.
func released(kind cloud.Kind, name string, untag func(context.Context) error) cloud.Leftover {
	left := leftover(kind, name, untag)
	left.Shared = true
	return left
}

// untilGone waits for a deletion that AWS has accepted.
func untilGone[T any](ctx context.Context, list lister[T], field, id string) error {
	return cloud.Poll(ctx, func(ctx context.Context) (bool, error) {
		_, found, err := byID(ctx, list, field, id)
		return !found, err
	})
}

// warnOfStrangers names what bears the cluster's tags in a service that no part of OpenShift uses.
func (s *survey) warnOfStrangers() {
	for _, resource := range s.search.owned("") {
		if !oneOf(resource.Service, "ec2", "elasticloadbalancing", "elasticfilesystem", "s3", "iam", "route53") {
			slog.Warn(fmt.Sprintf("%s is tagged as the cluster's, but is not of a kind that Slipway deletes.", resource))
		}
	}
}
