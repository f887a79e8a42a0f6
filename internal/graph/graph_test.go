package graph

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"testing"
)

func constant[T any](name string, value T) *Step[T] {
	return New(name, func(context.Context) (T, error) { return value, nil })
}

func TestStepsReceiveTheirInputsAndRunOnce(t *testing.T) {
	var runs atomic.Int32
	shared := New("shared", func(context.Context) (int, error) { return int(runs.Add(1)), nil })
	double := From("double", shared, func(_ context.Context, n int) (int, error) { return 2 * n, nil })
	sum := From2("sum", shared, double, func(_ context.Context, a, b int) (int, error) { return a + b, nil })
	text := From3("text", constant("label", "total"), double, sum, func(_ context.Context, label string, a, b int) (string, error) {
		return fmt.Sprintln(label, a, b), nil
	})
	if err := Run(t.Context(), text, sum); err != nil {
		t.Fatal(err)
	}
	if got := text.Result(); got != "total 2 3\n" || runs.Load() != 1 {
		t.Errorf("got %q, with the shared step run %d times", got, runs.Load())
	}
}

func TestOnlyWhatTheTargetNeedsRuns(t *testing.T) {
	input := constant("input", 1)
	From("unwanted", input, func(context.Context, int) (int, error) {
		t.Error("a step that nothing needs ran")
		return 0, nil
	})
	if err := Run(t.Context(), input); err != nil {
		t.Fatal(err)
	}
}

func TestIndependentStepsRunTogether(t *testing.T) {
	// Neither step can finish unless the other is running.
	meeting := make(chan int)
	send := New("send", func(context.Context) (int, error) { meeting <- 7; return 0, nil })
	receive := New("receive", func(context.Context) (int, error) { return <-meeting, nil })
	if err := Run(t.Context(), send, receive); err != nil || receive.Result() != 7 {
		t.Errorf("got %d, %v", receive.Result(), err)
	}
}

func TestFailureStopsTheRestAndIsReturnedAsItIs(t *testing.T) {
	failure := errors.New("no room")
	started, stopped := make(chan struct{}), false
	slow := New("slow", func(ctx context.Context) (int, error) {
		close(started)
		<-ctx.Done()
		stopped = true
		return 0, ctx.Err()
	})
	failing := New("failing", func(context.Context) (int, error) { <-started; return 0, failure })
	later := New("later", func(context.Context) (int, error) {
		t.Error("a step ran although the one before it failed")
		return 0, nil
	}).After(failing)
	err := Run(t.Context(), slow, later)
	if !errors.Is(err, failure) || err.Error() != "no room" || !stopped {
		t.Errorf("got %v; the slow step had stopped: %t", err, stopped)
	}
}

func TestCancelledRunGivesTheCause(t *testing.T) {
	cause := errors.New("interrupted")
	ctx, cancel := context.WithCancelCause(t.Context())
	cancel(cause)
	if err := Run(ctx, constant("step", 1)); !errors.Is(err, cause) {
		t.Errorf("got %v", err)
	}
}

func TestDOT(t *testing.T) {
	target := constant("b", 2).After(constant(`"a"`, 1))
	want := "digraph G {\n\trankdir=LR;\n\t\"\\\"a\\\"\";\n\t\"b\";\n\t\"b\" -> \"\\\"a\\\"\";\n}\n"
	if got := DOT(target); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}
