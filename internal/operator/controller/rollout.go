package controller

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"slipway/internal/machineconfig"
	"slipway/internal/machineconfig/nodestate"
	"slipway/internal/operator/membership"
	"slipway/internal/platform/local/nodeconfig"
)

// waitingTaint steers evicted pods to nodes that have had their update, so that they move only once.
var waitingTaint = corev1.Taint{Key: "UpdateInProgress", Effect: corev1.TaintEffectPreferNoSchedule}

// rollout hands pools' targets to their nodes.
type rollout struct {
	cluster
	// hostSettings are those of each rendered config that is a target.
	hostSettings map[string][]string
}

func addRollout(m manager.Manager, api cluster) error {
	return builder.ControllerManagedBy(m).Named("rollout").
		Watches(&corev1.Node{}, anything).
		Watches(&mcfgv1.MachineConfigPool{}, anything).
		Watches(&mcfgv1.MachineConfig{}, anything).
		Complete(api.whole((&rollout{cluster: api}).sync))
}

func (r *rollout) sync(ctx context.Context) (again time.Duration, err error) {
	var objects mcfgv1.MachineConfigPoolList
	var configs mcfgv1.MachineConfigList
	nodes, errNodes := r.nodes(ctx)
	if err := errors.Join(errNodes, r.List(ctx, &objects), r.List(ctx, &configs, client.UnsafeDisableDeepCopy)); err != nil {
		return 0, err
	}
	rendered := slices.DeleteFunc(pointersTo(configs.Items), func(config *mcfgv1.MachineConfig) bool { return !nodeconfig.IsRendered(config) })
	r.noteHostSettings(rendered)

	pools := group(pointersTo(objects.Items), nodes)
	var errs []error
	for _, p := range pools {
		redirected, fresh := p.next(r.self)
		var hold error
		if len(fresh) > 0 {
			hold = r.checkQuorum(ctx, fresh[0], nodes)
		}
		if hold != nil {
			fresh, again = nil, time.Second
		}
		// The status comes first, so that nobody sees a node at work in a pool that says it is updated.
		errs = append(errs, r.changeStatus(ctx, p.MachineConfigPool, func() { p.tally(r.hostSettings[p.target()], hold) }))
		errs = append(errs, r.advance(ctx, p, append(redirected, fresh...)))
	}
	collectAfter, err := r.collect(ctx, rendered, pools, nodes)
	return cmp.Or(again, collectAfter), errors.Join(append(errs, err)...)
}

// noteHostSettings reads each rendered config once: its name stands for its contents.
func (r *rollout) noteHostSettings(rendered []*mcfgv1.MachineConfig) {
	known := map[string][]string{}
	for _, object := range rendered {
		settings, found := r.hostSettings[object.Name]
		if !found {
			config, _ := machineconfig.FromObject(object) // it was checked when it was rendered
			settings = config.HostSettings()
		}
		known[object.Name] = settings
	}
	r.hostSettings = known
}

// advance gives the target to the chosen nodes, and taints those that still wait for it.
func (r *rollout) advance(ctx context.Context, p *pool, chosen []*corev1.Node) error {
	for _, node := range chosen {
		err := r.changeNode(ctx, node, func(node *corev1.Node) {
			annotate(node, nodestate.DesiredConfig, p.target())
			annotate(node, nodestate.RollBackAfter, p.Annotations[nodestate.RollBackAfter])
			membership.SetTaint(node, waitingTaint, false)
		})
		if err != nil {
			return err
		}
	}
	for _, node := range p.nodes {
		probe := corev1.Node{Spec: node.Spec}
		if !slices.Contains(chosen, node) && membership.SetTaint(&probe, waitingTaint, p.waiting(node)) {
			if err := r.changeNode(ctx, node, func(node *corev1.Node) { node.Spec.Taints = probe.Spec.Taints }); err != nil {
				return err
			}
		}
	}
	return nil
}

// collect deletes the rendered configs that no pool and no node refers to, and says when to look again.
func (r *rollout) collect(ctx context.Context, rendered []*mcfgv1.MachineConfig, pools []*pool, nodes []*corev1.Node) (again time.Duration, err error) {
	// A config is published just before it becomes a target.
	const grace = 5 * time.Second
	used := map[string]bool{}
	for _, p := range pools {
		used[p.target()], used[p.Status.Configuration.Name] = true, true
	}
	for _, node := range nodes {
		state := stateOf(node)
		if !state.Known() { // It may have booted with any of them.
			return 0, nil
		}
		used[state[nodestate.CurrentConfig]], used[state[nodestate.DesiredConfig]] = true, true
	}
	for _, config := range rendered {
		switch {
		case used[config.Name]:
		case time.Since(config.CreationTimestamp.Time) < grace:
			again = grace
		default:
			err = errors.Join(err, client.IgnoreNotFound(r.Delete(ctx, config)))
		}
	}
	return again, err
}
