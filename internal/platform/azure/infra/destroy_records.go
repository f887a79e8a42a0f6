package infra

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/arm"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/dns/armdns"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/privatedns/armprivatedns"

	"slipway/internal/platform/azure/account"
	"slipway/internal/platform/azure/layout"
	"slipway/internal/platform/cloud"
)

// recordIndex says where a cluster's public records can be, and how to know those that bear no tag.
type recordIndex struct {
	zones []zone
	// unexpected says that the cluster began without a public zone. It may have been given one since, but a record without its tag is the user's.
	unexpected bool
	// domain is the cluster's, if that is known.
	domain string
	// addresses holds the cluster's public addresses and their host names.
	addresses map[string]bool
	// twins gives the targets of each host in the private zone.
	twins map[string]string
}

// publicRecords finds those that bear the cluster's tag. Older installers and operators set none, so it also takes those in the cluster's
// domain that point where the cluster's own do. A name alone proves nothing: a cluster may have been installed again under the same.
func (d *demolition) publicRecords(ctx context.Context, h *home, ours contents) (left []cloud.Leftover, err error) {
	if d.records == nil {
		if d.records, err = d.indexRecords(ctx, h, ours); err != nil {
			return nil, err
		}
	}
	if len(ours) > 0 && len(d.records.zones) > 0 && !d.records.unexpected {
		if err := d.records.learnTargets(ctx, h, ours); err != nil {
			return nil, err
		}
	}
	for _, public := range d.records.zones {
		records, err := public.records(ctx, d.azure)
		if _, err := exists(err); d.records.matters(err) {
			return nil, err
		}
		for _, record := range records {
			switch host, tags := public.host(record), metadataOf(record); {
			case tags.Neighbour(d.names.InfraID) != "": // Wherever it points.
			case tags.OwnedBy(d.names.InfraID) || d.records.pointsAtCluster(host, record):
				left = append(left, d.record(public, record))
			case !d.records.unexpected && slices.Contains(publicHosts(d.records.domain), host):
				d.Warn("The public DNS record %s is left, since it neither bears the cluster's tag nor points at the cluster.", host)
			}
		}
	}
	return left, nil
}

// record deletes one unless it has changed since it was judged.
func (d *demolition) record(public zone, record *armdns.RecordSet) cloud.Leftover {
	return leftover(kindPublicRecord, public.host(record), func(ctx context.Context) error {
		_, err := account.Client(d.azure, armdns.NewRecordSetsClient).Delete(ctx, public.group, public.name, account.Value(record.Name),
			armdns.RecordType(nameOf(account.Value(record.Type))), &armdns.RecordSetsClientDeleteOptions{IfMatch: record.Etag})
		return err
	})
}

// indexRecords takes the zone from the group's tags or the metadata. Failing those, it searches the subscription.
func (d *demolition) indexRecords(ctx context.Context, h *home, ours contents) (*recordIndex, error) {
	var tags layout.Tags
	if h != nil && h.tenure != unclaimed {
		tags = h.tags
	}
	index := &recordIndex{domain: tags.Get(layout.DomainTag), addresses: map[string]bool{}, twins: map[string]string{}}
	known := zone{group: tags.Get(layout.BaseDomainGroupTag), name: tags.Get(layout.PublicZoneTag)}
	index.unexpected = tags.Get(layout.OriginTag) != "" && known == zone{}
	known = zone{group: cmp.Or(known.group, d.metadata.BaseDomainResourceGroupName), name: cmp.Or(known.name, d.metadata.BaseDomainName)}
	index.domain = cmp.Or(index.domain, domainOf(ours))
	if known.group != "" && known.name != "" {
		index.zones = []zone{known}
		return index, nil
	}
	zones, err := account.All(ctx, account.Client(d.azure, armdns.NewZonesClient).NewListPager(nil),
		func(page armdns.ZonesClientListResponse) []*armdns.Zone { return page.Value })
	for _, found := range zones {
		id, err := arm.ParseResourceID(account.Value(found.ID))
		private := account.Value(account.Value(found.Properties).ZoneType) == armdns.ZoneTypePrivate
		if err == nil && !private && (index.domain == "" || under(index.domain, id.Name)) {
			index.zones = append(index.zones, zone{group: id.ResourceGroupName, name: id.Name})
		}
	}
	if index.matters(err) {
		return nil, err
	}
	return index, nil
}

