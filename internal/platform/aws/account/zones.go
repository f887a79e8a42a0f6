package account

import (
	"context"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"
)

// Zone is a hosted zone.
type Zone struct {
	// ID lacks the prefix /hostedzone/, and Name the final dot.
	ID, Name string
	Private  bool
	// Reference is what its creator passed to make the call safe to repeat.
	Reference string
}

// ZoneOf converts the SDK's description.
func ZoneOf(zone types.HostedZone) Zone {
	return Zone{
		ID:        strings.TrimPrefix(aws.ToString(zone.Id), "/hostedzone/"),
		Name:      strings.TrimSuffix(aws.ToString(zone.Name), "."),
		Private:   zone.Config != nil && zone.Config.PrivateZone,
		Reference: aws.ToString(zone.CallerReference),
	}
}

// ZonesNamed finds the zones of one domain, public and private, without listing the account's others.
func (a *Account) ZonesNamed(ctx context.Context, domain string) ([]Zone, error) {
	var zones []Zone
	for input := (route53.ListHostedZonesByNameInput{DNSName: &domain}); ; {
		page, err := a.Route53.ListHostedZonesByName(ctx, &input)
		if err != nil {
			return nil, err
		}
		for _, listed := range page.HostedZones {
			if zone := ZoneOf(listed); zone.Name == domain {
				zones = append(zones, zone)
			}
		}
		if !page.IsTruncated || aws.ToString(page.NextDNSName) != domain+"." {
			return zones, nil
		}
		input.HostedZoneId = page.NextHostedZoneId
	}
}
