package infra

import (
	"context"
	"fmt"
	"slices"

	"slipway/internal/platform/aws/account"
	"slipway/internal/platform/cloud"
)

// unique describes a resource that has no client token, so that AWS would make a second, given the same call.
type unique[T any] struct {
	kind cloud.Kind
	name string
	list lister[T]
	// fits, if set, checks one that exists.
	fits   func(item[T]) error
	create func(context.Context) (id string, _ error)
	// discard deletes one that nothing uses.
	discard func(ctx context.Context, id string) error
}

// ensureOnly puts one in the plan. As a method, it would have the linker keep all of the SDK: see the package account.
func ensureOnly[T any](b *builder, u unique[T]) handle {
	resource := patient(cloud.Resource[string]{Kind: u.kind, Name: u.name, Find: lingering(b, named(b, u.list, u.name, u.fits)), Create: u.create})
	create := resource.Create
	resource.Create = func(ctx context.Context) (string, error) {
		id, err := create(ctx)
		if err == nil {
			id, err = u.yieldToEarlier(ctx, b.owner, id)
		}
		return id, account.Explain(err)
	}
	return cloud.Add(b.plan, resource)
}

// yieldToEarlier returns the ID to build on. However far AWS's lists lag, one that has the
// new resource should have any older one too. That may be in use, and the new one cannot be yet.
func (u unique[T]) yieldToEarlier(ctx context.Context, o owner, made string) (string, error) {
	listed, err := lookFor(ctx, settleLimit, func(ctx context.Context) ([]string, bool, error) {
		items, err := ownNamed(ctx, o, u.list, u.name)
		ids := mapped(items, idOf)
		return ids, slices.Contains(ids, made), err
	})
	earlier := where(listed, func(id string) bool { return id != made })
	if err != nil || len(earlier) == 0 {
		return made, err
	}
	if _, err := cloud.Insist(ctx, settleLimit, tooSoon, func() (done, error) { return done{}, u.discard(ctx, made) }); err != nil {
		return "", fmt.Errorf("there are two, %s and %s (%w); delete the one that is not in use, and run the command again", earlier[0], made, err)
	}
	return earlier[0], nil
}
