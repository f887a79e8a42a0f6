package install

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"slipway/internal/installconfig"
	"slipway/internal/platform"
)

// Inspections are the layouts of one cluster, or of all that a sweep found.
type Inspections []platform.Inspection

// InspectArchitecture reads a cluster's live resources or, given a platform without an infra ID, those of
// all its clusters. It changes nothing. With an error, a sweep still returns those that it could read.
func InspectArchitecture(ctx context.Context, where Where) (Inspections, error) {
	switch {
	case where.Platform == "" && where.Region+where.InfraID != "":
		return nil, errors.New("--region and --infra-id need --platform")
	case where.Platform != "" && where.InfraID == "":
		return sweepArchitecture(ctx, where.Platform, where.Region)
	}
	cluster, err := where.locate(ctx)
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

func sweepArchitecture(ctx context.Context, name installconfig.PlatformName, region string) (Inspections, error) {
	const atOnce = 8 // A large account's sweep must not use up the reads that its clusters need.
	inspector, err := inspectorOf(name)
	if err != nil {
		return nil, err
	}
	clusters, unlisted := ListClusters(ctx, name, region)
	if clusters == nil {
		return nil, unlisted
	}
	found, failures := make(Inspections, len(clusters)), make([]error, len(clusters))
	var group errgroup.Group
	group.SetLimit(atOnce)
	for i, listing := range clusters {
		group.Go(func() error {
			if found[i], failures[i] = inspectListed(ctx, inspector, listing); failures[i] != nil {
				failures[i] = fmt.Errorf("cannot inspect %s: %w", listing.InfraID, failures[i])
			}
			return failures[i]
		})
	}
	if group.Wait() != nil {
		found = slices.DeleteFunc(found, func(inspection platform.Inspection) bool { return inspection.InfraID == "" })
	}
	if err = errors.Join(unlisted, errors.Join(failures...)); err != nil && len(found) == 0 {
		return nil, err
	}
	return found, err
}

// inspectListed returns nothing with an error.
func inspectListed(ctx context.Context, inspector platform.Inspector, listing platform.Listing) (platform.Inspection, error) {
	cluster, err := listed(nil, listing)
	if err != nil {
		return platform.Inspection{}, err
	}
	inspection, err := inspector.Inspect(ctx, cluster.Cluster)
	if err != nil {
		return platform.Inspection{}, err
	}
	return inspection, nil
}
