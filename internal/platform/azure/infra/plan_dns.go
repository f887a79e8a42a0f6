package infra

import (
	"context"
	"errors"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/dns/armdns"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v8"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/privatedns/armprivatedns"

	"slipway/internal/platform/azure/account"
	"slipway/internal/platform/azure/layout"
	"slipway/internal/platform/cloud"
)

const (
	// global is the location of what belongs to no region.
	global          = "global"
	recordTTL int64 = 300
)

// zone is a public DNS zone.
type zone struct{ group, name string }

// relative gives the name that a host has within the zone.
func (z zone) relative(host string) string { return host[:len(host)-len(z.name)-1] }

// under reports whether a host is within a domain.
func under(host, domain string) bool {
	return domain != "" && strings.HasSuffix(strings.ToLower(host), "."+strings.ToLower(domain))
}

// privateDNS returns the steps after which machines can find the API. A machine that asked sooner would remember that there is none.
func (b *builder) privateDNS(network *cloud.Step) []*cloud.Step {
	client := account.Client(b.azure, armprivatedns.NewPrivateZonesClient)
	private := ensure(b, resource[armprivatedns.PrivateZone]{
		kind: kindPrivateZone, name: b.domain(),
		endpoint: topLevel(b.group.Name, b.domain(), client.Get, client.BeginCreateOrUpdate),
		want:     armprivatedns.PrivateZone{Location: new(global), Tags: b.tags(nil)},
	}).Step
	return []*cloud.Step{b.privateRecord("api", private), b.privateRecord("api-int", private), b.zoneLink(private, network)}
}

func (b *builder) zoneLink(needs ...*cloud.Step) *cloud.Step {
	type link = armprivatedns.VirtualNetworkLink
	client, name := account.Client(b.azure, armprivatedns.NewVirtualNetworkLinksClient), layout.ZoneLink(b.networkName())
	return ensure(b, resource[link]{
		kind: kindZoneLink, name: name, after: needs,
		endpoint: endpoint[link]{
			get: func(ctx context.Context) (link, error) {
				return as[link](client.Get(ctx, b.group.Name, b.domain(), name, nil))
			},
			put: func(ctx context.Context, body link) (operation[link], error) {
				return begun[link](client.BeginCreateOrUpdate(ctx, b.group.Name, b.domain(), name, body, nil))
			},
		},
		want: link{Location: new(global), Tags: b.tags(nil), Properties: &armprivatedns.VirtualNetworkLinkProperties{
			RegistrationEnabled: new(false), VirtualNetwork: &armprivatedns.SubResource{ID: new(b.networkID())},
		}},
	}).Step
}

// privateRecord does not wait for the load balancer, whose address is fixed beforehand.
func (b *builder) privateRecord(name string, private *cloud.Step) *cloud.Step {
	client := account.Client(b.azure, armprivatedns.NewRecordSetsClient)
	return b.bring(effect{
		kind: kindPrivateRecord, name: name + "." + b.domain(), in: []*cloud.Step{private},
		find: func(ctx context.Context) (bool, error) {
			record, err := client.Get(ctx, b.group.Name, b.domain(), armprivatedns.RecordTypeA, name, nil)
			found, err := exists(err)
			return found && privateTargets(&record.RecordSet) == b.internalAddress(), err
		},
		create: func(ctx context.Context) error {
			record := armprivatedns.RecordSet{Properties: &armprivatedns.RecordSetProperties{
				TTL: new(recordTTL), Metadata: b.recordMetadata(), ARecords: []*armprivatedns.ARecord{{IPv4Address: new(b.internalAddress())}},
			}}
			_, err := client.CreateOrUpdate(ctx, b.group.Name, b.domain(), armprivatedns.RecordTypeA, name, record, nil)
			return err
		},
	})
}

func (b *builder) recordMetadata() layout.Tags {
	return layout.Tags{layout.ClusterTag(b.names.InfraID): new(layout.Owned)}
}

// publicRecord never replaces a record: the zone is shared with other clusters, perhaps of the same name.
func (b *builder) publicRecord(address *cloud.Made[armnetwork.PublicIPAddress]) {
	if address == nil || b.publicZone == nil {
		return
	}
	client, host := account.Client(b.azure, armdns.NewRecordSetsClient), "api."+b.domain()
	public, name := *b.publicZone, b.publicZone.relative(host)
	find := func(ctx context.Context) (bool, error) {
		record, err := client.Get(ctx, public.group, public.name, name, armdns.RecordTypeCNAME, nil)
		found, err := exists(err)
		if found && !metadataOf(&record.RecordSet).OwnedBy(b.names.InfraID) {
			err = errors.New(recordTaken(&record.RecordSet, b.names.InfraID))
		}
		return found, err
	}
	create := func(ctx context.Context) error {
		target := account.Value(account.Value(address.Value.Properties).DNSSettings).Fqdn
		record := armdns.RecordSet{Properties: &armdns.RecordSetProperties{
			TTL: new(recordTTL), Metadata: b.recordMetadata(), CnameRecord: &armdns.CnameRecord{Cname: target},
		}}
		_, err := client.CreateOrUpdate(ctx, public.group, public.name, name, armdns.RecordTypeCNAME, record,
			&armdns.RecordSetsClientCreateOrUpdateOptions{IfNoneMatch: new("*")})
		// The record that is in the way may be ours, from a call whose reply was lost.
		if passes(err) {
			if found, findErr := find(ctx); found {
				return findErr
			}
		}
		return err
	}
	cloud.Add(b.plan, effect{kind: kindPublicRecord, name: host, after: []*cloud.Step{address.Step}, find: find, create: create}.resource())
}

func metadataOf(record *armdns.RecordSet) layout.Tags {
	return account.Value(record.Properties).Metadata
}

func recordTaken(record *armdns.RecordSet, infraID string) string {
	if other := metadataOf(record).Neighbour(infraID); other != "" {
		return "it belongs to the cluster " + other + "; destroy that, or give this cluster another name"
	}
	return "it exists already; remove it, or give the cluster another name"
}
