package infra

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"slipway/internal/platform/aws/account"
	"slipway/internal/platform/aws/layout"
	"slipway/internal/platform/cloud"
)

// zoneView is a zone that could hold the cluster's records.
type zoneView struct {
	account.Zone
	// role is assumed to reach it.
	role          string
	owned, marked bool
	tags          layout.Tags
	// records are those within the cluster's domain.
	records []record
}

func (z zoneView) label() string { return z.Name + " (" + z.ID + ")" }

// exclusive reports whether the zone is the cluster's alone, and with it all its records.
func (z zoneView) exclusive() bool { return z.owned && len(clustersIn(z.tags, layout.Shared)) == 0 }

// dnsLeftovers is given the names of all the region's load balancers.
func (s *survey) dnsLeftovers(ctx context.Context, liveHosts map[string]bool) (left []cloud.Leftover, err error) {
	if s.domain == "" && !s.zonesSearched {
		if s.domain, err = s.searchForDomain(ctx); err != nil {
			return nil, err
		}
		s.zonesSearched = true
	}
	zones, err := s.zonesAbove(ctx)
	if err := cmp.Or(err, s.checkRegion(zones)); err != nil {
		return nil, err
	}
	var twins []record
	for _, zone := range where(zones, zoneView.exclusive) {
		twins = append(twins, zone.records...)
	}
	for _, zone := range zones {
		left = append(left, s.recordLeftovers(zone, s.ownRecords(zone, twins, liveHosts))...)
		switch {
		case zone.owned:
			left = append(left, unlessLent(zone.tags, leftover(KindZone, zone.label(), func(ctx context.Context) error {
				return errOf(s.As(zone.role).Route53.DeleteHostedZone(ctx, &route53.DeleteHostedZoneInput{Id: &zone.ID}))
			})))
		case zone.marked:
			left = append(left, released(KindZone, zone.label(), func(ctx context.Context) error {
				return errOf(s.As(zone.role).Route53.ChangeTagsForResource(ctx, &route53.ChangeTagsForResourceInput{
					ResourceType: types.TagResourceTypeHostedzone, ResourceId: &zone.ID, RemoveTagKeys: []string{s.names.ClusterTag()},
				}))
			}))
		}
	}
	return left, nil
}

// checkRegion keeps a destroy in the wrong region from taking a running cluster's DNS and IAM, which are the same from all, and calling that done.
func (s *survey) checkRegion(zones []zoneView) error {
	for _, zone := range zones {
		for _, r := range where(zone.records, s.leadsToAPI) {
			if !strings.Contains(r.target(), "."+s.Region+".") {
				return fmt.Errorf("it is not in %s, since %s leads to %s; name that region", s.Region, r.name(), r.target())
			}
		}
	}
	return nil
}

// zonesAbove finds the zones named for the cluster's domain or for one that contains it.
func (s *survey) zonesAbove(ctx context.Context) ([]zoneView, error) {
	var places []zoneView
	for name := s.domain; name != ""; _, name, _ = strings.Cut(name, ".") {
		for _, role := range distinct([]string{"", s.zoneRole}) {
			places = append(places, zoneView{Zone: account.Zone{Name: name}, role: role})
		}
	}
	views, err := gather(ctx, places, func(ctx context.Context, place zoneView) ([]zoneView, error) {
		in := s.As(place.role)
		zones, err := in.ZonesNamed(ctx, place.Name)
		if err != nil {
			return nil, err
		}
		// The role is for the private zone alone.
		zones = where(zones, func(zone account.Zone) bool { return zone.Private || place.role == "" })
		return gather(ctx, zones, func(ctx context.Context, zone account.Zone) ([]zoneView, error) {
			view := zoneView{Zone: zone, role: place.role}
			err := s.look(ctx, in, &view)
			// A user who may not read a zone further up cannot have put records in it either.
			if account.Denied(err) && zone.Name != s.domain {
				s.Warn("Leaving the hosted zone %s alone, since these credentials may not read it.", view.label())
				return nil, nil
			}
			return []zoneView{view}, err
		})
	})
	// A role in the same account sees the same zones, and is the one to use.
	slices.SortFunc(views, func(a, b zoneView) int { return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(b.role, a.role)) })
	return slices.CompactFunc(views, func(a, b zoneView) bool { return a.ID == b.ID }), err
}

