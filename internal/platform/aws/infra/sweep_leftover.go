package infra

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"slipway/internal/platform/aws/account"
	"slipway/internal/platform/aws/layout"
	"slipway/internal/platform/cloud"
)

// releaseLimit is how long one round waits for AWS to notice that what used a resource is gone.
const releaseLimit = 3 * time.Second

// errInUse starts the reason why something cannot be removed yet.
var errInUse = errors.New("it is in use")

func inUse(err error) bool {
	return errors.Is(err, errInUse) || account.Is(err, "DependencyViolation") || strings.HasSuffix(account.Code(err), "InUse")
}

func leftover(kind cloud.Kind, name string, remove func(context.Context) error) cloud.Leftover {
	return cloud.Leftover{Kind: kind, Name: name, Remove: func(ctx context.Context) error {
		_, err := cloud.Insist(ctx, releaseLimit, inUse, func() (done, error) { return done{}, unlessGone(remove(ctx)) })
		// The second is what protection against deletion answers.
		if err = account.Explain(err); account.Denied(err) || account.Is(err, "OperationNotPermitted") {
			return cloud.Refused(err)
		}
		return err
	}}
}

// released is a leftover that only loses the cluster's tag.
func released(kind cloud.Kind, name string, untag func(context.Context) error) cloud.Leftover {
	left := leftover(kind, name, untag)
	left.Shared = true
	return left
}

// untilGone waits for deletions that AWS has accepted.
func untilGone[T any](ctx context.Context, list lister[T], field string, ids ...string) error {
	const valuesPerFilter = 200
	return each(batches(ids, valuesPerFilter), func(ids []string) error {
		return cloud.Poll(ctx, func(ctx context.Context) (bool, error) {
			live, err := list(ctx, filter(field, ids...))
			return len(live) == 0, err
		})
	})
}

// refused is a leftover that stays, for a reason.
func refused(left cloud.Leftover, reason error) cloud.Leftover {
	left.Remove = func(context.Context) error { return cloud.Refused(reason) }
	return left
}

// unlessLent keeps one of the cluster's own resources while its tags say that another cluster uses it.
func unlessLent(tags layout.Tags, left cloud.Leftover) cloud.Leftover {
	if borrowers := clustersIn(tags, layout.Shared); len(borrowers) > 0 {
		return refused(left, fmt.Errorf("the cluster %s uses it; destroy that first, or remove its tag", strings.Join(borrowers, " and ")))
	}
	return left
}
