package install

import (
	"context"
	"log/slog"
	"path/filepath"

	"slipway/internal/assets"
	"slipway/internal/manifests"
	"slipway/internal/platform"
	"slipway/internal/workdir"
)

// PlanInfrastructure returns what CreateInfrastructure would make. It changes nothing, in the directory or elsewhere.
func PlanInfrastructure(ctx context.Context, opts ClusterOptions) (platform.Changes, error) {
	dir, err := workdir.Read[State](ctx, opts.Dir)
	if err != nil {
		return nil, err
	}
	if bootstrappedUnseen(ctx, dir) {
		dir.State.Progress.BootstrapComplete = true
	}
	opts.dryRun = true
	d, err := newDraft(ctx, dir, opts.Options)
	if err == nil {
		err = d.build(ctx, assets.Ignition)
	}
	if err != nil {
		return nil, err
	}
	order, err := admit(ctx, dir, opts, d.Output)
	if err != nil {
		return nil, err
	}
	changes, err := order.fill(ctx)
	return append(platform.Changes{}, changes...), err
}

// order is what a provisioner has agreed to make.
type order struct {
	platform.Order
	provisioner platform.Provisioner
	account     string
}

// admit returns an order unless something is known to stand in its way.
func admit(ctx context.Context, dir *workdir.Snapshot[State], opts ClusterOptions, made *assets.Output) (o order, err error) {
	var progress Progress
	if dir.State.InfraID == made.Cluster.InfraID {
		progress = dir.State.Progress
	}
	o.Order = platform.Order{
		Cluster: made.Cluster, Kubeconfig: opts.path(assets.KubeconfigPath), Ignition: made.Ignition,
		Timeout: opts.Timeout, Resumed: progress.InfrastructureStarted, Bootstrapped: progress.BootstrapComplete, DryRun: opts.dryRun,
	}
	if o.InstallDir, err = filepath.Abs(opts.Dir); err != nil {
		return o, err
	}
	if o.provisioner, err = provisionerOf(made.Cluster.Config.Platform.Name()); err != nil || o.handedOver() {
		return o, err
	}
	if err := manifests.CheckCanFinish(made.Cluster.Config, made.Cluster.Documents); err != nil {
		return o, err
	}
	if o.account, err = checkAccount(ctx, o.provisioner, made.Cluster, progress); err != nil {
		return o, err
	}
	if err := obstacles(o.provisioner.Preflight(ctx, made.Cluster)); err != nil {
		return o, err
	}
	if err := checkNotCopy(ctx, o.provisioner, dir); err != nil {
		return o, err
	}
	// A cloud admits a resumed order by going through its resources, so a failure there is one of infrastructure.
	if err = o.provisioner.Admit(ctx, o.Order); o.Resumed && o.Config.Platform.IsCloud() {
		err = ExitInfrastructure.Wrap(err)
	}
	return o, err
}

// handedOver says that a cloud's resources are the cluster's own affair by now: it may have replaced any master.
func (o order) handedOver() bool { return o.Bootstrapped && o.Config.Platform.IsCloud() }

func (o order) fill(ctx context.Context) (platform.Changes, error) {
	if o.handedOver() {
		slog.Info("Bootstrap is complete, so the machines are the cluster's own to replace.")
		return nil, nil
	}
	changes, err := o.provisioner.Create(ctx, o.Order)
	return changes, ExitInfrastructure.Wrap(err)
}
