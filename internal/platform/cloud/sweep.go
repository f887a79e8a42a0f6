package cloud

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"slipway/internal/graph"
	"slipway/internal/platform"
	"slipway/internal/progress"
)

// Leftover is something that a cluster still has in a cloud.
type Leftover struct {
	Kind Kind
	// Name tells it from all others of its kind.
	Name string
	// Shared says that it is not the cluster's own, so that Remove only takes the cluster's marks off it.
	Shared bool
	// Question, if set, is put to the user before anything at all is removed.
	Question string
	// Remove returns once it is gone, or says why it is not. What is gone already is no error.
	Remove func(ctx context.Context) error
}

// Sweep removes what a cluster has in a cloud.
type Sweep struct {
	// Survey finds all that is left. It changes nothing.
	Survey func(ctx context.Context) ([]Leftover, error)
	// After lists for a kind those that must be gone first, directly or through others.
	After map[Kind][]Kind
}

// Refused marks an error of Remove that trying again will not cure, such as a missing permission.
func Refused(err error) error { return refusal{err} }

type refusal struct{ error }

func (r refusal) Unwrap() error { return r.error }

// removalsAtOnce is how many leftovers of one kind are removed side by side.
const removalsAtOnce = 64

// errWaiting is the state of a leftover that was not tried, because another is in its way.
var errWaiting = errors.New("it waits for others")

// Run removes and surveys in turn until nothing is left, since operators go on making things
// for as long as their machines run. When the context ends first, it names what is in the way.
func (s Sweep) Run(ctx context.Context, removal platform.Removal) (platform.Changes, error) {
	run := sweeping{Sweep: s, removal: removal, agreed: map[string]bool{}, made: map[platform.Change]bool{}}
	err := run.rounds(ctx)
	if err != nil && len(run.blockers) > 0 {
		err = fmt.Errorf("%s is not gone yet; clear what blocks it, and run the command again:%s", removal.InfraID, describe(run.blockers))
	}
	return run.changes, err
}

// blocker is a leftover that was tried, and why it is still there.
type blocker struct {
	platform.Change
	reason string
}

func describe(blockers []blocker) string {
	var text strings.Builder
	for _, b := range blockers {
		fmt.Fprintf(&text, "\nthe %s %s: %s", b.Kind, b.Name, b.reason)
	}
	return text.String()
}

type sweeping struct {
	Sweep
	removal platform.Removal
	agreed  map[string]bool
	// changes are in order, and made has the same as keys: a cloud may list again what was removed.
	changes platform.Changes
	made    map[platform.Change]bool
	// blockers are those of the last round.
	blockers []blocker
}

// rounds pauses only after those that get nowhere.
func (s *sweeping) rounds(ctx context.Context) (err error) {
	for done := false; !done && err == nil; {
		before := len(s.changes)
		err = Poll(ctx, func(ctx context.Context) (_ bool, err error) {
			done, err = s.round(ctx)
			return done || len(s.changes) > before, err
		})
	}
	return err
}

func (s *sweeping) round(ctx context.Context) (done bool, err error) {
	left, err := s.Survey(ctx)
	if err != nil {
		if ctx.Err() == nil {
			s.blockers = nil
		}
		return false, fmt.Errorf("cannot find what %s has left: %w", s.removal.InfraID, err)
	}
	if len(left) == 0 {
		return true, nil
	}
	left = s.inOrder(left)
	if s.removal.DryRun {
		for _, leftover := range left {
			s.changes = append(s.changes, leftover.change())
		}
		return true, nil
	}
	if err := s.ask(left); err != nil {
		return false, err
	}
	return false, s.note(ctx, left, s.remove(ctx, left))
}

// inOrder sorts leftovers so that each comes after those that it waits for.
func (s Sweep) inOrder(left []Leftover) []Leftover {
	depths := map[Kind]int{}
	var depth func(Kind) int
	depth = func(kind Kind) int {
		if _, known := depths[kind]; !known {
			for _, earlier := range s.After[kind] {
				depths[kind] = max(depths[kind], depth(earlier)+1)
			}
		}
		return depths[kind]
	}
	return slices.SortedFunc(slices.Values(left), func(a, b Leftover) int {
		return cmp.Or(depth(a.Kind)-depth(b.Kind), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name))
	})
}

