package daemon

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"os"
	"time"

	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	operatorv1 "github.com/openshift/api/operator/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"slipway/internal/kube"
	"slipway/internal/machineconfig"
	"slipway/internal/machineconfig/disk"
	"slipway/internal/machineconfig/nodestate"
)

const (
	configsPath = "/apis/machineconfiguration.openshift.io/v1/machineconfigs/"
	policyPath  = "/apis/operator.openshift.io/v1/machineconfigurations/cluster"

	defaultPatience = 2 * time.Minute
	drainPatience   = time.Hour
)

// sync takes the next step towards the node's desired config. It keeps nothing
// in memory between steps, so the controller may change its mind at any of them.
func (d *daemon) sync(ctx context.Context, seen observation) error {
	node, err := d.readNode(ctx)
	if err != nil {
		return err
	}
	state, current := nodestate.State(node.Annotations), d.journal.Current.Name()
	desired := cmp.Or(state[nodestate.DesiredConfig], current)
	if failed := d.journal.Update; failed != nil {
		if failed.To.Name == desired && !seen.forced {
			return d.rest(ctx, state, status{nodestate.Degraded, "RolledBack", fmt.Sprintf("rolled back from %s: %s", desired, failed.Failure)})
		}
		if err := d.journal.Forget(); err != nil {
			return diskError{err}
		}
	}
	if !seen.forced {
		if seen.drift == "" {
			if err := root.EnablementDrift(d.journal.Current); err != nil {
				seen.drift = err.Error()
			}
		}
		if seen.drift != "" {
			return d.rest(ctx, state, status{
				nodestate.Degraded, "ConfigDriftDetected",
				fmt.Sprintf("config drift from %s: %s; undo the change, or create %s", current, seen.drift, machineconfig.ForceFile),
			})
		}
		if desired == current {
			return d.rest(ctx, state, status{})
		}
	}
	return d.update(ctx, state, desired, seen.forced)
}

// update checks a config, has the node drained if the change needs that, and applies it.
func (d *daemon) update(ctx context.Context, state nodestate.State, desired string, forced bool) error {
	object, errObject := kube.Get[mcfgv1.MachineConfig](ctx, d.client, configsPath+desired)
	policy, errPolicy := kube.Get[operatorv1.MachineConfiguration](ctx, d.client, policyPath)
	if apierrors.IsNotFound(errPolicy) {
		errPolicy = nil
	}
	if err := cmp.Or(errObject, errPolicy); err != nil {
		return err
	}
	change, err := d.assess(&object, policy.Spec.NodeDisruptionPolicy, forced)
	if err != nil {
		return d.rest(ctx, state, status{nodestate.Unreconcilable, "FailedToReconcile", fmt.Sprintf("cannot apply %s: %s", desired, err)})
	}
	if request := nodestate.Drain + desired; change.Cost >= machineconfig.Drain && (state[nodestate.DesiredDrain] != request || !state.Answered()) {
		return d.awaitDrain(ctx, state, request)
	}
	if err := d.report(ctx, state, status{phase: nodestate.Working}, nil); err != nil {
		return err
	}

	slog.Info("Applying a config", "name", desired, "cost", change.Cost)
	patience, err := time.ParseDuration(state[nodestate.RollBackAfter])
	if err != nil {
		patience = defaultPatience
	}
	_ = os.Remove(machineconfig.ForceFile) // there mostly is none
	err = d.journal.Begin(disk.Update{
		To: &object, Reboot: change.Cost == machineconfig.Reboot, Steps: change.Steps(), BootID: d.bootID, Patience: patience,
	})
	if err == nil {
		err = d.conclude(ctx)
	}
	if err != nil {
		return diskError{err}
	}
	return d.sync(ctx, d.observe())
}

// assess says what a config will cost, or why it cannot be applied. It changes nothing.
func (d *daemon) assess(object *mcfgv1.MachineConfig, policy operatorv1.NodeDisruptionPolicyConfig, forced bool) (machineconfig.Update, error) {
	config, findings := machineconfig.FromObject(object)
	if err := findings.Err(); err != nil {
		return machineconfig.Update{}, err
	}
	change := machineconfig.Compare(d.journal.Current.WithoutHostSettings(), config.WithoutHostSettings(), policy)
	if forced {
		change = machineconfig.Update{Cost: machineconfig.Reboot}
	}
	for _, difference := range change.Differences {
		if difference.Cost == machineconfig.Impossible {
			return change, fmt.Errorf("%s cannot change: %s", difference.What, difference.Detail)
		}
	}
	return change, root.Check(config)
}

func (d *daemon) awaitDrain(ctx context.Context, state nodestate.State, request string) error {
	if state[nodestate.DesiredDrain] != request || d.drainAsked.IsZero() {
		d.drainAsked = time.Now()
	}
	now := status{phase: nodestate.Working}
	if time.Since(d.drainAsked) > drainPatience {
		now = status{nodestate.Degraded, "FailedToDrain", "the drain has taken over an hour: " + state[nodestate.DrainBlocker]}
	}
	return d.report(ctx, state, now, nodestate.State{nodestate.DesiredDrain: request})
}
