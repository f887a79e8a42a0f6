// Package graph runs steps in parallel, each as soon as its inputs are ready.
//
// A step receives its inputs as typed arguments, so it cannot read a result
// that it did not declare, and since inputs must exist before the step that
// takes them, there can be no cycle.
package graph

import "context"

// Task is a step of any result type.
type Task interface{ task() *node }

type node struct {
	name   string
	inputs []Task
	run    func(context.Context) error
}

func (n *node) task() *node { return n }

// Step is a piece of work that yields a T.
type Step[T any] struct {
	node
	result T
}

// Result is what the step yielded in the last Run that reached it.
func (s *Step[T]) Result() T { return s.result }

// After makes the step wait for tasks whose results it does not need.
func (s *Step[T]) After(tasks ...Task) *Step[T] {
	s.inputs = append(s.inputs, tasks...)
	return s
}

// New makes a step without inputs.
func New[T any](name string, run func(context.Context) (T, error)) *Step[T] {
	step := &Step[T]{node: node{name: name}}
	step.run = func(ctx context.Context) (err error) {
		step.result, err = run(ctx)
		return err
	}
	return step
}

// Do makes a step that is run for its effect alone.
func Do(name string, run func(context.Context) error) *Step[struct{}] {
	return New(name, func(ctx context.Context) (struct{}, error) { return struct{}{}, run(ctx) })
}

// From makes a step with one input.
func From[A, T any](name string, a *Step[A], run func(context.Context, A) (T, error)) *Step[T] {
	return New(name, func(ctx context.Context) (T, error) { return run(ctx, a.result) }).After(a)
}

// From2 makes a step with two inputs.
func From2[A, B, T any](name string, a *Step[A], b *Step[B], run func(context.Context, A, B) (T, error)) *Step[T] {
	return New(name, func(ctx context.Context) (T, error) { return run(ctx, a.result, b.result) }).After(a, b)
}

// From3 makes a step with three inputs.
func From3[A, B, C, T any](name string, a *Step[A], b *Step[B], c *Step[C], run func(context.Context, A, B, C) (T, error)) *Step[T] {
	return New(name, func(ctx context.Context) (T, error) { return run(ctx, a.result, b.result, c.result) }).After(a, b, c)
}

// All makes a step that stands for several others.
func All(name string, tasks ...Task) Task {
	return Do(name, func(context.Context) error { return nil }).After(tasks...)
}

// order lists the targets and all that they need, each once, inputs first.
func order(targets []Task) []*node {
	var nodes []*node
	seen := map[*node]bool{}
	var visit func([]Task)
	visit = func(tasks []Task) {
		for _, task := range tasks {
			if n := task.task(); !seen[n] {
				seen[n] = true
				visit(n.inputs)
				nodes = append(nodes, n)
			}
		}
	}
	visit(targets)
	return nodes
}
