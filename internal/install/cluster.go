package install

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"time"

	"slipway/internal/assets"
	"slipway/internal/installconfig"
	"slipway/internal/platform"
	"slipway/internal/workdir"
)

// ClusterOptions are those of "create cluster".
type ClusterOptions struct {
	Options
	// Timeout, if not zero, replaces the limit of each of the two waits.
	Timeout time.Duration
	// PreserveBootstrap keeps the bootstrap machine, for debugging.
	PreserveBootstrap bool
}

// CreateCluster goes from the install-config to a running cluster, or on from
// wherever an earlier run stopped.
func CreateCluster(ctx context.Context, opts ClusterOptions) error {
	dir, err := Open(ctx, opts.Dir, "create cluster")
	if err != nil {
		return err
	}
	defer dir.Close()
	started := time.Now()
	c := &creation{opts: opts, dir: dir}
	for _, step := range []func(context.Context) error{
		c.makeAssets,
		c.createMachines,
		c.awaitBootstrap,
		c.destroyBootstrap,
		c.awaitInstall,
	} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	slog.Info(fmt.Sprintf("The cluster is ready, after %s.", time.Since(started).Round(100*time.Millisecond)))
	return announceAccess(opts.Dir)
}

// creation is one run of CreateCluster.
type creation struct {
	opts        ClusterOptions
	dir         *Dir
	provisioner platform.Provisioner
	order       platform.Order
}

// makeAssets commits nothing unless the cluster can be made from it.
func (c *creation) makeAssets(ctx context.Context) error {
	installDir, err := filepath.Abs(c.opts.Dir)
	if err != nil {
		return err
	}
	_, err = UpdateAssets(ctx, c.dir, c.opts.Options, func(made *assets.Output) (err error) {
		if c.provisioner, err = provisionerOf(made.Cluster.Config.Platform.Name()); err != nil {
			return err
		}
		c.order = platform.Order{
			Cluster: made.Cluster, InstallDir: installDir, Kubeconfig: c.opts.path(assets.KubeconfigPath), Ignition: made.Ignition,
			Timeout:      c.opts.Timeout,
			Bootstrapped: c.dir.State.InfraID == made.Cluster.InfraID && c.dir.State.Progress.BootstrapComplete,
		}
		return cmp.Or(CheckCanFinish(made.Cluster), c.provisioner.Preflight(ctx), checkNotCopy(ctx, c.provisioner, &c.dir.Snapshot), c.provisioner.Admit(ctx, c.order))
	})
	return err
}

func (c *creation) createMachines(ctx context.Context) error {
	// Recorded first, so that whatever a killed run made is never taken for nothing.
	if err := advance(c.dir, func(p *Progress) { p.InfrastructureStarted = true }); err != nil {
		return err
	}
	return ExitInfrastructure.Wrap(c.provisioner.Create(ctx, c.order))
}

func (c *creation) awaitBootstrap(ctx context.Context) error {
	if c.dir.State.Progress.BootstrapComplete {
		return nil
	}
	if err := bootstrapComplete.await(ctx, &c.dir.Snapshot, c.opts.Timeout); err != nil {
		return err
	}
	return advance(c.dir, func(p *Progress) { p.BootstrapComplete = true })
}

func (c *creation) destroyBootstrap(ctx context.Context) error {
	if c.dir.State.Progress.BootstrapDestroyed {
		return nil
	}
	if c.opts.PreserveBootstrap {
		slog.Warn(`Keeping the bootstrap machine, which holds the cluster's secrets. Remove it with "slipway destroy bootstrap".`)
		return nil
	}
	return ExitInfrastructure.Wrap(removeBootstrap(ctx, c.dir, c.provisioner))
}

func (c *creation) awaitInstall(ctx context.Context) error {
	if err := installComplete.await(ctx, &c.dir.Snapshot, c.opts.Timeout); err != nil {
		return err
	}
	return advance(c.dir, func(p *Progress) { p.InstallComplete = true })
}

// checkNotCopy keeps a copy of an install directory from acting on the original's cluster. A directory that was moved may.
func checkNotCopy(ctx context.Context, provisioner platform.Provisioner, dir *workdir.Snapshot[State]) error {
	if !dir.State.Progress.Live() {
		return nil
	}
	listings, _ := provisioner.List(ctx) // What cannot be listed has no original to protect.
	i := slices.IndexFunc(listings, func(listing platform.Listing) bool { return listing.InfraID == dir.State.InfraID })
	if i < 0 {
		return nil
	}
	original := listings[i].InstallDir
	here, _ := os.Stat(dir.Path())
	there, _ := os.Stat(original)
	if there == nil || os.SameFile(here, there) {
		return nil
	}
	if other, err := workdir.Read[State](ctx, original); err == nil && other.State.Identity == dir.State.Identity {
		return fmt.Errorf("%q is a copy of %q, whose cluster %s exists; act on it from there, "+
			"or for a second cluster copy only the install-config and your own manifests", dir.Path(), original, dir.State.InfraID)
	}
	return nil
}

// advance records that a phase was reached.
func advance(dir *Dir, reach func(*Progress)) error {
	state := dir.State
	reach(&state.Progress)
	return dir.Save(state)
}

func provisionerOf(name installconfig.PlatformName) (platform.Provisioner, error) {
	provisioner, ok := platforms[name].(platform.Provisioner)
	if !ok {
		return nil, fmt.Errorf("on the platform %s the machines are yours to make and remove; "+
			`"slipway create ignition-configs" writes what they boot from`, name)
	}
	return provisioner, nil
}

// cluster is what a platform needs to find the machines.
func (s State) cluster() platform.Cluster {
	return platform.Cluster{Identity: s.Identity, Facts: s.Facts}
}

func noCluster(dir string) error {
	return fmt.Errorf("Slipway has made no cluster from %q; name its install directory with --dir", dir)
}
