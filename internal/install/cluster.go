package install

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"time"

	"slipway/internal/assets"
	"slipway/internal/workdir"
)

// ClusterOptions are those of "create cluster".
type ClusterOptions struct {
	Options
	// Timeout, if not zero, replaces the limit of making the machines, and of each of the two waits.
	Timeout time.Duration
	// PreserveBootstrap keeps the bootstrap machine, for debugging.
	PreserveBootstrap bool

	dryRun bool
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
	if err := inTurn(ctx,
		c.catchUp,
		c.makeAssets,
		c.createMachines,
		c.awaitBootstrap,
		c.destroyBootstrap,
		c.awaitInstall,
	); err != nil {
		return err
	}
	slog.Info(fmt.Sprintf("The cluster is ready, after %s.", time.Since(started).Round(100*time.Millisecond)))
	return announceAccess(opts.Dir)
}

// CreateInfrastructure is CreateCluster without the waits.
func CreateInfrastructure(ctx context.Context, opts ClusterOptions) error {
	dir, err := Open(ctx, opts.Dir, "create infrastructure")
	if err != nil {
		return err
	}
	defer dir.Close()
	c := &creation{opts: opts, dir: dir}
	if err := inTurn(ctx, c.catchUp, c.makeAssets, c.createMachines); err != nil {
		return err
	}
	slog.Info(`The machines have started. "slipway create cluster" goes on from here.`)
	return nil
}

func inTurn(ctx context.Context, steps ...func(context.Context) error) error {
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

// creation is one run of CreateCluster.
type creation struct {
	opts  ClusterOptions
	dir   *Dir
	order order
}

func (c *creation) catchUp(ctx context.Context) error {
	if !bootstrappedUnseen(ctx, &c.dir.Snapshot) {
		return nil
	}
	return advance(c.dir, func(p *Progress) { p.BootstrapComplete = true })
}

// bootstrappedUnseen reports whether a cloud's bootstrap went on to finish after the command that began it had ended.
func bootstrappedUnseen(ctx context.Context, dir *workdir.Snapshot[State]) bool {
	if progress := dir.State.Progress; !isCloud(dir.State.Platform) || !progress.Live() || progress.BootstrapComplete || !progress.InfrastructureDone {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, statusTimeout)
	defer cancel()
	pending := bootstrapComplete.check(ctx, dir)
	if pending != nil {
		slog.Debug("Bootstrap is not complete: " + pending.Error())
	}
	return pending == nil
}

// makeAssets commits nothing unless the cluster can be made from it.
func (c *creation) makeAssets(ctx context.Context) error {
	_, err := UpdateAssets(ctx, c.dir, c.opts.Options, func(made *assets.Output) (err error) {
		c.order, err = admit(ctx, &c.dir.Snapshot, c.opts, made)
		return err
	})
	return err
}

func (c *creation) createMachines(ctx context.Context) error {
	// Recorded first, so that whatever a killed run made is never taken for nothing.
	if err := advance(c.dir, func(p *Progress) { p.InfrastructureStarted, p.Account = true, cmp.Or(c.order.account, p.Account) }); err != nil {
		return err
	}
	if _, err := c.order.fill(ctx); err != nil {
		return err
	}
	return advance(c.dir, func(p *Progress) { p.InfrastructureDone = true })
}

func (c *creation) awaitBootstrap(ctx context.Context) error {
	if c.dir.State.Progress.BootstrapComplete {
		return nil
	}
	if err := bootstrapComplete.await(ctx, &c.dir.Snapshot, c.opts.Timeout); err != nil {
		explainBootstrap(ctx, &c.dir.Snapshot, err)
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
	cluster, err := locateIn(&c.dir.Snapshot)
	if err == nil {
		_, err = checkAccount(ctx, cluster.provisioner, cluster.Cluster, c.dir.State.Progress)
	}
	if err == nil {
		err = cluster.removeBootstrap(ctx, 0)
	}
	if err != nil {
		return ExitInfrastructure.Wrap(err)
	}
	return advance(c.dir, func(p *Progress) { p.BootstrapDestroyed = true })
}

func (c *creation) awaitInstall(ctx context.Context) error {
	lockedAlready := func(change func(*Dir) error) error { return change(c.dir) }
	if err := awaitInstall(ctx, &c.dir.Snapshot, c.opts.Timeout, lockedAlready); err != nil {
		return err
	}
	return advance(c.dir, func(p *Progress) { p.InstallComplete = true })
}

// advance records that a phase was reached.
func advance(dir *Dir, reach func(*Progress)) error {
	state := dir.State
	reach(&state.Progress)
	return dir.Save(state)
}