func (s *sweeping) ask(left []Leftover) error {
	for _, leftover := range left {
		if question := leftover.Question; question != "" && !s.agreed[question] {
			if err := s.removal.Confirm(question); err != nil {
				return err
			}
			s.agreed[question] = true
		}
	}
	return nil
}

// remove tries each leftover as soon as its way is clear, and returns how each fared. One failure does not stop the others.
func (s Sweep) remove(ctx context.Context, left []Leftover) []error {
	outcomes := slices.Repeat([]error{errWaiting}, len(left))
	members := map[Kind][]int{}
	for i, leftover := range left {
		members[leftover.Kind] = append(members[leftover.Kind], i)
	}
	// A kind's step yields whether it is gone, with all that it waits for.
	steps := map[Kind]*graph.Step[bool]{}
	var stepOf func(Kind) *graph.Step[bool]
	stepOf = func(kind Kind) *graph.Step[bool] {
		if steps[kind] != nil {
			return steps[kind]
		}
		steps[kind] = graph.New("removing each "+string(kind), func(ctx context.Context) (bool, error) {
			blocked := slices.ContainsFunc(s.After[kind], func(earlier Kind) bool { return !steps[earlier].Result() })
			return !blocked && removeAll(ctx, left, members[kind], outcomes), nil
		})
		for _, earlier := range s.After[kind] {
			steps[kind].After(stepOf(earlier))
		}
		return steps[kind]
	}
	var tasks []graph.Task
	for kind := range maps.Keys(members) {
		tasks = append(tasks, stepOf(kind))
	}
	_ = graph.Run(ctx, tasks...) // It fails only when the context ends, which the outcomes show.
	return outcomes
}

// removeAll removes some of the leftovers side by side, and reports whether all of those are gone.
func removeAll(ctx context.Context, left []Leftover, which []int, outcomes []error) bool {
	var group errgroup.Group
	group.SetLimit(removalsAtOnce)
	for _, i := range which {
		group.Go(func() error {
			defer progress.Begin(fmt.Sprintf("Removing the %s %s", left[i].Kind, left[i].Name)).End()
			if outcomes[i] = left[i].Remove(ctx); outcomes[i] == nil {
				slog.Info(left[i].sentence())
			}
			return outcomes[i]
		})
	}
	return group.Wait() == nil
}

// note records a round's outcomes. It returns an error when another round could do no better.
func (s *sweeping) note(ctx context.Context, left []Leftover, outcomes []error) error {
	lastWord := map[platform.Change]string{}
	for _, earlier := range s.blockers {
		lastWord[earlier.Change] = earlier.reason
	}
	var blockers []blocker
	hope := false
	for i, err := range outcomes {
		change := left[i].change()
		_, refused := errors.AsType[refusal](err)
		switch {
		case err == nil:
			hope = true
			if !s.made[change] {
				s.changes, s.made[change] = append(s.changes, change), true
			}
		case errors.Is(err, errWaiting):
		case ctx.Err() != nil && errors.Is(err, ctx.Err()):
			blockers = append(blockers, blocker{change, cmp.Or(lastWord[change], "it was still being removed")})
		default:
			hope = hope || !refused
			blockers = append(blockers, blocker{change, err.Error()})
		}
	}
	if len(blockers) > 0 || ctx.Err() == nil {
		s.blockers = blockers
	}
	if !hope {
		return cmp.Or(ctx.Err(), errWaiting)
	}
	return nil
}

func (l Leftover) change() platform.Change {
	change := platform.Change{Action: platform.Delete, Kind: string(l.Kind), Name: l.Name}
	if l.Shared {
		change.Action = platform.Release
	}
	return change
}

func (l Leftover) sentence() string {
	if l.Shared {
		return fmt.Sprintf("Took the cluster's marks off the %s %s.", l.Kind, l.Name)
	}
	return fmt.Sprintf("Deleted the %s %s.", l.Kind, l.Name)
}
