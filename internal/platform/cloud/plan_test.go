package cloud_test

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"slipway/internal/platform"
	"slipway/internal/platform/cloud"
	"slipway/internal/testutil"
)

// world is a cloud of numbered things, each of which can be made only within its parents.
type world struct {
	sync.Mutex
	parents [][]int
	made    []int
}

func (w *world) has(i int) bool {
	w.Lock()
	defer w.Unlock()
	return slices.Contains(w.made, i)
}

func (w *world) plan(failing int) *cloud.Plan {
	plan := &cloud.Plan{}
	for i, parents := range w.parents {
		var in []*cloud.Step
		for _, parent := range parents {
			in = append(in, plan.Steps[parent])
		}
		cloud.Add(plan, cloud.Resource[int]{
			Kind: "thing", Name: strconv.Itoa(i), In: in,
			Find: func(context.Context) (int, bool, error) { return i, w.has(i), nil },
			Create: func(context.Context) (int, error) {
				if i == failing || slices.ContainsFunc(parents, func(parent int) bool { return !w.has(parent) }) {
					return 0, errors.New("no")
				}
				w.Lock()
				defer w.Unlock()
				w.made = append(w.made, i)
				return i, nil
			},
		})
	}
	return plan
}

func TestAPlanMakesWhatItsDryRunLists(t *testing.T) {
	testutil.Property(t, 200, func(t *rapid.T) {
		w := &world{parents: [][]int{nil}}
		for i := range rapid.IntRange(0, 12).Draw(t, "more") {
			w.parents = append(w.parents, rapid.SliceOfN(rapid.IntRange(0, i), 0, 3).Draw(t, "parents"))
		}
		failing := rapid.IntRange(0, len(w.parents)-1).Draw(t, "failing")
		_, err := w.plan(failing).Run(t.Context(), platform.Order{})
		if want := "cannot create the thing " + strconv.Itoa(failing) + ": no"; err == nil || err.Error() != want {
			t.Fatalf("got %v, want %s", err, want)
		}
		run := func(dryRun bool) platform.Changes {
			changes, err := w.plan(-1).Run(t.Context(), platform.Order{DryRun: dryRun})
			if err != nil {
				t.Fatal(err)
			}
			return changes
		}
		missing := len(w.parents) - len(w.made)
		planned := run(true)
		if diff := cmp.Diff(planned, run(false)); diff != "" || len(planned) != missing {
			t.Fatalf("%d were missing and %d planned; made, against planned:\n%s", missing, len(planned), diff)
		}
		if left := run(true); len(left) > 0 || len(w.made) != len(w.parents) {
			t.Fatalf("made %v of %d, and still plans %v", w.made, len(w.parents), left)
		}
	})
}

func TestAWaitThatRunsOutNamesItsResource(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		plan := (&world{parents: [][]int{nil}}).plan(-1)
		plan.Await(plan.Steps[0], func(context.Context) (bool, error) { return false, nil })
		_, err := plan.Run(t.Context(), platform.Order{Timeout: time.Minute})
		if want := "cannot wait for the thing 0: the time limit of 1m0s has passed; run the command again to go on from here, with a longer --timeout if need be"; err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	})
}

func TestInsistGivesUpAtItsLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		unheard, start := errors.New("unheard of"), time.Now()
		passes := func(err error) bool { return errors.Is(err, unheard) }
		heardAfter := func(delay time.Duration) func() (int, error) {
			return func() (int, error) {
				if time.Since(start) < delay {
					return 0, unheard
				}
				return 7, nil
			}
		}
		if got, err := cloud.Insist(t.Context(), time.Minute, passes, heardAfter(30*time.Second)); got != 7 || err != nil {
			t.Errorf("got %d, %v", got, err)
		}
		if _, err := cloud.Insist(t.Context(), time.Minute, passes, heardAfter(time.Hour)); !errors.Is(err, unheard) {
			t.Errorf("got %v", err)
		}
	})
}
