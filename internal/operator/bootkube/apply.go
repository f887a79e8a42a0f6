package bootkube

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway/internal/document"
	"slipway/internal/kube"
	"slipway/internal/wait"
)

const parallelCreates = 4

// applier creates objects. It merges into one that exists already, such as the
// default Namespace, and as in OpenShift it writes an object's status too.
// It does not work out an order: what fails for want of
// a namespace or a CRD is tried again in the next round.
type applier struct {
	api     *kube.Client
	pending document.Set
}

// round tries each pending object once, and returns nil when none is left.
func (a *applier) round(ctx context.Context) error {
	served := map[string]func() (metav1.APIResourceList, error){}
	errs := make([]error, len(a.pending))
	var group errgroup.Group
	group.SetLimit(parallelCreates)
	for i, object := range a.pending {
		if served[object.APIVersion] == nil {
			served[object.APIVersion] = sync.OnceValues(func() (metav1.APIResourceList, error) {
				return kube.Get[metav1.APIResourceList](ctx, a.api, groupPath(object))
			})
		}
		discover := served[object.APIVersion]
		group.Go(func() error {
			resources, err := discover()
			if errs[i] = err; err == nil || apierrors.IsNotFound(err) {
				errs[i] = a.create(ctx, object, resources.APIResources)
			}
			return nil
		})
	}
	_ = group.Wait() // the errors are in errs

	var left document.Set
	var first error
	for i, object := range a.pending {
		if errs[i] == nil {
			continue
		}
		err := fmt.Errorf("%s: cannot create %s: %w", object.Position, object.Key, errs[i])
		if apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) || apierrors.IsRequestEntityTooLargeError(err) {
			return wait.Hopeless(err)
		}
		left, first = append(left, object), cmp.Or(first, err)
	}
	// An error is news only once rounds stop getting anywhere.
	if first != nil && len(left) < len(a.pending) {
		first = fmt.Errorf("objects still to be created: %d", len(left))
	}
	a.pending = left
	return first
}

func (a *applier) create(ctx context.Context, object *document.Object, resources []metav1.APIResource) error {
	index := slices.IndexFunc(resources, func(r metav1.APIResource) bool {
		return r.Kind == object.Kind && !strings.Contains(r.Name, "/")
	})
	if index < 0 {
		return fmt.Errorf("the cluster does not serve that kind in %s", object.APIVersion)
	}
	resource := resources[index]
	collection := path.Join(groupPath(object), resource.Name)
	if resource.Namespaced {
		collection = path.Join(groupPath(object), "namespaces", cmp.Or(object.Namespace, metav1.NamespaceDefault), resource.Name)
	}
	self := path.Join(collection, object.Name)
	err := kube.Create(ctx, a.api, collection, json.RawMessage(object.JSON))
	// Creating a Service again fails as invalid, for its address, and not as a duplicate.
	if apierrors.IsAlreadyExists(err) || apierrors.IsInvalid(err) && a.api.Check(ctx, self) == nil {
		// A pod that we made before a restart cannot be patched with its own manifest, and need not be.
		if err = kube.Patch(ctx, a.api, self, json.RawMessage(object.JSON)); apierrors.IsInvalid(err) {
			slog.Warn("Left an existing object as it is", "object", object.Key, "reason", err)
			err = nil
		}
	}
	if err != nil {
		return err
	}

	var fields struct {
		Status map[string]json.RawMessage `json:"status"`
	}
	separate := slices.ContainsFunc(resources, func(r metav1.APIResource) bool { return r.Name == resource.Name+"/status" })
	// The status of Kubernetes' own kinds is their controllers' business.
	if !separate || !isOpenShift(object.Group) {
		return nil
	}
	if err := json.Unmarshal(object.JSON, &fields); err != nil || len(fields.Status) == 0 {
		return err
	}
	return kube.Patch(ctx, a.api, self+"/status", fields)
}

func groupPath(object *document.Object) string {
	if object.Group == "" {
		return "/api/" + object.APIVersion
	}
	return "/apis/" + object.APIVersion
}
