package install

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"slipway/internal/installconfig"
	"slipway/internal/platform"
)

// DefaultDestroyTimeout is how long removing a cluster may take, unless the user says otherwise.
const DefaultDestroyTimeout = 10 * time.Minute

// DestroyOptions are those of "destroy cluster".
type DestroyOptions struct {
	Dir string
	// Platform and InfraID name the cluster when its install directory is lost.
	Platform installconfig.PlatformName
	InfraID  string
	DryRun   bool
	Timeout  time.Duration
}

// DestroyBootstrap removes the bootstrap machine, once the cluster can do without it.
func DestroyBootstrap(ctx context.Context, path string) error {
	dir, provisioner, err := openCluster(ctx, path, "destroy bootstrap")
	if err != nil {
		return err
	}
	defer dir.Close()
	if !dir.State.Progress.Live() {
		return noCluster(path)
	}
	if !dir.State.Progress.BootstrapComplete {
		if err := bootstrapComplete.check(ctx, &dir.Snapshot); err != nil {
			return fmt.Errorf(`the cluster still needs its bootstrap machine (%w); run "slipway wait-for bootstrap-complete" first`, err)
		}
		if err := advance(dir, func(p *Progress) { p.BootstrapComplete = true }); err != nil {
			return err
		}
	}
	return removeBootstrap(ctx, dir, provisioner)
}

func removeBootstrap(ctx context.Context, dir *Dir, provisioner platform.Provisioner) error {
	ctx, cancel := context.WithTimeout(ctx, DefaultDestroyTimeout)
	defer cancel()
	if err := provisioner.DestroyBootstrap(ctx, dir.State.cluster()); err != nil {
		return err
	}
	slog.Info("Removed the bootstrap machine.")
	return advance(dir, func(p *Progress) { p.BootstrapDestroyed = true })
}

// DestroyCluster removes all that a cluster has on its platform. The install directory's files stay.
func DestroyCluster(ctx context.Context, opts DestroyOptions) error {
	ctx, cancel := context.WithTimeout(ctx, opts.Timeout)
	defer cancel()
	if opts.Platform != "" {
		return destroyLost(ctx, opts)
	}
	dir, provisioner, err := openCluster(ctx, opts.Dir, "destroy cluster")
	if err != nil {
		return err
	}
	defer dir.Close()
	if !dir.State.Progress.Live() {
		slog.Info("There is nothing to destroy: " + dir.State.InfraID + " has no machines.")
		return nil
	}
	if err := destroy(ctx, provisioner, dir.State.cluster(), opts.DryRun); err != nil || opts.DryRun {
		return err
	}
	return advance(dir, func(p *Progress) { p.Destroyed = true })
}

// destroyLost accepts only an infra ID that the platform lists, so that a slip cannot name anything else.
func destroyLost(ctx context.Context, opts DestroyOptions) error {
	provisioner, err := provisionerOf(opts.Platform)
	if err != nil {
		return err
	}
	listings, err := provisioner.List(ctx)
	if !slices.ContainsFunc(listings, func(listing platform.Listing) bool { return listing.InfraID == opts.InfraID }) {
		return cmp.Or(err, fmt.Errorf(`the platform %s has no cluster %q; see "slipway list clusters"`, opts.Platform, opts.InfraID))
	}
	return destroy(ctx, provisioner, platform.Cluster{Identity: platform.Identity{InfraID: opts.InfraID}}, opts.DryRun)
}

func destroy(ctx context.Context, provisioner platform.Provisioner, cluster platform.Cluster, dryRun bool) error {
	if dryRun {
		machines, err := provisioner.Machines(ctx, cluster)
		for _, machine := range machines {
			slog.Info(fmt.Sprintf("Would destroy %s of %s, with its disk.", machine.Name, cluster.InfraID))
		}
		return err
	}
	if err := provisioner.Destroy(ctx, cluster); err != nil {
		return err
	}
	slog.Info("Destroyed " + cluster.InfraID + ".")
	return nil
}

// openCluster locks the directory of a cluster whose machines are ours.
func openCluster(ctx context.Context, path, command string) (*Dir, platform.Provisioner, error) {
	dir, err := Open(ctx, path, command)
	if err != nil {
		return nil, nil, err
	}
	provisioner, err := provisionerOf(dir.State.Platform)
	if !dir.HasState() {
		err = noCluster(path)
	}
	if err == nil {
		err = checkNotCopy(ctx, provisioner, &dir.Snapshot)
	}
	if err != nil {
		dir.Close()
		return nil, nil, err
	}
	return dir, provisioner, nil
}
