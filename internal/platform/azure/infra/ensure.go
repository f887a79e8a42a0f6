package infra

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"

	"slipway/internal/platform/azure/account"
	"slipway/internal/platform/azure/layout"
	"slipway/internal/platform/cloud"
)

// The provisioning states in which no operation is running. A resource that has no state is never in another.
const (
	succeeded = "Succeeded"
	failed    = "Failed"
	canceled  = "Canceled"
)

// resource describes something in the cluster's group that one PUT makes.
type resource[T any] struct {
	kind cloud.Kind
	name string
	// after lists what it needs, beside the group.
	after []*cloud.Step
	endpoint[T]
	// want is the whole of it.
	want T
	// prepare, if set, adds to the body what is known only when it is time to write. It gets what is there, or nil.
	prepare func(ctx context.Context, body, have *T) error
	// differs, if set, says how one that exists contradicts the documents.
	differs func(have T) string
	// stuck, if set, adds the way out to the error of a write that has left it broken.
	stuck func(error) error
}

// envelope is what all resources have in common.
type envelope struct {
	Etag       string
	Tags       layout.Tags
	Properties struct{ ProvisioningState string }
}

func (e envelope) broken() bool {
	return e.Properties.ProvisioningState == failed || e.Properties.ProvisioningState == canceled
}

func (e envelope) busy() bool {
	return e.Properties.ProvisioningState != "" && e.Properties.ProvisioningState != succeeded && !e.broken()
}

// sighting is what a look for a resource found.
type sighting[T any] struct {
	envelope
	// have is nil if there is none.
	have *T
	// body is what to write, unless the resource is complete.
	body     T
	complete bool
}

// ensure puts a resource in the plan.
func ensure[T any](b *builder, r resource[T]) *cloud.Made[T] {
	var seen *sighting[T]
	find := func(ctx context.Context) (value T, found bool, err error) {
		if seen, err = r.look(ctx, b); err != nil || !seen.complete {
			return value, false, err
		}
		return *seen.have, true, nil
	}
	create := func(ctx context.Context) (T, error) {
		again := false
		made, err := insist(ctx, func() (T, error) {
			if again {
				if value, found, err := find(ctx); found || err != nil {
					return value, err
				}
			}
			again = true
			return r.write(ctx, seen)
		})
		if err != nil && r.stuck != nil {
			if left, _ := as[envelope](r.get(ctx)); left.broken() { // What cannot be read is not known to be broken.
				err = r.stuck(err)
			}
		}
		return made, err
	}
	seen = &sighting[T]{body: r.want}
	return add(b, cloud.Resource[T]{Kind: r.kind, Name: r.name, After: r.after, Find: find, Create: create})
}

// add puts in the plan something that needs the group. In a supplied group, even a first run looks before it writes.
func add[T any](b *builder, r cloud.Resource[T]) *cloud.Made[T] {
	if b.supplied {
		r.After = append(slices.Clip(r.After), b.home)
	} else {
		r.In = append(slices.Clip(r.In), b.home)
	}
	return cloud.Add(b.plan, r)
}

// effect describes something that has no provisioning state, and no value that later steps need.
type effect struct {
	kind      cloud.Kind
	name      string
	in, after []*cloud.Step
	find      func(context.Context) (bool, error)
	// create is repeated while its error is one that passes.
	create func(context.Context) error
}

func (e effect) resource() cloud.Resource[struct{}] {
	return cloud.Resource[struct{}]{
		Kind: e.kind, Name: e.name, In: e.in, After: e.after,
		Find: func(ctx context.Context) (struct{}, bool, error) {
			found, err := e.find(ctx)
			return struct{}{}, found, account.Explain(err)
		},
		Create: func(ctx context.Context) (struct{}, error) {
			return insist(ctx, func() (struct{}, error) { return struct{}{}, e.create(ctx) })
		},
	}
}

// bring puts in the plan an effect that needs the group.
func (b *builder) bring(e effect) *cloud.Step { return add(b, e.resource()).Step }

// look reads a resource once any operation that an earlier run began on it has ended.
func (r resource[T]) look(ctx context.Context, b *builder) (*sighting[T], error) {
	var seen *sighting[T]
	err := lookPace.Poll(ctx, func(ctx context.Context) (bool, error) {
		seen = &sighting[T]{body: r.want}
		have, err := r.get(ctx)
		if found, err := exists(err); !found {
			return true, err
		}
		seen.have = &have
		seen.envelope, err = as[envelope](have, nil)
		return !seen.busy() || b.order.DryRun, err
	})
	if err != nil || seen.have == nil {
		return seen, err
	}
	if !seen.Tags.OwnedBy(b.names.InfraID) {
		return seen, errors.New("the group has one of that name which is not the cluster's; remove it, or install into another group")
	}
	if r.differs != nil {
		if difference := r.differs(*seen.have); difference != "" {
			return seen, fmt.Errorf(`%s; undo the change, or run "slipway destroy cluster" and start again`, difference)
		}
	}
	var lacking bool
	seen.body, lacking, err = overlay(r.want, *seen.have)
	seen.complete = !lacking && !seen.broken()
	return seen, err
}

// write makes a resource, or mends one provided that nobody has changed it since it was seen.
func (r resource[T]) write(ctx context.Context, seen *sighting[T]) (made T, err error) {
	if r.prepare != nil {
		if err := r.prepare(ctx, &seen.body, seen.have); err != nil {
			return made, err
		}
	}
	conditional := ctx
	if seen.Etag != "" && r.kind != kindMachine { // A machine has no children to lose, and prepare may have deleted it.
		conditional = policy.WithHTTPHeader(ctx, http.Header{"If-Match": {seen.Etag}})
	}
	wait, err := r.put(conditional, seen.body)
	if err != nil {
		return made, err
	}
	return wait(ctx, paceOf(r.kind))
}
