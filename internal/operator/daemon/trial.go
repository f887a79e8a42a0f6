package daemon

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"slipway/internal/health"
	"slipway/internal/kube"
	"slipway/internal/machineconfig/disk"
	"slipway/internal/platform/local/nodeconfig"
	"slipway/internal/wait"
)

// maxTrialBoots ends a trial that never reaches its deadline because the node keeps rebooting.
const maxTrialBoots = 3

var prober = health.NewProber(nil)

// absentUnits are in OpenShift's default disruption policy, and not on these nodes.
var absentUnits = []string{"crio.service", "coreos-update-ca-trust.service"}

// conclude sees through an update whose files are in place, to a commit or a
// roll-back. It needs no API for the latter. If it reboots, it returns only as the node goes down.
func (d *daemon) conclude(ctx context.Context) error {
	update := d.journal.Update
	if update != nil && update.Stage == disk.OnTrial {
		failure := d.activate(ctx, update)
		if failure == nil && (update.Reboot || len(update.Steps) > 0) {
			failure = d.try(ctx, update)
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
		} else if err != nil { // such as for a unit that only the new config had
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
		err := disk.Run(ctx, "systemctl", "reboot")
		sleep(ctx, update.Patience+defaultPatience)
		return errors.Join(errors.New("the node did not reboot"), err)
	}
	ctx, cancel := context.WithTimeout(ctx, update.Patience)
	defer cancel()
	var errs []error
	for _, step := range update.Steps {
		switch {
		case step.Unit == "":
			errs = append(errs, disk.Run(ctx, "systemctl", step.Verb))
		case !slices.Contains(absentUnits, step.Unit):
			errs = append(errs, disk.Run(ctx, "systemctl", step.Verb, "--", step.Unit))
		}
	}
	return errors.Join(errs...)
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
	return wait.For(ctx, wait.Condition{Goal: "the node to be Ready", Limit: update.Patience, Interval: pollEvery, Check: func(ctx context.Context) error {
		if err := d.checkServices(ctx); err != nil {
			return err
		}
		node, err := d.readNode(ctx)
		if err == nil && (node.Status.NodeInfo.BootID != d.bootID || !kube.NodeReady(node)) {
			return errors.New("the kubelet does not report it Ready")
		}
		return err
	}})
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
