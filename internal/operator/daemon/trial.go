package daemon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os/exec"
	"slices"
	"time"

	"slipway/internal/health"
	"slipway/internal/kube"
	"slipway/internal/machineconfig"
	"slipway/internal/machineconfig/disk"
	"slipway/internal/platform/local/nodeconfig"
	"slipway/internal/wait"
)

// maxTrialBoots ends a trial that never reaches its deadline because the node keeps rebooting.
const maxTrialBoots = 3

var prober = health.NewProber(nil)

// conclude sees through an update whose files are in place, to a commit or a
// roll-back. It needs no API for the latter. If it reboots, it returns only as the node goes down.
func (d *daemon) conclude(ctx context.Context) error {
	update := d.journal.Update
	if update != nil && update.Stage == disk.OnTrial {
		failure := d.activate(ctx, update)
		if failure == nil && (update.Reboot || len(update.Steps) > 0) {
			failure = d.try(ctx, update)
		}
		if failure == nil { // A config that the node itself alters at each boot could never stay in order.
			failure = root.Drift(d.journal.Next())
		}
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case failure == nil:
			return d.journal.Commit()
		}
		slog.Warn("Rolling back", "from", update.To.Name, "because", failure)
		if err := d.journal.Undo(failure.Error(), d.bootID); err != nil {
			return err
		}
	}
	if update != nil && update.Stage == disk.Undone {
		if err := d.activate(ctx, update); ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			slog.Warn("A step failed after the roll-back", "error", err)
		}
		return d.journal.Enter(disk.Failed)
	}
	return nil
}

// activate makes the files on the disk take effect.
func (d *daemon) activate(ctx context.Context, update *disk.Update) error {
	if update.Reboot {
		if update.BootID != d.bootID {
			return nil
		}
		// This fails if the node is going down already, so the end of ctx is what tells.
		err := systemctl(ctx, "reboot")
		return cmp.Or(wait.Sleep(ctx, update.Patience+time.Minute), errors.Join(errors.New("the node did not reboot"), err))
	}
	ctx, cancel := context.WithTimeout(ctx, update.Patience)
	defer cancel()
	var errs []error
	for _, step := range update.Steps {
		switch {
		case step.Unit == "":
			errs = append(errs, systemctl(ctx, step.Verb))
		case root.HasUnit(step.Unit):
			errs = append(errs, systemctl(ctx, step.Verb, "--", step.Unit))
		default: // It has left the config or, like CRI-O in the default policy, was never here.
			_ = systemctl(ctx, "stop", "--", step.Unit)
		}
	}
	return errors.Join(errs...)
}

func systemctl(ctx context.Context, args ...string) error {
	return disk.Run(exec.CommandContext(ctx, "systemctl", args...))
}

// try returns nil once the node works on the config that is on trial.
func (d *daemon) try(ctx context.Context, update *disk.Update) error {
	if !slices.Contains(update.TrialBoots, d.bootID) {
		update.TrialBoots = append(update.TrialBoots, d.bootID)
		if err := d.journal.Enter(disk.OnTrial); err != nil {
			return err
		}
	}
	if len(update.TrialBoots) > maxTrialBoots {
		return fmt.Errorf("the node rebooted %d times without becoming Ready", maxTrialBoots)
	}
	// Without a reboot, the Node may still show what the last kubelet said, so a new one has to last a while.
	var steady time.Duration
	if !update.Reboot && slices.ContainsFunc(update.Steps, func(step machineconfig.Step) bool { return step.Unit == "kubelet.service" }) {
		steady = 5 * time.Second
	}
	lastFailure := time.Now()
	return wait.For(ctx, wait.Condition{Goal: "the node to be Ready", Limit: update.Patience + steady, Interval: pollEvery, Check: func(ctx context.Context) error {
		err := d.checkNode(ctx)
		if err != nil {
			lastFailure = time.Now()
		} else if time.Since(lastFailure) < steady {
			err = errors.New("the kubelet has not stayed up")
		}
		return err
	}})
}

func (d *daemon) checkNode(ctx context.Context) error {
	if err := d.checkServices(ctx); err != nil {
		return err
	}
	node, err := d.readNode(ctx)
	if err == nil && (node.Status.NodeInfo.BootID != d.bootID || !kube.NodeReady(node)) {
		return errors.New("the kubelet does not report it Ready")
	}
	return err
}

// checkServices asks on the node itself, since the API shows a node as Ready for a while after
// its kubelet has gone. A master must also be back in the control plane before the next one leaves it.
func (d *daemon) checkServices(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	for name, url := range nodeconfig.HealthChecks(d.journal.Current) {
		if err := prober.Check(ctx, url); err != nil {
			return fmt.Errorf("%s is not healthy: %w", name, err)
		}
	}
	return nil
}
