package infra

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/runtime"

	"slipway/internal/platform/azure/account"
	"slipway/internal/platform/cloud"
)

// patience is how long a write is repeated while Azure is busy with a neighbouring one, or has yet to hear of what it has just made.
const patience = 10 * time.Minute

// operation waits for the end of a write that Azure has accepted.
type operation[T any] func(context.Context, cloud.Pace) (T, error)

// endpoint reads and writes one resource, whose model in the SDK is T.
type endpoint[T any] struct {
	get func(context.Context) (T, error)
	put func(context.Context, T) (operation[T], error)
}

// topLevel makes the endpoint of a resource that is directly in a group, from two methods of its client.
func topLevel[T, Got, GetOptions, Put, PutOptions any](group, name string,
	get func(context.Context, string, string, *GetOptions) (Got, error),
	put func(context.Context, string, string, T, *PutOptions) (*runtime.Poller[Put], error),
) endpoint[T] {
	return endpoint[T]{
		get: func(ctx context.Context) (T, error) { return as[T](get(ctx, group, name, nil)) },
		put: func(ctx context.Context, body T) (operation[T], error) {
			return begun[T](put(ctx, group, name, body, nil))
		},
	}
}

// as reads the result of a call as another type with the same JSON. Each of the SDK's
// responses wraps its model in a type of its own, which generic code cannot reach into.
func as[T, From any](from From, err error) (to T, _ error) {
	if err != nil {
		return to, account.Explain(err)
	}
	data, err := json.Marshal(from)
	if err == nil {
		err = json.Unmarshal(data, &to)
	}
	return to, err
}

// begun is the operation of a call that Azure finishes later.
func begun[T, Response any](poller *runtime.Poller[Response], err error) (operation[T], error) {
	return func(ctx context.Context, pace cloud.Pace) (T, error) { return as[T](await(ctx, pace, poller)) }, account.Explain(err)
}

// finished is the operation of a call that Azure finishes at once.
func finished[T, Response any](response Response, err error) (operation[T], error) {
	return func(context.Context, cloud.Pace) (T, error) { return as[T](response, nil) }, account.Explain(err)
}

// Compute answers 45 questions about an operation on a machine and then 15 a minute, and 36 and then 12 about
// the machine itself. Asking faster would be throttled, which costs up to a minute.
const (
	machinePace cloud.Pace = 9
	lookPace    cloud.Pace = 5
)

// paceOf returns that for operations on a kind of resource.
func paceOf(kind cloud.Kind) cloud.Pace {
	if kind == kindMachine {
		return machinePace
	}
	return cloud.Brisk
}

// await polls more often than the SDK's PollUntilDone, which would add half a minute to each step.
func await[Response any](ctx context.Context, pace cloud.Pace, poller *runtime.Poller[Response]) (response Response, err error) {
	err = pace.Poll(ctx, func(ctx context.Context) (_ bool, err error) {
		if !poller.Done() {
			_, err = poller.Poll(ctx) //nolint:bodyclose // The poller has read and closed it.
		}
		return poller.Done(), err
	})
	if err == nil {
		response, err = poller.Result(ctx)
	}
	return response, account.Explain(err)
}

// complete makes a call that Azure finishes later, for its effect alone.
func complete[Response any](ctx context.Context, kind cloud.Kind, begin func() (*runtime.Poller[Response], error)) error {
	poller, err := begin()
	if err == nil {
		_, err = await(ctx, paceOf(kind), poller)
	}
	return account.Explain(err)
}

// insist repeats a write while its error is one that passes.
func insist[T any](ctx context.Context, write func() (T, error)) (T, error) {
	return cloud.Insist(ctx, patience, passes, func() (T, error) {
		result, err := write()
		return result, advise(account.Explain(err))
	})
}

func passes(err error) bool {
	switch reply := account.Reply(err); reply.Code {
	// A neighbouring write is under way, or has taken this one's place.
	case "AnotherOperationInProgress", "RetryableError", "StorageAccountOperationInProgress", "ContainerBeingDeleted",
		"Canceled", "CanceledAndSupersededDueToAnotherOperation":
		return true
	// Something that has just been made is not known everywhere yet.
	case "ReferencedResourceNotProvisioned", "PrincipalNotFound", "FailedIdentityOperation",
		"ResourceGroupNotFound", "ParentResourceNotFound", "StorageAccountIsNotProvisioned":
		return true
	case "Conflict":
		// The DNS services have this one code for a pending operation and for lasting conflicts.
		return strings.Contains(strings.ToLower(reply.Message), "operation")
	default:
		return reply.Status == http.StatusTooManyRequests || reply.Status == http.StatusPreconditionFailed
	}
}

// exists turns the error of a read into whether there is such a resource.
func exists(err error) (bool, error) {
	if account.NotFound(err) {
		return false, nil
	}
	return err == nil, account.Explain(err)
}

// list gathers the items of every page. What does not exist has none.
func list[Page, T any](ctx context.Context, pager *runtime.Pager[Page], items func(Page) []T) ([]T, error) {
	all, err := account.All(ctx, pager, items)
	_, err = exists(err)
	return all, err
}
