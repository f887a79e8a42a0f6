package install

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"

	"slipway/internal/assets"
	"slipway/internal/kube"
	"slipway/internal/merge"
	"slipway/internal/pki"
	"slipway/internal/platform"
	"slipway/internal/wait"
	"slipway/internal/wait/openshift"
	"slipway/internal/workdir"
)

// openShiftMilestones are those of every platform that has none of its own.
type openShiftMilestones struct{}

func (openShiftMilestones) BootstrapComplete(_ platform.Cluster, api *kube.Client) ([]wait.Condition, error) {
	return openshift.Cluster{API: api}.BootstrapComplete(), nil
}

func (openShiftMilestones) InstallComplete(_ platform.Cluster, api *kube.Client) ([]wait.Condition, error) {
	return []wait.Condition{openshift.Cluster{API: api}.Initialized()}, nil
}

// runsOpenShift is true of a directory without our state too, such as one that openshift-install wrote.
func runsOpenShift(state State) bool {
	_, own := platforms[state.Platform].(platform.Milestones)
	return !own
}

// finishOpenShift is what remains once an OpenShift cluster has initialized.
func finishOpenShift(ctx context.Context, dir *workdir.Snapshot[State], locked locker) error {
	api, err := openAPI(dir)
	if err != nil {
		return err
	}
	cluster := openshift.Cluster{API: api}
	if err := trustIngress(ctx, dir, locked, cluster); err != nil {
		return ExitInstall.Wrap(err)
	}
	if err := wait.For(ctx, cluster.Settled()); err != nil {
		return ExitOperators.Wrap(err)
	}
	for _, line := range cluster.MissingNodes(ctx) {
		slog.Warn(line)
	}
	switch console, err := cluster.ConsoleURL(ctx); {
	case errors.Is(ctx.Err(), context.Canceled):
		return ctx.Err()
	case err != nil:
		slog.Warn(err.Error())
	case console != "":
		slog.Info("The web console is at " + console)
	}
	announcePassword(dir.Path())
	return nil
}

// trustIngress lets "oc login" work with the administrator's kubeconfig.
func trustIngress(ctx context.Context, dir *workdir.Snapshot[State], withLock locker, cluster openshift.Cluster) error {
	authority, err := cluster.IngressCA(ctx)
	if err != nil {
		return err
	}
	amend := func(kubeconfig []byte) ([]byte, error) {
		amended, err := pki.TrustToo(kubeconfig, authority)
		if errors.Is(err, pki.ErrNoEmbeddedCA) {
			slog.Warn(fmt.Sprintf("Left the ingress CA out of %s, because %s.", assets.KubeconfigPath, err))
			return kubeconfig, nil
		}
		return amended, err
	}
	if dir.HasState() {
		err = withLock(func(locked *Dir) error {
			state, plan := locked.State, locked.Plan(merge.Refuse)
			state.IngressCA = pki.Prepend(state.IngressCA, authority)
			if err := plan.Amend(assets.KubeconfigPath, amend); err != nil {
				return err
			}
			return locked.Commit(plan, state)
		})
	} else {
		err = workdir.AmendUnmanaged(filepath.Join(dir.Path(), assets.KubeconfigPath), amend)
	}
	if err != nil {
		return fmt.Errorf("cannot add the ingress CA to %s: %w", assets.KubeconfigPath, err)
	}
	return nil
}

func announcePassword(dir string) {
	path, err := filepath.Abs(filepath.Join(dir, assets.KubeadminPasswordPath))
	if _, missing := os.Stat(path); err == nil && missing == nil {
		slog.Info("Log in as kubeadmin, with the password in " + path)
	}
}