// matters passes over a refusal where a cluster needed no right to public zones.
func (x *recordIndex) matters(err error) bool {
	return err != nil && (!x.unexpected || !account.Denied(err))
}

// domainOf returns the shortest name among a cluster's zones. Those of private endpoints, which operators add, are not candidates.
func domainOf(ours contents) (domain string) {
	for _, r := range ours {
		name, kind := strings.ToLower(account.Value(r.Name)), account.Value(r.Type)
		if (layout.PrivateZones.Is(kind) || layout.DNSZones.Is(kind)) && !strings.HasPrefix(name, "privatelink.") && (domain == "" || len(name) < len(domain)) {
			domain = name
		}
	}
	return domain
}

func (x *recordIndex) learnTargets(ctx context.Context, h *home, ours contents) error {
	addresses, err := h.addresses(ctx)
	if err != nil || x.domain == "" {
		return err
	}
	for _, address := range addresses {
		if properties := account.Value(address.Properties); h.owns(address.ID, address.Tags) {
			x.addresses[account.Value(properties.IPAddress)] = true
			x.addresses[canonical(account.Value(account.Value(properties.DNSSettings).Fqdn))] = true
		}
	}
	if !slices.ContainsFunc(ours, func(r *genericResource) bool {
		return layout.PrivateZones.Is(account.Value(r.Type)) && strings.EqualFold(account.Value(r.Name), x.domain)
	}) {
		return nil
	}
	records, err := list(ctx, account.Client(h.azure, armprivatedns.NewRecordSetsClient).NewListPager(h.name, x.domain, nil),
		func(page armprivatedns.RecordSetsClientListResponse) []*armprivatedns.RecordSet { return page.Value })
	for _, record := range records {
		if targets := privateTargets(record); targets != "" {
			x.twins[canonical(account.Value(record.Name)+"."+x.domain)] = targets
		}
	}
	return err
}

func (x *recordIndex) pointsAtCluster(host string, record *armdns.RecordSet) bool {
	properties := account.Value(record.Properties)
	var targets []string
	for _, a := range properties.ARecords {
		targets = append(targets, account.Value(a.IPv4Address))
	}
	if alias := account.Value(account.Value(properties.CnameRecord).Cname); alias != "" {
		targets = append(targets, canonical(alias))
	}
	slices.Sort(targets)
	elsewhere := slices.ContainsFunc(targets, func(target string) bool { return !x.addresses[target] })
	return under(host, x.domain) && len(targets) > 0 && (!elsewhere || x.twins[host] == strings.Join(targets, " "))
}

// privateTargets lists a record's addresses in order.
func privateTargets(record *armprivatedns.RecordSet) string {
	var targets []string
	for _, a := range account.Value(record.Properties).ARecords {
		targets = append(targets, account.Value(a.IPv4Address))
	}
	slices.Sort(targets)
	return strings.Join(targets, " ")
}

// publicHosts lists the names that a public cluster has: the API's and the default router's.
func publicHosts(domain string) []string {
	return []string{canonical("api." + domain), canonical("*.apps." + domain)}
}

func canonical(host string) string { return strings.ToLower(strings.TrimSuffix(host, ".")) }

func (z zone) host(record *armdns.RecordSet) string {
	return canonical(account.Value(record.Name) + "." + z.name)
}

func (z zone) records(ctx context.Context, azure *account.Account) ([]*armdns.RecordSet, error) {
	pager := account.Client(azure, armdns.NewRecordSetsClient).NewListByDNSZonePager(z.group, z.name, nil)
	return account.All(ctx, pager, func(page armdns.RecordSetsClientListByDNSZoneResponse) []*armdns.RecordSet { return page.Value })
}
