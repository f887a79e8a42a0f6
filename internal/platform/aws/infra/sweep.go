package infra

import (
	"context"
	"sync"

	"slipway/internal/platform"
	"slipway/internal/platform/aws/account"
	"slipway/internal/platform/cloud"
)

// Destroy implements platform.Provisioner.
func (Provisioner) Destroy(ctx context.Context, removal platform.Removal) (platform.Changes, error) {
	s, err := open(ctx, removal.Cluster)
	if err != nil {
		return nil, err
	}
	w := &sweeper{site: s, domain: s.metadata.ClusterDomain, zoneRole: s.metadata.HostedZoneRole, hosts: map[string]bool{}}
	return cloud.Sweep{Survey: steady(w.survey), After: removalOrder()}.Run(ctx, removal)
}

// removalOrder lists for each kind those that must be gone first. Instances precede all that operators would make again.
// Beyond what AWS demands, whatever shows that another resource is the cluster's outlives that resource.
func removalOrder() map[cloud.Kind][]cloud.Kind {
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
		KindRouteTable:      {KindEndpoint},
		KindSubnet:          {kindInterface, KindRouteTable},
		kindNetworkACL:      {KindSubnet},
		KindInternetGateway: {kindInterface, KindAddress},
		KindVPC: {
			KindSubnet, KindSecurityGroup, KindInternetGateway, kindCarrierGateway, kindEgressGateway,
			kindPeering, kindNetworkACL, KindTargetGroup,
		},
		kindDHCPOptions: {KindVPC},
		kindShared:      {KindLoadBalancer, kindClassicBalancer},
		// The groups are how a cluster is listed, and so destroyed, when its directory is lost.
		KindSecurityGroup: {KindRules, kindInterface, KindZone, KindTargetGroup, KindRole, kindUser, kindVolume, kindSnapshot, kindShared},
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
		left, err := cloud.Insist(ctx, madeLimit, account.NotFound, func() ([]cloud.Leftover, error) { return survey(ctx) })
		return left, account.Explain(err)
	}
}

func surveyAll(ctx context.Context, surveyors ...surveyor) ([]cloud.Leftover, error) {
	return gather(ctx, surveyors, func(ctx context.Context, find surveyor) ([]cloud.Leftover, error) { return find(ctx) })
}

// sweeper is what one destroy remembers from round to round.
type sweeper struct {
	*site
	cloud.Warnings
	domain, zoneRole string
	// hosts are the names of all the load balancers that the cluster was seen to have.
	hosts map[string]bool
	// untagged has as keys the shared resources that were released.
	untagged sync.Map
	// These say that a search through the whole account need not be repeated.
	zonesSearched, iamClear bool
	// homeSearch is what the region that indexes IAM's tags said.
	homeSearch *tagSearch
}
