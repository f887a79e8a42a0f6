package cloud

import (
	"context"
	"time"
)

// Pace is the ratio of the time so far to the pause before the next question.
type Pace int

// Brisk overshoots by no more than a twentieth.
const Brisk Pace = 20

// Poll asks at a brisk pace.
func Poll(ctx context.Context, done func(context.Context) (bool, error)) error {
	return Brisk.Poll(ctx, done)
}

// Poll asks until the answer is yes or an error. Its pauses grow, within bounds, so it asks seldom about what is slow.
func (p Pace) Poll(ctx context.Context, done func(context.Context) (bool, error)) error {
	const shortest, longest = 200 * time.Millisecond, 5 * time.Second
	for start := time.Now(); ; {
		if finished, err := done(ctx); finished || err != nil {
			return err
		}
		select {
		case <-time.After(min(max(time.Since(start)/time.Duration(p), shortest), longest)):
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
