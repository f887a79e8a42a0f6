package infra

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"slipway/internal/platform"
	"slipway/internal/platform/aws/account"
	"slipway/internal/platform/cloud"
	"slipway/internal/preflight"
)

// Preflight implements platform.Provisioner.
func (Provisioner) Preflight(ctx context.Context, cluster platform.Cluster) []preflight.Check {
	b, err := newBuilder(ctx, platform.Order{Cluster: cluster})
	if err != nil {
		return []preflight.Check{preflight.Outcome(preflight.Platform, "credentials and manifests", "any install", err)}
	}
	caller, err := b.Caller(ctx)
	if account.Code(err) != "" {
		return []preflight.Check{preflight.Outcome(preflight.Platform, "credentials", "any install", account.Explain(err))}
	}
	return cloud.CheckAll(ctx,
		func(ctx context.Context) []preflight.Check { return b.checkPermissions(ctx, caller) },
		func(ctx context.Context) []preflight.Check { return b.checkQuotas(ctx, caller.AccountID) },
		b.checkDNS)
}

// softened gives a check that failed a status that lets the install go on.
func softened(status preflight.Status, check preflight.Check) preflight.Check {
	if check.Status == preflight.Failed {
		check.Status = status
	}
	return check
}

func (b *builder) checkDNS(ctx context.Context) (checks []preflight.Check) {
	check := func(subject string, in *account.Account, zone account.Zone, err error) {
		if err == nil {
			err = b.checkDomainFree(ctx, in, zone)
		}
		checks = append(checks, preflight.Outcome(preflight.DNS, subject, "the records of "+b.domain, account.Explain(err)))
	}
	if b.spec.ExternalLB != nil {
		zone, found, err := b.findPublicZone(ctx)
		if !found && unlessGone(err) == nil {
			err = errors.New("there is no such zone; create it and put its ID in manifests/cluster-dns-02-config.yml, or change baseDomain")
		}
		check("the public zone "+b.baseDomain, b.Account, zone, err)
	}
	if b.privateZone != "" {
		in := b.As(b.zoneRole)
		zone, _, err := describeZone(ctx, in, b.privateZone)
		check("the private zone "+b.privateZone, in, zone, err)
	}
	return checks
}

// checkDomainFree finds records that are another cluster's. Once the API's is this one's, so is the domain.
func (b *builder) checkDomainFree(ctx context.Context, in *account.Account, zone account.Zone) error {
	if !within(b.domain, zone.Name) {
		return fmt.Errorf("it is for %s; name a zone that covers the cluster's domain", zone.Name)
	}
	records, err := recordsWithin(ctx, in, zone, b.domain)
	// A record of the domain itself is in no one's way, unless it hands the domain to other servers.
	records = where(records, func(r record) bool { return r.name() != b.domain || oneOf(r.Type, "ns") })
	if len(records) == 0 || slices.ContainsFunc(records, b.leadsToAPI) {
		return err
	}
	return fmt.Errorf("it already has %s; destroy the cluster that those belong to, delete them, or choose another name", listOf(distinct(mapped(records, record.name))))
}

// listOf keeps a long list short.
func listOf(names []string) string {
	const most = 8
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
