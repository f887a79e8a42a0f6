// Package infra makes and removes a cluster's resources on AWS.
//
// The files plan_*.go add resources to a plan, sweep_*.go find them again to remove them, and
// preflight_*.go check the account. Each set starts in the file without a suffix, and all use
// the listings in ec2.go, the records in records.go and the rules of ownership in tags.go.
package infra

import (
	"context"
	"encoding/json"
	"errors"

	"slipway/internal/platform"
	"slipway/internal/platform/aws/account"
	"slipway/internal/platform/aws/layout"
	"slipway/internal/platform/cloud"
)

// Provisioner is the half of the platform that has resources.
type Provisioner struct{}

// Plan lists all that the effective documents call for, and what each part waits for.
func (Provisioner) Plan(ctx context.Context, order platform.Order) (*cloud.Plan, error) {
	b, err := newBuilder(ctx, order)
	if err != nil {
		return nil, err
	}
	return b.build(), nil
}

// Admit implements platform.Provisioner. A dry run finds what is named but absent, and what exists but contradicts the documents.
func (Provisioner) Admit(ctx context.Context, order platform.Order) error {
	b, err := newBuilder(ctx, order)
	if err != nil {
		return err
	}
	for _, machine := range b.machines {
		if _, err := b.userData(ctx, machine); err != nil {
			return account.Explain(err)
		}
	}
	if !order.DryRun {
		b.order.DryRun = true
		_, err = b.build().Run(ctx, b.order)
	}
	return err
}

// Create implements platform.Provisioner.
func (p Provisioner) Create(ctx context.Context, order platform.Order) (platform.Changes, error) {
	plan, err := p.Plan(ctx, order)
	if err != nil {
		return nil, err
	}
	return plan.Run(ctx, order)
}

// Account implements platform.Accounts. A network may have no way to STS, and then it is not known.
func (Provisioner) Account(ctx context.Context, cluster platform.Cluster) (string, error) {
	s, err := open(ctx, cluster)
	if err != nil {
		return "", err
	}
	caller, err := s.Caller(ctx)
	if account.Code(err) == "" {
		err = context.Cause(ctx)
	}
	return caller.AccountID, account.Explain(err)
}

// site is a cluster in its account. As for an Account, it must never be put in an interface.
type site struct {
	*account.Account
	owner
	metadata layout.Metadata
}

// open needs only the cluster's identity and its region.
func open(ctx context.Context, cluster platform.Cluster) (*site, error) {
	s := &site{}
	if json.Unmarshal(cluster.Metadata, &s.metadata) != nil || s.metadata.Region == "" {
		return nil, errors.New("the cluster's region is not known; name it with --region, or under aws.region in metadata.json")
	}
	s.owner = ownerOf(cluster.Identity, s.metadata.Identifier)
	var err error
	s.Account, err = account.Open(ctx, s.metadata.Region, s.metadata.ServiceEndpoints)
	return s, err
}
