package cloud_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"slipway/internal/platform"
	"slipway/internal/platform/cloud"
)

// account holds things named "kind name", and what happens when each is removed.
type account struct {
	sync.Mutex
	things   map[string]func(context.Context) error
	removed  []string
	question string
}

func newAccount(things ...string) *account {
	a := &account{things: map[string]func(context.Context) error{}}
	for _, thing := range things {
		a.things[thing] = func(context.Context) error { return nil }
	}
	return a
}

func (a *account) leftovers() (left []cloud.Leftover) {
	for thing, remove := range maps.Clone(a.things) {
		kind, name, _ := strings.Cut(thing, " ")
		left = append(left, cloud.Leftover{Kind: cloud.Kind(kind), Name: name, Question: a.question, Remove: func(ctx context.Context) error {
			if err := remove(ctx); err != nil {
				return err
			}
			a.Lock()
			defer a.Unlock()
			delete(a.things, thing)
			a.removed = append(a.removed, thing)
			return nil
		}})
	}
	return left
}

func (a *account) sweep(t *testing.T, removal platform.Removal) (platform.Changes, error) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	removal.InfraID = "demo"
	after := map[cloud.Kind][]cloud.Kind{"network": {"subnet"}, "subnet": {"machine"}}
	survey := func(context.Context) ([]cloud.Leftover, error) { return a.leftovers(), nil }
	return cloud.Sweep{Survey: survey, After: after}.Run(ctx, removal)
}

func TestASweepKeepsItsOrderAndFindsLateComers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := newAccount("network a")
		a.things["machine m"] = func(ctx context.Context) error {
			time.Sleep(time.Second)
			a.things["disk late"] = func(context.Context) error { return nil }
			return ctx.Err()
		}
		preview, err := a.sweep(t, platform.Removal{DryRun: true})
		if err != nil || len(preview) != 2 || preview[0].Kind != "machine" || len(a.removed) > 0 {
			t.Fatalf("the preview is %v, %v, and removed %v", preview, err, a.removed)
		}
		changes, err := a.sweep(t, platform.Removal{})
		if want := []string{"machine m", "network a", "disk late"}; err != nil || !slices.Equal(a.removed, want) || len(changes) != 3 {
			t.Errorf("removed %v, want %v; reported %v, %v", a.removed, want, changes, err)
		}
	})
}

func TestASweepNamesWhatBlocksIt(t *testing.T) {
	for name, c := range map[string]struct {
		remove func(context.Context) error
		reason string
		early  bool
	}{
		"in use":  {func(context.Context) error { return errors.New("it is in use") }, "it is in use", false},
		"slow":    {func(ctx context.Context) error { <-ctx.Done(); return ctx.Err() }, "it was still being removed", false},
		"refused": {func(context.Context) error { return cloud.Refused(errors.New("not allowed")) }, "not allowed", true},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				a, start := newAccount("network a", "bucket b"), time.Now()
				a.things["subnet s"] = c.remove
				_, err := a.sweep(t, platform.Removal{})
				if want := ":\nthe subnet s: " + c.reason; err == nil || !strings.HasSuffix(err.Error(), want) {
					t.Errorf("got %v, want it to end in %q", err, want)
				}
				if early := time.Since(start) < time.Minute; early != c.early || !slices.Equal(a.removed, []string{"bucket b"}) {
					t.Errorf("removed %v, and stopped before the deadline: %t", a.removed, early)
				}
			})
		})
	}
}

func TestASweepAsksOnceBeforeItRemovesAnything(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a, no := newAccount("network a", "bucket b"), errors.New("no")
		a.question = "Really?"
		if _, err := a.sweep(t, platform.Removal{Confirm: func(string) error { return no }}); !errors.Is(err, no) || len(a.removed) > 0 {
			t.Fatalf("got %v, and removed %v", err, a.removed)
		}
		asked := 0
		if _, err := a.sweep(t, platform.Removal{Confirm: func(string) error { asked++; return nil }}); err != nil || asked != 1 || len(a.things) > 0 {
			t.Errorf("got %v after %d questions, with %d left", err, asked, len(a.things))
		}
	})
}

func TestASweepRemovesOnlySoManyAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a, start := newAccount(), time.Now()
		for i := range 3 * 64 {
			a.things[fmt.Sprint("disk ", i)] = func(ctx context.Context) error { time.Sleep(10 * time.Second); return ctx.Err() }
		}
		changes, err := a.sweep(t, platform.Removal{})
		if turns := time.Since(start) / (10 * time.Second); err != nil || len(changes) != 3*64 || turns != 3 {
			t.Errorf("removed %d in %d turns: %v", len(changes), turns, err)
		}
	})
}
