package cloud_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"slipway/internal/testutil/cloudtest"
)

// interruptions are the ways to end a run at a call: with an error, or by SIGKILL while the call hangs.
var interruptions = []cloudtest.Fault{cloudtest.FailBefore, cloudtest.FailAfter, cloudtest.HangBefore, cloudtest.HangAfter}

// interrupt runs a command with faults, and kills it once a call hangs. It reports whether any call was spoilt.
func (u *user) interrupt(words string, fault cloudtest.Fault, choose func(cloudtest.Call) cloudtest.Fault) (done outcome, spoilt bool) {
	u.Helper()
	ctx, kill := context.WithCancel(u.Context())
	defer kill()
	struck := u.cloud.Faults().Inject(func(call cloudtest.Call) cloudtest.Fault {
		chosen := choose(call)
		spoilt = spoilt || chosen != cloudtest.None
		return chosen
	})
	if fault == cloudtest.HangBefore || fault == cloudtest.HangAfter {
		go func() {
			select {
			case <-struck:
				kill()
			case <-ctx.Done():
			}
		}()
	}
	done = u.try(ctx, words)
	u.cloud.Faults().Inject(nil)
	return done, spoilt
}

// stumble runs a command again and again until it succeeds, and spoils each mutating call the first time that it is
// made. So one install is interrupted at every call, in far fewer runs than a fresh install for each. It returns those calls.
func (u *user) stumble(words string, fault cloudtest.Fault) (seen []cloudtest.Call) {
	u.Helper()
	for runs := 1; ; runs++ {
		done, spoilt := u.interrupt(words, fault, func(call cloudtest.Call) cloudtest.Fault {
			if !call.Mutates || slices.Contains(seen, call) {
				return cloudtest.None
			}
			seen = append(seen, call)
			return fault
		})
		switch {
		case done.err == nil:
			u.Logf("%s: %d calls were spoilt in %d runs", words, len(seen), runs)
			return seen
		case !spoilt || runs > 200:
			u.Fatalf("slipway %s does not recover after %v: %v\n%s", words, seen, done.err, done.stderr)
		}
	}
}

// resumesAnywhere takes a cluster through its whole life with each fault.
func (s *suite) resumesAnywhere(t *testing.T) {
	t.Parallel()
	for _, fault := range append(interruptions, cloudtest.LoseAfter) {
		t.Run(string(fault), func(t *testing.T) {
			t.Parallel()
			u := s.again(t)
			spoilt := u.stumble("create infrastructure", fault)
			u.expectInventory("after create", s.created)
			for _, call := range s.creation {
				if !slices.Contains(spoilt, call) {
					t.Errorf("%s was never interrupted", call)
				}
			}
			u.startAPI().finishBootstrap()
			u.stumble("destroy bootstrap", fault)
			u.expectInventory("after destroy bootstrap", s.bootstrapped)
			u.cloud.SeedOperators("demo", u.infraID())
			u.stumble("destroy cluster", fault)
			u.expectInventory("after destroy cluster", s.empty)
		})
	}
}

// point is where and how a run is interrupted.
type point struct {
	call  cloudtest.Call
	fault cloudtest.Fault
}

// points lists all, or without -exhaustive the same few each time.
func (s *suite) points() (points []point) {
	const sample = 8
	calls := slices.Compact(slices.SortedFunc(slices.Values(s.creation), func(a, b cloudtest.Call) int { return strings.Compare(a.String(), b.String()) }))
	for _, call := range calls {
		for _, fault := range interruptions {
			points = append(points, point{call, fault})
		}
	}
	if *exhaustive {
		return points
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(points), func(i, j int) { points[i], points[j] = points[j], points[i] })
	return points[:sample]
}

// destroysFromAnywhere needs an install for each point.
func (s *suite) destroysFromAnywhere(t *testing.T) {
	t.Parallel()
	for i, p := range s.points() {
		t.Run(fmt.Sprint(i, " ", p.fault, " ", p.call.Name), func(t *testing.T) {
			t.Parallel()
			u := s.again(t)
			done, spoilt := u.interrupt("create infrastructure", p.fault, func(call cloudtest.Call) cloudtest.Fault {
				if call == p.call {
					return p.fault
				}
				return cloudtest.None
			})
			if !spoilt {
				t.Fatalf("%s was never made: %v\n%s", p.call, done.err, done.stderr)
			}
			u.run("destroy cluster")
			u.expectInventory(fmt.Sprintf("after a destroy that followed %q at %s", p.fault, p.call), s.empty)
		})
	}
}

// enduresAwkwardness has the cloud throttle, page, shuffle, lag and take time, all at once.
func (s *suite) enduresAwkwardness(t *testing.T) {
	t.Parallel()
	const throttleEvery = 15
	u := s.again(t)
	u.cloud.Behave(cloudtest.Behaviour{Shuffle: 1, PageSize: 1, Lag: 300 * time.Millisecond, TimeScale: 0.005})
	calls := 0
	u.cloud.Faults().Inject(func(cloudtest.Call) cloudtest.Fault {
		if calls++; calls%throttleEvery == 0 {
			return cloudtest.Throttle
		}
		return cloudtest.None
	})
	u.run("create infrastructure")
	u.expectInventory("after create", s.created)
	u.runReadOnly("create infrastructure")
	u.cloud.SeedOperators("demo", u.infraID())
	u.run("destroy cluster")
	u.expectInventory("after destroy", s.empty)
}
