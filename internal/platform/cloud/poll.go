package cloud

import (
	"context"
	"time"
)

// Poll asks until the answer is yes or an error. It pauses for a twentieth of the time so far,
// within bounds, so it overshoots by no more than that and asks seldom about what is slow.
func Poll(ctx context.Context, done func(context.Context) (bool, error)) error {
	const shortest, longest = 200 * time.Millisecond, 5 * time.Second
	for start := time.Now(); ; {
		if finished, err := done(ctx); finished || err != nil {
			return err
		}
		select {
		case <-time.After(min(max(time.Since(start)/20, shortest), longest)):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// Insist repeats a call for up to a limit while its error is one that passes, as
// when a cloud has yet to hear of what it has just made.
func Insist[T any](ctx context.Context, limit time.Duration, passes func(error) bool, call func() (T, error)) (result T, err error) {
	deadline := time.Now().Add(limit)
	interrupted := Poll(ctx, func(context.Context) (bool, error) {
		result, err = call()
		return err == nil || !passes(err) || time.Now().After(deadline), nil
	})
	if err == nil {
		err = interrupted
	}
	return result, err
}
