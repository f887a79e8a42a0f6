package install

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"time"

	"slipway/internal/installconfig"
	"slipway/internal/platform"
	"slipway/internal/workdir"
)

// destroyLimit is how long removing may take, unless the user says otherwise.
func destroyLimit(name installconfig.PlatformName) time.Duration {
	if isCloud(name) {
		return time.Hour
	}
	return 10 * time.Minute
}

// DestroyOptions are those of "destroy cluster".
type DestroyOptions struct {
	Where
	DryRun bool
	// Timeout, if not zero, replaces the platform's limit.
	Timeout time.Duration
	// Confirm asks the user, and returns an error unless they agree.
	Confirm func(question string) error
}

// DestroyBootstrap removes the bootstrap machine, once the cluster can do without it.
func DestroyBootstrap(ctx context.Context, path string, timeout time.Duration) error {
	return withCluster(ctx, path, "destroy bootstrap", func(dir *workdir.Snapshot[State], cluster located, record recorder) error {
		if dir.HasState() && !dir.State.Progress.Live() {
			return noCluster(path)
		}
		if !dir.State.Progress.BootstrapComplete {
			if err := bootstrapComplete.check(ctx, dir); err != nil {
				return fmt.Errorf(`the cluster still needs its bootstrap machine (%w); run "slipway wait-for bootstrap-complete" first`, err)
			}
			if err := record(func(p *Progress) { p.BootstrapComplete = true }); err != nil {
				return err
			}
		}
		if err := cluster.removeBootstrap(ctx, timeout); err != nil {
			return err
		}
		return record(func(p *Progress) { p.BootstrapDestroyed = true })
	})
}

func (l located) removeBootstrap(ctx context.Context, timeout time.Duration) error {
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(timeout, destroyLimit(l.platform)))
	defer cancel()
	if err := l.provisioner.DestroyBootstrap(ctx, l.Cluster); err != nil {
		return err
	}
	slog.Info("Removed the bootstrap machine.")
	return nil
}

// DestroyCluster removes all that a cluster has on its platform, and returns what that was. The install directory's files stay.
func DestroyCluster(ctx context.Context, opts DestroyOptions) (changes platform.Changes, err error) {
	if err := opts.check(); err != nil {
		return nil, err
	}
	if opts.Platform != "" {
		cluster, err := opts.locateLost(ctx)
		if err != nil {
			return nil, err
		}
		return cluster.destroy(ctx, opts)
	}
	err = withCluster(ctx, opts.Dir, "destroy cluster", func(dir *workdir.Snapshot[State], cluster located, record recorder) error {
		live := dir.State.Progress.Live()
		// On a cloud, people also make the machines themselves, and the operators of that cluster make more.
		if !live && !isCloud(cluster.platform) {
			slog.Info("There is nothing to destroy: " + cluster.InfraID + " has no machines.")
			return nil
		}
		if changes, err = cluster.destroy(ctx, opts); err != nil || opts.DryRun || !live && len(changes) == 0 {
			return err
		}
		return record(func(p *Progress) { p.Destroyed = true })
	})
	return append(platform.Changes{}, changes...), err
}

func (l located) destroy(ctx context.Context, opts DestroyOptions) (platform.Changes, error) {
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(opts.Timeout, destroyLimit(l.platform)))
	defer cancel()
	changes, err := l.provisioner.Destroy(ctx, platform.Removal{Cluster: l.Cluster, DryRun: opts.DryRun, Confirm: opts.Confirm})
	switch {
	case err != nil || opts.DryRun:
	case len(changes) == 0 && isCloud(l.platform):
		slog.Warn("Found nothing of " + l.InfraID + ". If it should exist, check that these credentials are for its account.")
	default:
		slog.Info("Destroyed " + l.InfraID + ".")
	}
	return changes, err
}

// recorder notes that a phase was reached.
type recorder func(reach func(*Progress)) error

// withCluster acts on a directory's cluster under the lock. A directory without our state has no lock, and records nothing.
func withCluster(ctx context.Context, path, command string, act func(*workdir.Snapshot[State], located, recorder) error) error {
	dir, err := workdir.Read[State](ctx, path)
	if err != nil {
		return err
	}
	record := func(func(*Progress)) error { return nil }
	if dir.HasState() {
		locked, err := Open(ctx, path, command)
		if err != nil {
			return err
		}
		defer locked.Close()
		dir, record = &locked.Snapshot, func(reach func(*Progress)) error { return advance(locked, reach) }
	}
	cluster, err := locateIn(dir)
	if err != nil {
		return err
	}
	if err := checkNotCopy(ctx, cluster.provisioner, dir); err != nil {
		return err
	}
	if _, err := checkAccount(ctx, cluster.provisioner, cluster.Cluster, dir.State.Progress); err != nil {
		return err
	}
	return act(dir, cluster, record)
}