func (s *survey) look(ctx context.Context, in *account.Account, zone *zoneView) (err error) {
	if zone.records, err = recordsWithin(ctx, in, zone.Zone, s.domain); err != nil || !zone.Private {
		return err
	}
	tags, err := zoneTags(ctx, in, zone.ID)
	zone.tags, zone.owned, zone.marked = tags, s.ownsZone(zone.Zone, tags), s.shares(tags)
	if err != nil || zone.Name != s.domain || !unclaimed(tags) || len(s.ownVPCs) == 0 || zone.owned {
		return err
	}
	// openshift-install tags its zone only once it is made. Until then, all that shows whose it is are its name and its VPC.
	_, vpcs, err := describeZone(ctx, in, zone.ID)
	zone.owned = len(vpcs) == 1 && s.ownsVPC(vpcs[0])
	return err
}

func (o owner) ownsZone(zone account.Zone, tags layout.Tags) bool {
	return o.owns(tags) || strings.HasPrefix(zone.Reference, o.names.ZoneReference())
}

// ownRecords goes by where a record leads, never by its name alone: a newer cluster may have taken that over.
func (s *survey) ownRecords(zone zoneView, twins []record, liveHosts map[string]bool) []record {
	held := slices.ContainsFunc(zone.records, func(r record) bool { return r.name() == "api."+s.domain && s.leadsToAPI(r) })
	return where(zone.records, func(r record) bool {
		twin := !zone.Private && slices.ContainsFunc(twins, func(t record) bool { return t.name() == r.name() && t.Type == r.Type && t.target() == r.target() })
		// The router's load balancer may have been deleted before its record.
		dangling := held && r.name() == "*.apps."+s.domain && !liveHosts[r.target()] && strings.Contains(r.target(), ".elb.") && strings.Contains(r.target(), "."+s.Region+".")
		return zone.exclusive() || s.hosts[r.target()] || s.leadsToAPI(r) || twin || dangling
	})
}

// recordLeftovers deletes a zone's records together, since one may be what shows another to be the cluster's.
func (s *survey) recordLeftovers(zone zoneView, records []record) (left []cloud.Leftover) {
	const recordsPerCall = 100
	kind := KindPublicRecord
	if zone.Private {
		kind = KindPrivateRecord
	}
	for batch := range slices.Chunk(records, recordsPerCall) {
		var once sync.Once
		var outcome error
		for _, r := range batch {
			left = append(left, leftover(kind, fmt.Sprintf("%s (%s in %s)", r.name(), r.Type, zone.ID), func(ctx context.Context) error {
				once.Do(func() { _, outcome = changeRecords(ctx, s.As(zone.role), zone.ID, types.ChangeActionDelete, batch...) })
				return outcome
			}))
		}
	}
	return left
}

// searchForDomain goes through all the account's zones. It is for a cluster whose directory is lost and that has no layout.DomainTag.
func (s *survey) searchForDomain(ctx context.Context) (string, error) {
	all, err := account.All(ctx, s.Route53.ListHostedZones, route53.ListHostedZonesInput{},
		func(page *route53.ListHostedZonesOutput) []account.Zone {
			return mapped(page.HostedZones, account.ZoneOf)
		})
	if err != nil {
		return "", err
	}
	tags, err := s.tagsOfZones(ctx, where(all, func(zone account.Zone) bool { return zone.Private }))
	if i := slices.IndexFunc(all, func(zone account.Zone) bool { return s.ownsZone(zone, tags[zone.ID]) }); i >= 0 {
		return all[i].Name, nil
	}
	if err != nil {
		return "", err
	}
	shared := where(all, func(zone account.Zone) bool { return s.shares(tags[zone.ID]) })
	public := where(all, func(zone account.Zone) bool { return !zone.Private && len(s.hosts) > 0 })
	for _, zone := range slices.Concat(shared, public) {
		records, err := recordsWithin(ctx, s.Account, zone, zone.Name)
		if err != nil {
			return "", err
		}
		for _, r := range where(records, s.leadsToAPI) {
			if domain, found := strings.CutPrefix(r.name(), "api."); found {
				return domain, nil
			}
		}
	}
	// A shared zone without the cluster's records still has its tag.
	if len(shared) > 0 {
		return shared[0].Name, nil
	}
	return "", nil
}

func (s *site) tagsOfZones(ctx context.Context, zones []account.Zone) (map[string]layout.Tags, error) {
	const zonesPerCall = 10
	tags := map[string]layout.Tags{}
	for ids := range slices.Chunk(mapped(zones, func(zone account.Zone) string { return zone.ID }), zonesPerCall) {
		reply, err := s.Route53.ListTagsForResources(ctx, &route53.ListTagsForResourcesInput{ResourceType: types.TagResourceTypeHostedzone, ResourceIds: ids})
		if err != nil {
			return nil, err
		}
		for _, set := range reply.ResourceTagSets {
			tags[*set.ResourceId] = tagsOf(set.Tags)
		}
	}
	return tags, nil
}
