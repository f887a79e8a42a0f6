package local

import (
	"context"

	"slipway/internal/platform"
	"slipway/internal/platform/local/plan"
)

// DestroyBootstrap removes the bootstrap node, whose disk holds the cluster's secrets.
func (Platform) DestroyBootstrap(ctx context.Context, cluster platform.Cluster) error {
	dir, err := dirOf(cluster)
	if err != nil {
		return err
	}
	return dir.RemoveNode(ctx, string(plan.Bootstrap))
}

// Destroy removes the cluster's processes, namespaces, mounts, cgroups and disks.
func (p Platform) Destroy(ctx context.Context, removal platform.Removal) (platform.Changes, error) {
	dir, err := dirOf(removal.Cluster)
	if err != nil {
		return nil, err
	}
	// A cluster that is too damaged to list can still be removed.
	machines, err := p.Machines(ctx, removal.Cluster)
	if !removal.DryRun {
		err = dir.Destroy(ctx)
	}
	return changes(platform.Delete, namesOf(machines)), err
}
