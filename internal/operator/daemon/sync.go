package daemon

import (
	"cmp"
	"context"
	"errors"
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

	drainPatience = time.Hour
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
	if desired != current || seen.forced {
		return d.update(ctx, state, desired, seen.forced)
	}
	if seen.drift != "" {
		return d.rest(ctx, state, d.drifted(errors.New(seen.drift)))
	}
	if drift := d.enablementDrift(); drift != nil {
		return d.rest(ctx, state, d.drifted(drift))
	}
	return d.rest(ctx, state, status{})
}

func (d *daemon) drifted(drift error) status {
	return status{
		nodestate.Degraded, "ConfigDriftDetected",
		fmt.Sprintf("config drift from %s: %s; undo the change, or create %s", d.journal.Current.Name(), drift, machineconfig.ForceFile),
	}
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
	config, findings := machineconfig.FromObject(&object)
	if drift := root.LastingDrift(d.journal.Current, config); drift != nil && !forced {
		return d.rest(ctx, state, d.drifted(drift))
	}
	change, err := d.assess(config, policy.Spec.NodeDisruptionPolicy, forced)
	if err := cmp.Or(findings.Err(), err); err != nil {
		return d.rest(ctx, state, status{nodestate.Unreconcilable, "FailedToReconcile", fmt.Sprintf("cannot apply %s: %s", desired, err)})
	}
	if request := nodestate.Drain + desired; change.Cost >= machineconfig.Drain && (state[nodestate.DesiredDrain] != request || !state.Answered()) {
		return d.awaitDrain(ctx, state, request)
	}
	if err := d.report(ctx, state, status{phase: nodestate.Working}, nil); err != nil {
		return err
	}

	slog.Info("Applying a config", "name", desired, "cost", change.Cost)
	patience, _ := state.Patience()        // the controller passes on only a valid one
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
func (d *daemon) assess(config machineconfig.Config, policy operatorv1.NodeDisruptionPolicyConfig, forced bool) (machineconfig.Update, error) {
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
