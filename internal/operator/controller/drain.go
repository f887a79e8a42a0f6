package controller

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"slipway/internal/machineconfig/nodestate"
)

const drainEvery = 500 * time.Millisecond

func addDrain(m manager.Manager, api cluster) error {
	return builder.ControllerManagedBy(m).Named("drain").Watches(&corev1.Node{}, anything).Complete(api.whole(api.answerDaemons))
}

// answerDaemons takes each node's request a step further.
func (c cluster) answerDaemons(ctx context.Context) (again time.Duration, err error) {
	nodes, err := c.nodes(ctx)
	for _, node := range nodes {
		if !stateOf(node).Answered() {
			again, err = drainEvery, errors.Join(err, c.answer(ctx, node))
		}
	}
	return again, err
}

func (c cluster) answer(ctx context.Context, node *corev1.Node) error {
	state := stateOf(node)
	reply := func(cordoned, done bool, blocker error) error {
		return c.changeNode(ctx, node, func(node *corev1.Node) {
			node.Spec.Unschedulable = cordoned
			annotate(node, nodestate.DrainBlocker, "")
			if blocker != nil {
				annotate(node, nodestate.DrainBlocker, blocker.Error())
			}
			// The last answer goes at once. If this request is given up, the next may read like the one before it.
			annotate(node, nodestate.LastAppliedDrain, "")
			if done {
				annotate(node, nodestate.LastAppliedDrain, state[nodestate.DesiredDrain])
			}
		})
	}
	// They are read anew for each node, since the last one may just have been let go.
	nodes, err := c.nodes(ctx)
	switch {
	case err != nil:
		return err
	case !state.WantsDrain():
		return reply(false, true, nil)
	case len(nodes) == 1: // Its pods have nowhere to go.
		return reply(node.Spec.Unschedulable, true, nil)
	}
	// Every reboot is asked for here, a forced one too, so this is what guards etcd.
	if blocker := c.checkQuorum(ctx, node, nodes); blocker != nil {
		return reply(node.Spec.Unschedulable, false, blocker)
	}
	if !node.Spec.Unschedulable {
		return reply(true, false, nil)
	}
	left, blocker := c.evict(ctx, node)
	return reply(true, left == 0 && blocker == nil, blocker)
}

// evict asks for the eviction of each pod that has to go. It returns how many are still there, and the first refusal.
func (c cluster) evict(ctx context.Context, node *corev1.Node) (left int, blocker error) {
	var pods corev1.PodList
	if err := c.live.List(ctx, &pods, client.MatchingFields{"spec.nodeName": node.Name}); err != nil {
		return 0, fmt.Errorf("its pods cannot be listed: %w", err)
	}
	for _, pod := range pointersTo(pods.Items) {
		if stays(pod, node) {
			continue
		}
		left++
		if pod.DeletionTimestamp != nil {
			if blocker == nil && time.Since(pod.DeletionTimestamp.Time) > time.Minute {
				blocker = fmt.Errorf("the pod %s/%s does not go away", pod.Namespace, pod.Name)
			}
			continue
		}
		err := client.IgnoreNotFound(c.SubResource("eviction").Create(ctx, pod, &policyv1.Eviction{}))
		if cause, found := apierrors.StatusCause(err, policyv1.DisruptionBudgetCause); found {
			err = errors.New(cause.Message)
		}
		if err != nil && blocker == nil {
			blocker = fmt.Errorf("the pod %s/%s cannot be evicted: %w", pod.Namespace, pod.Name, err)
		}
	}
	return left, blocker
}

// stays is true of a pod that belongs to its node, and of one that came in spite of the cordon, as its replacement would.
func stays(pod *corev1.Pod, node *corev1.Node) bool {
	if owner := metav1.GetControllerOf(pod); owner != nil && (owner.Kind == "DaemonSet" || owner.Kind == "Node") {
		return true
	}
	return slices.ContainsFunc(node.Spec.Taints, func(taint corev1.Taint) bool {
		return taint.Key == corev1.TaintNodeUnschedulable && taint.TimeAdded != nil && pod.CreationTimestamp.After(taint.TimeAdded.Time)
	})
}
