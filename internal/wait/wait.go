// Package wait polls until conditions hold, and says meanwhile what is missing.
package wait

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"slipway/internal/progress"
)

// reportEvery keeps progress readable when a condition changes quickly.
const reportEvery = 3 * time.Second

// explainLimit is how far past its deadline a wait may go to say why it failed.
const explainLimit = 5 * time.Second

// Condition is something to wait for.
type Condition struct {
	// Goal completes the sentence "Waiting for ...".
	Goal string
	// Limit is how long to wait, unless the context has a deadline of its own.
	Limit    time.Duration
	Interval time.Duration
	// Check returns nil once the goal is reached, and until then what is missing.
	Check func(context.Context) error
	// Explain, if set, gives lines to add to the error when time is up.
	Explain func(context.Context) []string
}

// Patiently is a condition for a program on a node. It waits far longer than the host does, since it is the host that decides when to give up.
func Patiently(goal string, check func(context.Context) error) Condition {
	return Condition{Goal: goal, Limit: 24 * time.Hour, Interval: 100 * time.Millisecond, Check: check}
}

// Hopeless marks an error of a Check that waiting will not cure.
func Hopeless(err error) error { return hopeless{err} }

type hopeless struct{ error }

func (h hopeless) Unwrap() error { return h.error }

// For waits for each condition in turn.
func For(ctx context.Context, conditions ...Condition) error {
	for _, condition := range conditions {
		if err := condition.await(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (c Condition) await(ctx context.Context) error {
	if _, limited := ctx.Deadline(); !limited {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, c.Limit)
		defer cancel()
	}
	deadline, _ := ctx.Deadline()
	slog.Info(fmt.Sprintf("Waiting up to %s for %s", time.Until(deadline).Round(time.Second), c.Goal))
	task := progress.Begin("Waiting")
	defer task.End()

	reported, lastReport := "", time.Now()
	missing := errors.New("there was no answer")
	for {
		err := c.Check(ctx)
		if _, final := errors.AsType[hopeless](err); err == nil || final {
			return err
		}
		if ctx.Err() == nil { // otherwise the check was cut short, and says nothing new
			missing = err
			task.Say(err.Error())
		}
		if missing.Error() != reported && time.Since(lastReport) >= reportEvery {
			reported, lastReport = missing.Error(), time.Now()
			task.Log("Still waiting: " + reported)
		}
		if err := Sleep(ctx, c.Interval); err != nil {
			if errors.Is(ctx.Err(), context.Canceled) {
				return err
			}
			return c.timedOut(ctx, missing)
		}
	}
}

// Sleep returns nil once the time has passed, or else why ctx ended.
func Sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-time.After(duration):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (c Condition) timedOut(expired context.Context, missing error) error {
	err := fmt.Errorf("timed out waiting for %s: %w", c.Goal, missing)
	if c.Explain == nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(expired), explainLimit)
	defer cancel()
	for _, line := range c.Explain(ctx) {
		err = fmt.Errorf("%w\n%s", err, line)
	}
	return err
}
