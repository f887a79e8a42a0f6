package controller

import (
	"context"
	"encoding/json"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"slipway/internal/platform/local/plan"
	"slipway/internal/platform/local/seed"
)

// cluster is the controllers' way to the API. Reads come from the cache, unless they go through live.
type cluster struct {
	client.Client
	live client.Reader
	// self is the name of the node that we run on.
	self string
}

// anything makes each event a request for the one reconciliation that covers all objects. Bursts then cost one pass.
var anything = handler.EnqueueRequestsFromMapFunc(func(context.Context, client.Object) []reconcile.Request {
	return []reconcile.Request{{NamespacedName: client.ObjectKey{Name: "cluster"}}}
})

// whole adapts such a reconciliation, which says when it wants to run again, if ever.
func (c cluster) whole(sync func(context.Context) (time.Duration, error)) reconcile.Func {
	const quickRetries = 10
	failures := 0
	return func(ctx context.Context, _ reconcile.Request) (reconcile.Result, error) {
		if _, err := c.plan(ctx); apierrors.IsNotFound(err) { // The bootstrap node has yet to hand over.
			return reconcile.Result{RequeueAfter: 20 * time.Millisecond}, nil
		}
		again, err := sync(ctx)
		failures++
		switch {
		case err == nil:
			failures = 0
		case failures <= quickRetries && (apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err)):
			again = 20 * time.Millisecond // The cache was behind.
		default:
			// The default back-off grows to a quarter of an hour, which a short outage should not earn.
			log.FromContext(ctx).Error(err, "Trying again")
			again = time.Second
		}
		return reconcile.Result{RequeueAfter: again}, nil
	}
}

func (c cluster) plan(ctx context.Context) (shape plan.Plan, err error) {
	var stored corev1.ConfigMap
	if err := c.Get(ctx, client.ObjectKey{Namespace: seed.Namespace, Name: seed.PlanName}, &stored); err != nil {
		return shape, err
	}
	return shape, json.Unmarshal([]byte(stored.Data[seed.Key]), &shape)
}

// nodes returns the cache's own objects, which must not be changed.
func (c cluster) nodes(ctx context.Context) ([]*corev1.Node, error) {
	var list corev1.NodeList
	err := c.List(ctx, &list, client.UnsafeDisableDeepCopy)
	return pointersTo(list.Items), err
}

func pointersTo[T any](items []T) []*T {
	pointers := make([]*T, len(items))
	for i := range items {
		pointers[i] = &items[i]
	}
	return pointers
}

// changeNode patches a node, unless it has changed since it was read or edit changes nothing.
// It returns once the cache has the change, so that the next pass cannot spend the same budget twice.
func (c cluster) changeNode(ctx context.Context, node *corev1.Node, edit func(*corev1.Node)) error {
	edited := node.DeepCopy()
	edit(edited)
	if equality.Semantic.DeepEqual(node, edited) {
		return nil
	}
	if err := c.Patch(ctx, edited, client.MergeFromWithOptions(node, client.MergeFromWithOptimisticLock{})); err != nil {
		return err
	}
	return wait.PollUntilContextTimeout(ctx, time.Millisecond, time.Minute, true, func(ctx context.Context) (bool, error) {
		var cached corev1.Node
		err := c.Get(ctx, client.ObjectKeyFromObject(node), &cached, client.UnsafeDisableDeepCopy)
		return cached.ResourceVersion != node.ResourceVersion, err
	})
}

// annotate sets an annotation, or removes it when the value is empty.
func annotate(node *corev1.Node, key, value string) {
	delete(node.Annotations, key)
	if value != "" {
		metav1.SetMetaDataAnnotation(&node.ObjectMeta, key, value)
	}
}
