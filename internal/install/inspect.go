package install

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"slipway/internal/installconfig"
	"slipway/internal/platform"
	"slipway/internal/workdir"
)

// Inspections are the layouts of one cluster, or of all that a sweep found.
type Inspections []platform.Inspection

// InspectArchitecture reads a cluster's live resources or, given a platform without an infra ID, those of
// all its clusters. It changes nothing. With an error, a sweep still returns those that it could read.
func InspectArchitecture(ctx context.Context, where Where) (Inspections, error) {
	if err := where.check(); err != nil {
		return nil, err
	}
	if where.Platform != "" {
		return inspectListed(ctx, where)
	}
	dir, err := workdir.Read[State](ctx, where.Dir)
	if err != nil {
		return nil, err
	}
	cluster, err := locateIn(dir)
	if err != nil {
		return nil, err
	}
	inspector, err := inspectorOf(cluster.platform)
	if err != nil {
		return nil, err
	}
	inspection, err := inspector.Inspect(ctx, cluster.Cluster)
	if err != nil {
		return nil, err
	}
	return Inspections{inspection}, nil
}

func inspectorOf(name installconfig.PlatformName) (platform.Inspector, error) {
	inspector, ok := platforms[name].(platform.Inspector)
	if !ok {
		return nil, fmt.Errorf("the platform %s has no cloud resources to inspect", name)
	}
	return inspector, nil
}

func inspectListed(ctx context.Context, where Where) (Inspections, error) {
	inspector, err := inspectorOf(where.Platform)
	if err != nil {
		return nil, err
	}
	clusters, unlisted := ListClusters(ctx, where.Platform, where.Region)
	if lister, ok := inspector.(platform.ManagedLister); ok && clusters != nil {
		managed, err := lister.ListManaged(ctx, where.Region)
		clusters, unlisted = append(clusters, managed...), errors.Join(unlisted, err)
	}
	if where.InfraID != "" {
		if clusters = slices.DeleteFunc(clusters, func(listing platform.Listing) bool { return listing.InfraID != where.InfraID }); len(clusters) == 0 {
			return nil, cmp.Or(unlisted, where.absent())
		}
		unlisted = nil
	}
	slices.SortStableFunc(clusters, func(a, b platform.Listing) int { return cmp.Compare(a.InfraID, b.InfraID) })
	found, err := inspectAll(ctx, inspector, slices.CompactFunc(clusters, func(a, b platform.Listing) bool { return a.InfraID == b.InfraID && a.Region == b.Region }))
	if err = errors.Join(unlisted, err); err != nil && len(found) == 0 {
		return nil, err
	}
	return found, err
}

// inspectAll goes on past those that it cannot read.
func inspectAll(ctx context.Context, inspector platform.Inspector, clusters Clusters) (Inspections, error) {
	const atOnce = 8 // A large account's sweep must not use up the reads that its clusters need.
	inspections, failures := make(Inspections, len(clusters)), make([]error, len(clusters))
	var group errgroup.Group
	group.SetLimit(atOnce)
	for i, listing := range clusters {
		group.Go(func() error {
			cluster, err := listed(nil, listing)
			if err == nil {
				inspections[i], err = inspector.Inspect(ctx, cluster.Cluster)
			}
			if err != nil {
				inspections[i], failures[i] = platform.Inspection{}, fmt.Errorf("cannot inspect %s: %w", listing.InfraID, err)
			}
			return nil
		})
	}
	err := errors.Join(group.Wait(), errors.Join(failures...))
	return slices.DeleteFunc(inspections, func(inspection platform.Inspection) bool { return inspection.InfraID == "" }), err
}
