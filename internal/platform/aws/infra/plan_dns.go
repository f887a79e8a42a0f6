package infra

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"slipway/internal/platform/aws/account"
	"slipway/internal/platform/aws/layout"
	"slipway/internal/platform/cloud"
)

type zoneStep = *cloud.Made[account.Zone]

// addPrivateDNS returns the steps after which the nodes can look up the API.
func (b *builder) addPrivateDNS(n *network, f *firewall, lb balancer) steps {
	// A security group's tags lead to the zone when the directory is lost, so nothing is done to it before there is one.
	signpost := f.groups[layout.APIServerLBGroup].Step
	in, tags := b.Account, b.plainTags(b.names.PrivateZone())
	var zone zoneStep
	if b.privateZone == "" {
		zone = b.addPrivateZone(n, signpost)
	} else {
		in, tags = b.As(b.zoneRole), b.mark()
		zone = given(b, KindZone, b.privateZone, func(ctx context.Context) (account.Zone, bool, error) {
			zone, vpcs, err := describeZone(ctx, in, b.privateZone)
			if err == nil && !slices.Contains(vpcs, b.spec.Network.VPC.ID) {
				err = errors.New("it is not associated with the cluster's VPC; associate it")
			}
			return zone, err == nil, err
		})
	}
	tagged := b.addZoneTags(in, zone, tags, signpost)
	return steps{
		b.addRecord(KindPrivateRecord, "api-int."+b.domain, in, zone, lb, tagged),
		b.addRecord(KindPrivateRecord, "api."+b.domain, in, zone, lb, tagged),
	}
}

func (b *builder) addPublicDNS(lb balancer) {
	b.addRecord(KindPublicRecord, "api."+b.domain, b.Account, given(b, KindZone, b.baseDomain, b.findPublicZone), lb)
}

func (b *builder) findPublicZone(ctx context.Context) (account.Zone, bool, error) {
	if b.publicZone != "" {
		zone, _, err := describeZone(ctx, b.Account, b.publicZone)
		return zone, err == nil, err
	}
	return b.findZone(ctx, b.baseDomain, func(zone account.Zone) bool { return !zone.Private })
}

func (b *builder) findZone(ctx context.Context, domain string, fits func(account.Zone) bool) (account.Zone, bool, error) {
	zones, err := b.ZonesNamed(ctx, domain)
	if i := slices.IndexFunc(zones, fits); i >= 0 {
		return zones[i], true, nil
	}
	return account.Zone{}, false, err
}

func (b *builder) addPrivateZone(n *network, after *cloud.Step) zoneStep {
	var once token
	return ensure(b, cloud.Resource[account.Zone]{
		Kind: KindZone, Name: b.domain, In: stepsOf(n.vpc), After: append(steps{after}, n.resolving...),
		Find: func(ctx context.Context) (account.Zone, bool, error) {
			return b.findZone(ctx, b.domain, func(zone account.Zone) bool { return strings.HasPrefix(zone.Reference, b.names.ZoneReference()) })
		},
		Create: func(ctx context.Context) (account.Zone, error) {
			made, err := b.Route53.CreateHostedZone(ctx, &route53.CreateHostedZoneInput{
				Name: &b.domain, CallerReference: new(b.names.ZoneReference() + *once.of(n.vpc.Value)),
				VPC:              &types.VPC{VPCId: &n.vpc.Value, VPCRegion: types.VPCRegion(b.Region)},
				HostedZoneConfig: &types.HostedZoneConfig{PrivateZone: true, Comment: new("The private zone of the cluster " + string(b.names))},
			})
			if err != nil {
				return account.Zone{}, once.check(err)
			}
			return account.ZoneOf(*made.HostedZone), nil
		},
	})
}

func (b *builder) addZoneTags(in *account.Account, zone zoneStep, tags layout.Tags, after *cloud.Step) *cloud.Step {
	const tagsPerCall = 10
	return setting(b, KindZoneTags, zone.Name, stepsOf(zone), steps{after},
		func(ctx context.Context) (bool, error) {
			live, err := zoneTags(ctx, in, zone.Value.ID)
			return includes(live, tags), err
		},
		func(ctx context.Context) error {
			for some := range slices.Chunk(tagList[types.Tag](tags), tagsPerCall) {
				input := &route53.ChangeTagsForResourceInput{ResourceType: types.TagResourceTypeHostedzone, ResourceId: &zone.Value.ID, AddTags: some}
				if _, err := in.Route53.ChangeTagsForResource(ctx, input); err != nil {
					return err
				}
			}
			return nil
		})
}

// addRecord returns the step after which all of Route 53's servers have it. It never overwrites another's record.
func (b *builder) addRecord(kind cloud.Kind, name string, in *account.Account, zone zoneStep, lb balancer, after ...*cloud.Step) *cloud.Step {
	action := types.ChangeActionCreate
	// Its value is the ID of the change, if this run made one.
	change := ensure(b, cloud.Resource[string]{
		Kind: kind, Name: name, In: stepsOf(zone), After: append(after, lb.Step),
		Find: func(ctx context.Context) (string, bool, error) {
			live, err := recordsWithin(ctx, in, zone.Value, name)
			for _, r := range where(live, func(r record) bool { return r.name() == name && oneOf(r.Type, "a", "cname") }) {
				switch {
				case r.target() == hostName(lb.Value.DNSName):
					return "", true, nil
				case !b.leadsToAPI(r):
					return "", false, fmt.Errorf("it exists, and leads to %s; destroy the cluster that has it, or choose another name", r.target())
				}
				action = types.ChangeActionUpsert // The load balancer had to be made again.
			}
			return "", false, err
		},
		Create: func(ctx context.Context) (string, error) {
			return changeRecords(ctx, in, zone.Value.ID, action, b.recordTo(name, lb))
		},
	})
	return b.awaitChange(in, change)
}

// awaitChange asks seldom. Route 53 allows a whole account five requests a second, which other clusters' operators need too.
func (b *builder) awaitChange(in *account.Account, change handle) *cloud.Step {
	const pause = 2 * time.Second
	var asked time.Time
	return b.await(change.Step, func(ctx context.Context) (bool, error) {
		if change.Value == "" || time.Since(asked) < pause {
			return change.Value == "", nil
		}
		asked = time.Now()
		live, err := in.Route53.GetChange(ctx, &route53.GetChangeInput{Id: &change.Value})
		return err == nil && live.ChangeInfo.Status == types.ChangeStatusInsync, err
	})
}

func (b *builder) recordTo(name string, lb balancer) record {
	set := types.ResourceRecordSet{Name: new(name + ".")}
	if b.Partition.Aliases {
		set.Type, set.AliasTarget = types.RRTypeA, &types.AliasTarget{DNSName: lb.Value.DNSName, HostedZoneId: lb.Value.CanonicalHostedZoneId}
	} else {
		set.Type, set.TTL, set.ResourceRecords = types.RRTypeCname, new(int64(10)), []types.ResourceRecord{{Value: lb.Value.DNSName}}
	}
	return record{set}
}
