package controller

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	certificatesv1 "k8s.io/api/certificates/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"slipway/internal/operator/membership"
	"slipway/internal/platform/local/plan"
)

var singleton = client.ObjectKey{Name: "cluster"}

func addTopology(m manager.Manager, api cluster) error {
	// A node's annotations and status change all the time, and do not matter here.
	edits := predicate.Or(predicate.LabelChangedPredicate{}, predicate.Funcs{UpdateFunc: func(e event.UpdateEvent) bool {
		node := e.ObjectNew.(*corev1.Node)
		return membership.IsMaster(node) && !equality.Semantic.DeepEqual(e.ObjectOld.(*corev1.Node).Spec, node.Spec)
	}})
	return builder.ControllerManagedBy(m).Named("topology").
		Watches(&corev1.Node{}, anything, builder.WithPredicates(edits)).
		Watches(&corev1.ConfigMap{}, anything).
		Watches(&certificatesv1.CertificateSigningRequest{}, anything).
		Watches(&configv1.Scheduler{}, anything).
		Watches(&configv1.Infrastructure{}, anything).
		Complete(api.whole(api.syncTopology))
}

func (c cluster) syncTopology(ctx context.Context) (time.Duration, error) {
	var scheduler configv1.Scheduler
	shape, errPlan := c.plan(ctx)
	nodes, errNodes := c.nodes(ctx)
	if err := errors.Join(errPlan, errNodes, client.IgnoreNotFound(c.Get(ctx, singleton, &scheduler))); err != nil {
		return 0, err
	}
	members := map[string]plan.Node{}
	for _, member := range shape.Members() {
		members[member.Name] = member
	}
	errs := []error{c.admit(ctx, shape, nodes)}
	// Readiness and cordons do not count, so that a drain or a reboot changes nothing.
	runWorkloads := 0
	for _, node := range nodes {
		member, planned := members[node.Name]
		if planned {
			errs = append(errs, c.changeNode(ctx, node, func(node *corev1.Node) { membership.Assign(node, member, scheduler.Spec.MastersSchedulable) }))
		}
		if member.Role != plan.Master || scheduler.Spec.MastersSchedulable {
			runWorkloads++
		}
	}
	return 0, errors.Join(append(errs, c.setTopology(ctx, runWorkloads))...)
}

// admit approves the signing requests of the nodes that the plan expects.
func (c cluster) admit(ctx context.Context, shape plan.Plan, nodes []*corev1.Node) error {
	joined := func(name string) bool {
		return slices.ContainsFunc(nodes, func(node *corev1.Node) bool { return node.Name == name })
	}
	var requests certificatesv1.CertificateSigningRequestList
	errs := []error{c.List(ctx, &requests)}
	for _, request := range pointersTo(requests.Items) {
		if !membership.Pending(request) {
			continue
		}
		node, objection := membership.Vet(shape, joined, request.Spec)
		if objection != nil {
			slog.Warn("Left a signing request pending", "name", request.Name, "reason", objection)
			continue
		}
		membership.Approve(request, node)
		errs = append(errs, c.SubResource("approval").Update(ctx, request))
	}
	return errors.Join(errs...)
}

func (c cluster) setTopology(ctx context.Context, runWorkloads int) error {
	topology := configv1.SingleReplicaTopologyMode
	if runWorkloads >= 2 {
		topology = configv1.HighlyAvailableTopologyMode
	}
	var infrastructure configv1.Infrastructure
	if err := c.Get(ctx, singleton, &infrastructure); err != nil || infrastructure.Status.InfrastructureTopology == topology {
		return client.IgnoreNotFound(err)
	}
	before := infrastructure.DeepCopy()
	infrastructure.Status.InfrastructureTopology = topology
	return c.Status().Patch(ctx, &infrastructure, client.MergeFrom(before))
}
