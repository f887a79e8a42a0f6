package infra

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"time"

	"slipway/internal/platform/aws/account"
	"slipway/internal/platform/cloud"
)

// AWS is eventually consistent: for a while, what was just made is unknown to some of its servers.
const (
	// settleLimit is how long a call is repeated while it is refused for that reason.
	settleLimit = 3 * time.Minute
	// lookLimit is how long a resource that may exist is looked for, before it is asked for again.
	lookLimit = 5 * time.Second
	// madeLimit takes its place when AWS says that it was made, and only leaves open whether it still exists.
	madeLimit = time.Minute
	// askLimit is how often that is done.
	askLimit = 4
)

// ensure puts a resource in the plan.
func ensure[T any](b *builder, resource cloud.Resource[T]) *cloud.Made[T] {
	return cloud.Add(b.plan, patient(resource))
}

// patient gives a resource all that AWS requires of those who find or create one.
func patient[T any](resource cloud.Resource[T]) cloud.Resource[T] {
	find, create := resource.Find, resource.Create
	resource.Find = func(ctx context.Context) (T, bool, error) {
		value, found, err := find(ctx)
		return value, found && err == nil, account.Explain(unlessGone(err))
	}
	resource.Create = func(ctx context.Context) (T, error) {
		for asked := 1; ; asked++ {
			value, err := cloud.Insist(ctx, settleLimit, tooSoon, func() (T, error) { return create(ctx) })
			if !mayExist(err) || asked == askLimit {
				return value, account.Explain(err)
			}
			if value, err = lookFor(ctx, patience(err), resource.Find); !errors.Is(err, errAbsent) {
				return value, err
			}
		}
	}
	return resource
}

// lingering is the way to find what has no client token. An earlier run may have
// made it just before it ended, so a resumed one gives AWS time to list that.
func lingering[T any](b *builder, find func(context.Context) (T, bool, error)) func(context.Context) (T, bool, error) {
	if !b.order.Resumed || b.order.DryRun {
		return find
	}
	return func(ctx context.Context) (T, bool, error) {
		value, err := lookFor(ctx, lookLimit, find)
		if errors.Is(err, errAbsent) {
			return value, false, nil
		}
		return value, true, err
	}
}

var errAbsent = errors.New("it does not exist")

func patience(err error) time.Duration {
	switch {
	case account.Is(err, "IdempotentParameterMismatch", "HostedZoneAlreadyExists"):
		return madeLimit
	case spent(err):
		return 0
	default:
		return lookLimit
	}
}

func lookFor[T any](ctx context.Context, limit time.Duration, find func(context.Context) (T, bool, error)) (T, error) {
	return cloud.Insist(ctx, limit, func(err error) bool { return errors.Is(err, errAbsent) }, func() (T, error) {
		value, found, err := find(ctx)
		if !found && err == nil {
			err = errAbsent
		}
		return value, err
	})
}

// tooSoon reports whether a call was refused because what it refers to is too new, or busy with another call.
func tooSoon(err error) bool {
	says := func(code, words string) bool { return account.Is(err, code) && strings.Contains(err.Error(), words) }
	return account.NotFound(err) ||
		account.Is(err, "IncorrectState", "InvalidVpcState", "InvalidVPCId", "InvalidSubnet", "InvalidSecurityGroup", "InvalidTarget",
			"Gateway.NotAttached", "OperationAborted", "ConcurrentModification") ||
		// These codes are also for real mistakes.
		says("InvalidParameterValue", "Instance Profile") || says("InvalidParameterValue", "different networks") ||
		says("ValidationError", "The VPC ID") || says("InvalidConfigurationRequest", "security groups are invalid")
}

// mayExist reports whether a call that failed may have found its work done, by itself or by an earlier one whose reply was lost.
func mayExist(err error) bool {
	code := account.Code(err)
	return account.Unsure(err) || spent(err) || strings.Contains(code, "Already") || strings.Contains(code, "Duplicate") ||
		account.Is(err, "InvalidSubnet.Conflict", "ConflictingDomainExists", "InvalidChangeBatch", "LimitExceeded")
}

// setting puts in the plan something that is done to a resource.
func setting(b *builder, kind cloud.Kind, name string, in, after steps, isSet func(context.Context) (bool, error), set func(context.Context) error) *cloud.Step {
	return ensure(b, cloud.Resource[done]{
		Kind: kind, Name: name, In: in, After: after,
		Find: func(ctx context.Context) (done, bool, error) {
			found, err := isSet(ctx)
			return done{}, found, err
		},
		Create: func(ctx context.Context) (done, error) { return done{}, set(ctx) },
	}).Step
}

// given puts in the plan a resource that the user brings, and that must exist.
func given[T any](b *builder, kind cloud.Kind, name string, find func(context.Context) (T, bool, error)) *cloud.Made[T] {
	return cloud.Add(b.plan, cloud.Resource[T]{Kind: kind, Name: name, Find: func(ctx context.Context) (T, bool, error) {
		value, found, err := find(ctx)
		if err = unlessGone(err); !found && err == nil {
			err = errAbsent
		}
		return value, true, account.Explain(err)
	}})
}

// await puts in the plan a wait until a resource is ready. One that is not yet known is not yet ready.
func (b *builder) await(resource *cloud.Step, ready func(context.Context) (bool, error)) *cloud.Step {
	var since time.Time
	return b.plan.Await(resource, func(ctx context.Context) (bool, error) {
		if since.IsZero() {
			since = time.Now()
		}
		isReady, err := ready(ctx)
		if (account.NotFound(err) || errors.Is(err, errAbsent)) && time.Since(since) < settleLimit {
			return false, nil
		}
		return isReady, account.Explain(err)
	})
}

// token makes a call safe to repeat, even by a later run that cannot yet see what an earlier one made.
type token struct{ salt string }

// of derives it from what the resource is.
func (t *token) of(parts ...string) *string {
	return new(fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, t.salt, parts))))
}

// check changes the token once it stands for something that is dead or different, and passes the call's error on.
func (t *token) check(err error) error {
	if spent(err) {
		t.salt = rand.Text()
	}
	return err
}

// errSpent is for a call that returned what its token made long ago.
var errSpent = errors.New("AWS answered with one that has since been deleted")

func spent(err error) bool {
	return errors.Is(err, errSpent) || account.Is(err, "IdempotentParameterMismatch", "IdempotentInstanceTerminated", "HostedZoneAlreadyExists")
}
