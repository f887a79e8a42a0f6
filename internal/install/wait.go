package install

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"al.essio.dev/pkg/shellescape"

	"slipway/internal/assets"
	"slipway/internal/kube"
	"slipway/internal/platform"
	"slipway/internal/wait"
	"slipway/internal/workdir"
)

// milestone is a point in an installation that can be waited for.
type milestone struct {
	conditions func(platform.Milestones, platform.Cluster, *kube.Client) ([]wait.Condition, error)
	missed     ExitCode
}

var (
	bootstrapComplete = milestone{platform.Milestones.BootstrapComplete, ExitBootstrap}
	installComplete   = milestone{platform.Milestones.InstallComplete, ExitInstall}
)

// WaitForBootstrap returns once the bootstrap machine is no longer needed.
func WaitForBootstrap(ctx context.Context, path string, timeout time.Duration) error {
	dir, err := workdir.Read[State](ctx, path)
	if err != nil {
		return err
	}
	if err := bootstrapComplete.await(ctx, dir, timeout); err != nil {
		return adviseGathering(ctx, dir, err)
	}
	note(ctx, dir, func(p *Progress) { p.BootstrapComplete = true })
	slog.Info("Bootstrap is complete. It is now safe to remove the bootstrap machine.")
	return nil
}

// WaitForInstall returns once the cluster is ready for use.
func WaitForInstall(ctx context.Context, path string, timeout time.Duration) error {
	dir, err := workdir.Read[State](ctx, path)
	if err != nil {
		return err
	}
	if err := awaitInstall(ctx, dir, timeout, func(change func(*Dir) error) error { return reopen(ctx, dir, change) }); err != nil {
		return err
	}
	note(ctx, dir, func(p *Progress) { p.BootstrapComplete, p.InstallComplete = true, true })
	slog.Info("The cluster is ready.")
	return announceAccess(path)
}

// awaitInstall gives one timeout to the milestone and what follows it.
func awaitInstall(ctx context.Context, dir *workdir.Snapshot[State], timeout time.Duration, locked locker) error {
	ctx, cancel := within(ctx, timeout)
	defer cancel()
	err := installComplete.await(ctx, dir, timeout)
	if err == nil && runsOpenShift(dir.State) {
		err = finishOpenShift(ctx, dir, locked)
	}
	if _, missed := errors.AsType[*ExitError](err); missed && runsOpenShift(dir.State) {
		return fmt.Errorf("%w\nThe cluster may yet finish; to go on waiting, run the command again", err)
	}
	return err
}

// await waits for the milestone. A timeout that is not zero replaces its conditions' limits.
func (m milestone) await(ctx context.Context, dir *workdir.Snapshot[State], timeout time.Duration) error {
	conditions, err := m.of(dir)
	if err != nil {
		return err
	}
	ctx, cancel := within(ctx, timeout)
	defer cancel()
	return m.missed.Wrap(wait.For(ctx, conditions...))
}

// within gives a context a deadline, unless the timeout is zero.
func within(ctx context.Context, timeout time.Duration) (context.Context, context.CancelFunc) {
	if timeout > 0 {
		return context.WithTimeout(ctx, timeout)
	}
	return context.WithCancel(ctx)
}

// check says what is missing right now, if anything.
func (m milestone) check(ctx context.Context, dir *workdir.Snapshot[State]) error {
	conditions, err := m.of(dir)
	for _, condition := range conditions {
		if err == nil {
			err = condition.Check(ctx)
		}
	}
	return err
}

func (m milestone) of(dir *workdir.Snapshot[State]) ([]wait.Condition, error) {
	api, err := openAPI(dir)
	if err != nil {
		return nil, err
	}
	milestones, own := platforms[dir.State.Platform].(platform.Milestones)
	if !own {
		milestones = openShiftMilestones{}
	}
	return m.conditions(milestones, dir.State.cluster(), api)
}

func openAPI(dir *workdir.Snapshot[State]) (*kube.Client, error) {
	kubeconfig := filepath.Join(dir.Path(), assets.KubeconfigPath)
	if _, err := os.Stat(kubeconfig); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no %s in %q; put it back, name the cluster's install directory with --dir, "+
			`or first run "slipway create cluster" or "slipway create ignition-configs"`, assets.KubeconfigPath, dir.Path())
	}
	return kube.Open(kubeconfig)
}

func announceAccess(dir string) error {
	kubeconfig, err := filepath.Abs(filepath.Join(dir, assets.KubeconfigPath))
	if err == nil {
		slog.Info("To use it with kubectl or oc, run: export KUBECONFIG=" + shellescape.Quote(kubeconfig))
	}
	return err
}
