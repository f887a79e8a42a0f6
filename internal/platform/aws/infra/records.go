package infra

import (
	"context"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"slipway/internal/platform/aws/account"
	"slipway/internal/platform/aws/layout"
)

// record is a DNS record, kept whole because deleting it takes its exact values.
type record struct{ types.ResourceRecordSet }

// hostName spells a name as users do. Route 53 adds a dot, and escapes a wildcard.
func hostName(name *string) string {
	return strings.Replace(strings.TrimSuffix(strings.ToLower(aws.ToString(name)), "."), `\052`, "*", 1)
}

func (r record) name() string { return hostName(r.Name) }

// target is where it leads, or its first value.
func (r record) target() string {
	switch {
	case r.AliasTarget != nil:
		return strings.TrimPrefix(hostName(r.AliasTarget.DNSName), "dualstack.")
	case len(r.ResourceRecords) > 0:
		return hostName(r.ResourceRecords[0].Value)
	default:
		return ""
	}
}

// within goes by whole labels: api.ba.example.com is not within a.example.com.
func within(name, domain string) bool { return name == domain || strings.HasSuffix(name, "."+domain) }

// leadsToAPI reports whether a record leads to one of the cluster's two load balancers. It goes by
// their host names, which begin with their own names, and so holds even when they are gone.
func (o owner) leadsToAPI(r record) bool {
	label, rest, _ := strings.Cut(r.target(), ".")
	name := label[:max(strings.LastIndex(label, "-"), 0)]
	return strings.Contains("."+rest, ".elb.") && (name == o.names.InternalLB() || name == o.names.ExternalLB())
}

// recordsWithin lists a zone's records in a domain, without the two that the zone itself needs.
// Route 53 sorts names from their last label, so these are adjacent however many others there are.
func recordsWithin(ctx context.Context, in *account.Account, zone account.Zone, domain string) (records []record, _ error) {
	for input := (route53.ListResourceRecordSetsInput{HostedZoneId: &zone.ID, StartRecordName: &domain}); ; {
		page, err := in.Route53.ListResourceRecordSets(ctx, &input)
		if err != nil {
			return nil, err
		}
		for _, set := range page.ResourceRecordSets {
			r := record{set}
			if apex := r.name() == zone.Name && (r.Type == types.RRTypeSoa || r.Type == types.RRTypeNs); !apex && within(r.name(), domain) {
				records = append(records, r)
			}
		}
		if !page.IsTruncated || !within(hostName(page.NextRecordName), domain) {
			return records, nil
		}
		input.StartRecordName, input.StartRecordType, input.StartRecordIdentifier = page.NextRecordName, page.NextRecordType, page.NextRecordIdentifier
	}
}

// changeRecords does the same to all of them or to none, and returns the change's ID.
func changeRecords(ctx context.Context, in *account.Account, zone string, action types.ChangeAction, records ...record) (string, error) {
	changes := mapped(records, func(r record) types.Change {
		return types.Change{Action: action, ResourceRecordSet: &r.ResourceRecordSet}
	})
	made, err := in.Route53.ChangeResourceRecordSets(ctx, &route53.ChangeResourceRecordSetsInput{HostedZoneId: &zone, ChangeBatch: &types.ChangeBatch{Changes: changes}})
	if err != nil {
		return "", err
	}
	return *made.ChangeInfo.Id, nil
}

func zoneTags(ctx context.Context, in *account.Account, zone string) (layout.Tags, error) {
	live, err := in.Route53.ListTagsForResource(ctx, &route53.ListTagsForResourceInput{ResourceType: types.TagResourceTypeHostedzone, ResourceId: &zone})
	if err != nil {
		return nil, err
	}
	return tagsOf(live.ResourceTagSet.Tags), nil
}

// describeZone returns a zone, and the IDs of the VPCs that see it.
func describeZone(ctx context.Context, in *account.Account, id string) (account.Zone, []string, error) {
	live, err := in.Route53.GetHostedZone(ctx, &route53.GetHostedZoneInput{Id: &id})
	if err != nil {
		return account.Zone{}, nil, err
	}
	return account.ZoneOf(*live.HostedZone), mapped(live.VPCs, func(vpc types.VPC) string { return aws.ToString(vpc.VPCId) }), nil
}
