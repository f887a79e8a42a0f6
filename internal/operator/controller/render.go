package controller

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"
	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	operatorv1 "github.com/openshift/api/operator/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"slipway/internal/diag"
	"slipway/internal/machineconfig"
	"slipway/internal/machineconfig/nodestate"
	"slipway/internal/platform/local/nodeconfig"
)

// renderer sets each pool's target. The MachineConfigs that it publishes are
// never among its inputs, so it has no state to get wrong: one that is edited or deleted is put back.
type renderer struct {
	cluster
	// known holds users' MachineConfigs by resource version.
	known map[string]checked
}

func addRender(m manager.Manager, api cluster) error {
	edits := builder.WithPredicates(predicate.Or(predicate.GenerationChangedPredicate{}, predicate.LabelChangedPredicate{}, predicate.AnnotationChangedPredicate{}))
	return builder.ControllerManagedBy(m).Named("render").
		Watches(&mcfgv1.MachineConfig{}, anything).
		Watches(&corev1.Node{}, anything, builder.WithPredicates(predicate.LabelChangedPredicate{})).
		Watches(&mcfgv1.MachineConfigPool{}, anything, edits).
		Watches(&mcfgv1.ControllerConfig{}, anything, edits).
		Watches(&mcfgv1.KubeletConfig{}, anything, edits).
		Watches(&mcfgv1.ContainerRuntimeConfig{}, anything, edits).
		Complete(api.whole((&renderer{cluster: api}).sync))
}

func (r *renderer) sync(ctx context.Context) (time.Duration, error) {
	s, err := r.read(ctx)
	if err != nil {
		return 0, err
	}
	result := nodeconfig.Render(s.Inputs)
	nodes, err := r.nodes(ctx)
	errs := []error{err}
	for _, pool := range group(s.Pools, nodes) {
		errs = append(errs, r.retarget(ctx, s, pool, result.Pools[pool.Name]))
	}
	for _, config := range result.Generated {
		errs = append(errs, r.publish(ctx, s, config))
		delete(s.published, config.Name())
	}
	for _, stale := range s.published {
		if !nodeconfig.IsRendered(stale) {
			errs = append(errs, client.IgnoreNotFound(r.Delete(ctx, stale)))
		}
	}
	return 0, errors.Join(append(errs, r.reportOnInputs(ctx, s, result))...)
}

// retarget points a pool at its rendered config, or says on the pool why there is none.
func (r *renderer) retarget(ctx context.Context, s *snapshot, p *pool, result nodeconfig.PoolResult) error {
	pool, findings := p.MachineConfigPool, result.Findings
	// It is compared with what nodes really have: the last target may be one that none could take.
	compared := map[string]bool{}
	for _, node := range p.nodes {
		if current := s.published[stateOf(node)[nodestate.CurrentConfig]]; findings.Err() == nil && current != nil && current.Name != result.Name() && !compared[current.Name] {
			findings, compared[current.Name] = irreconcilable(current, result.Rendering), true
		}
	}
	if findings.Err() == nil {
		err := r.publish(ctx, s, result.Config)
		if err != nil && !tooLarge(err) {
			return err
		}
		findings = diag.From(err)
	}
	failure := summary(findings)
	if failure == "" {
		before := pool.DeepCopy()
		pool.Spec.Configuration = mcfgv1.MachineConfigPoolStatusConfiguration{ObjectReference: corev1.ObjectReference{Name: result.Name()}}
		for _, source := range result.Sources {
			pool.Spec.Configuration.Source = append(pool.Spec.Configuration.Source,
				corev1.ObjectReference{APIVersion: mcfgv1.GroupVersion.String(), Kind: machineconfig.Kind, Name: source.Name()})
		}
		if !equality.Semantic.DeepEqual(before.Spec, pool.Spec) {
			if err := r.Patch(ctx, pool, client.MergeFrom(before)); err != nil {
				return err
			}
		}
	} else {
		failure = "Failed to render configuration for pool " + pool.Name + ": " + failure
	}
	return r.changeStatus(ctx, pool, func() {
		setCondition(pool, mcfgv1.MachineConfigPoolRenderDegraded, failure != "", "", failure)
		setDegraded(pool)
	})
}

// tooLarge knows etcd's refusal, which the API server passes on as an internal error.
func tooLarge(err error) bool {
	return apierrors.IsRequestEntityTooLargeError(err) || strings.Contains(err.Error(), "too large") || strings.Contains(err.Error(), "larger than max")
}

// irreconcilable finds the changes that only a first boot could make, and the objects that ask for them.
func irreconcilable(previous *mcfgv1.MachineConfig, next machineconfig.Rendering) diag.List {
	impossible := func(older, newer *mcfgv1.MachineConfig) []machineconfig.Difference {
		// Both are read back from their JSON, as the daemon will read them.
		before, _ := machineconfig.FromObject(older)
		after, _ := machineconfig.FromObject(newer)
		update := machineconfig.Compare(before.WithoutHostSettings(), after.WithoutHostSettings(), operatorv1.NodeDisruptionPolicyConfig{})
		return slices.DeleteFunc(update.Differences, func(d machineconfig.Difference) bool { return d.Cost != machineconfig.Impossible })
	}
	var findings diag.List
	for _, difference := range impossible(previous, next.Object) {
		var names []string
		for _, source := range next.Sources {
			if slices.ContainsFunc(impossible(&mcfgv1.MachineConfig{}, source.Object), func(d machineconfig.Difference) bool { return d.What == difference.What }) {
				names = append(names, source.Name())
			}
		}
		findings = append(findings, diag.Finding{
			Position: diag.Position{File: "MachineConfig " + cmp.Or(strings.Join(names, ", "), "that was removed")}, Severity: diag.Error,
			Field: difference.What, Problem: "cannot change on running nodes: " + difference.Detail, Fix: "undo the change",
		})
	}
	return findings
}

func (r *renderer) publish(ctx context.Context, s *snapshot, config machineconfig.Config) error {
	wanted, existing := nodeconfig.Published(config), s.published[config.Name()]
	if existing == nil {
		return r.Create(ctx, wanted)
	}
	// The API server orders a config's keys in its own way.
	have, _ := json.Marshal(existing.Spec)
	want, _ := json.Marshal(wanted.Spec)
	if jsonpatch.Equal(have, want) && maps.Equal(existing.Labels, wanted.Labels) {
		return nil
	}
	wanted.ResourceVersion = existing.ResourceVersion
	return r.Update(ctx, wanted)
}
