package wait

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"testing/synctest"
	"time"
)

func TestFor(t *testing.T) {
	missing := errors.New("one is missing")
	never := func(context.Context) error { return missing }
	after := func(checks int, then func(context.Context) error) func(context.Context) error {
		return func(ctx context.Context) error {
			if checks--; checks >= 0 {
				return missing
			}
			return then(ctx)
		}
	}
	for name, test := range map[string]struct {
		check    func(context.Context) error
		deadline time.Duration
		want     string
	}{
		"met":                       {check: after(3, func(context.Context) error { return nil }), want: "3s <nil>"},
		"hopeless":                  {check: after(3, func(context.Context) error { return Hopeless(errors.New("broken")) }), want: "3s broken"},
		"its own limit":             {check: never, want: "1m0s timed out waiting for all: one is missing"},
		"a longer deadline":         {check: never, deadline: time.Hour, want: "1h0m0s timed out waiting for all: one is missing"},
		"a check that is cut short": {check: after(1, func(ctx context.Context) error { <-ctx.Done(); return ctx.Err() }), want: "1m0s timed out waiting for all: one is missing"},
	} {
		synctest.Test(t, func(t *testing.T) { // on a simulated clock
			ctx, start := t.Context(), time.Now()
			if test.deadline > 0 {
				var cancel context.CancelFunc
				ctx, cancel = context.WithTimeout(ctx, test.deadline)
				defer cancel()
			}
			err := For(ctx, Condition{Goal: "all", Limit: time.Minute, Interval: time.Second, Check: test.check})
			if got := fmt.Sprint(time.Since(start), " ", err); got != test.want {
				t.Errorf("%s: got %q, want %q", name, got, test.want)
			}
		})
	}
}
