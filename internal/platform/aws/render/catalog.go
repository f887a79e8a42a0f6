package render

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"slipway/internal/platform"
	"slipway/internal/platform/aws/account"
)

// Regions lists those that the account has enabled.
func (Renderer) Regions(ctx context.Context) ([]string, error) {
	a, err := account.Open(ctx, "", nil)
	if err != nil {
		return nil, err
	}
	reply, err := a.EC2.DescribeRegions(ctx, &ec2.DescribeRegionsInput{})
	if err != nil {
		return nil, account.Explain(err)
	}
	var names []string
	for _, region := range reply.Regions {
		names = append(names, aws.ToString(region.RegionName))
	}
	return sorted(names), nil
}

// Domains lists the account's public hosted zones.
func (Renderer) Domains(ctx context.Context, region string) ([]platform.Domain, error) {
	a, err := account.Open(ctx, region, nil)
	if err != nil {
		return nil, err
	}
	zones, err := account.All(ctx, a.Route53.ListHostedZones, route53.ListHostedZonesInput{},
		func(page *route53.ListHostedZonesOutput) []types.HostedZone { return page.HostedZones })
	var names []string
	for _, listed := range zones {
		if zone := account.ZoneOf(listed); !zone.Private {
			names = append(names, zone.Name)
		}
	}
	var domains []platform.Domain
	for _, name := range sorted(names) {
		domains = append(domains, platform.Domain{Name: name})
	}
	return domains, account.Explain(err)
}
