// Package cloud holds what the clouds share: the placement of machines and its
// manifests, the plan that makes resources, and the sweep that removes them.
package cloud

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"slipway/internal/graph"
	"slipway/internal/platform"
	"slipway/internal/progress"
)

// createLimit is how long making the infrastructure may take, unless the user says otherwise.
const createLimit = time.Hour

// Kind is a kind of resource, in words for users, such as "NAT gateway".
type Kind string

// Resource describes one thing that a cluster needs in a cloud. Plan and dry run
// both come from it, and since only Create changes anything, a dry run cannot.
type Resource[T any] struct {
	Kind Kind
	Name string
	// In lists what it cannot exist without. If one of those was missing, so is this, and Find is not called.
	In []*Step
	// After lists what else must be done before it is looked for.
	After []*Step
	// Find looks for what an earlier run made. What needs several calls to make is several resources, or is found only when complete.
	Find func(ctx context.Context) (value T, found bool, err error)
	// Create makes it.
	Create func(ctx context.Context) (T, error)
}

// Step is one piece of a plan.
type Step struct {
	*graph.Step[struct{}]
	Kind Kind
	Name string
	// missing says that the resource was not there when the plan ran.
	missing bool
}

func (s *Step) String() string { return fmt.Sprintf("the %s %s", s.Kind, s.Name) }

// Made is the step that finds or creates a resource.
type Made[T any] struct {
	*Step
	// Value is for the steps that come after this one. In a dry run it is zero for what is missing.
	Value T
}

// Plan is a cluster's resources and what each waits for.
type Plan struct {
	// Steps are in the order in which they were added, so each comes after all that it needs.
	Steps  []*Step
	dryRun bool
}

// Add puts a resource in the plan.
func Add[T any](plan *Plan, resource Resource[T]) *Made[T] {
	made := &Made[T]{}
	made.Step = plan.add(resource.Kind, resource.Name, slices.Concat(resource.In, resource.After), func(ctx context.Context) (err error) {
		found := false
		if !slices.ContainsFunc(resource.In, func(parent *Step) bool { return parent.missing }) {
			if made.Value, found, err = resource.Find(ctx); err != nil {
				return made.failed(ctx, "look for", err)
			}
		}
		if made.missing = !found; found || plan.dryRun {
			return nil
		}
		defer progress.Begin("Creating " + made.String()).End()
		if made.Value, err = resource.Create(ctx); err != nil {
			return made.failed(ctx, "create", err)
		}
		slog.Info("Created " + made.String() + ".")
		return nil
	})
	return made
}

// Await puts in the plan a wait until a resource is ready for use. A dry run skips it.
func (p *Plan) Await(resource *Step, ready func(context.Context) (bool, error)) *Step {
	return p.add(resource.Kind, resource.Name, []*Step{resource}, func(ctx context.Context) error {
		if p.dryRun {
			return nil
		}
		defer progress.Begin("Waiting for " + resource.String()).End()
		return resource.failed(ctx, "wait for", Poll(ctx, ready))
	})
}

func (p *Plan) add(kind Kind, name string, needs []*Step, run func(context.Context) error) *Step {
	step := &Step{Step: graph.Do(string(kind)+" "+name, run), Kind: kind, Name: name}
	for _, need := range needs {
		step.After(need)
	}
	p.Steps = append(p.Steps, step)
	return step
}

// failed words an error, if there is one. Whatever a call says of a context that ended, the reason for that matters more.
func (s *Step) failed(ctx context.Context, verb string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot %s %s: %w", verb, s, cmp.Or(context.Cause(ctx), err))
}

// Run makes all that is missing, each resource as soon as it can be made, and returns what that was.
func (p *Plan) Run(ctx context.Context, order platform.Order) (platform.Changes, error) {
	limit := cmp.Or(order.Timeout, createLimit)
	ctx, cancel := context.WithTimeoutCause(ctx, limit,
		fmt.Errorf("the time limit of %s has passed; run the command again to go on from here, with a longer --timeout if need be", limit))
	defer cancel()
	p.dryRun = order.DryRun
	tasks := make([]graph.Task, len(p.Steps))
	for i, step := range p.Steps {
		tasks[i] = step
	}
	if err := graph.Run(ctx, tasks...); err != nil {
		return nil, err
	}
	var changes platform.Changes
	for _, step := range p.Steps {
		if step.missing {
			changes = append(changes, platform.Change{Action: platform.Create, Kind: string(step.Kind), Name: step.Name})
		}
	}
	return changes, nil
}
