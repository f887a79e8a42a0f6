package infra

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"slipway/internal/platform/aws/account"
)

// sideBySide is how many calls of one sort are in flight at once.
const sideBySide = 24

// gather asks about each item side by side, and joins the answers in the items' order.
func gather[Item, Answer any](ctx context.Context, items []Item, ask func(context.Context, Item) ([]Answer, error)) ([]Answer, error) {
	answers := make([][]Answer, len(items))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(sideBySide)
	for i, item := range items {
		group.Go(func() (err error) {
			answers[i], err = ask(ctx, item)
			return err
		})
	}
	err := group.Wait()
	return slices.Concat(answers...), err
}

// together runs jobs side by side, and returns the first error.
func together(jobs ...func() error) error {
	var group errgroup.Group
	for _, job := range jobs {
		group.Go(job)
	}
	return group.Wait()
}

// each acts on the items in turn, and stops at the first error other than that something is gone.
func each[Item any](items []Item, act func(Item) error) error {
	for _, item := range items {
		if err := unlessGone(act(item)); err != nil {
			return err
		}
	}
	return nil
}

// eachListed acts on each item that account.All finds.
func eachListed[In, Out, Option, Item any](
	ctx context.Context, call func(context.Context, *In, ...Option) (*Out, error), input In, pick func(*Out) []Item, act func(Item) error,
) error {
	items, err := account.All(ctx, call, input, pick)
	return cmp.Or(err, each(items, act))
}

func unlessGone(err error) error {
	if account.NotFound(err) {
		return nil
	}
	return err
}

// errOf drops a call's reply.
func errOf[Reply any](_ Reply, err error) error { return err }

func where[Item any](items []Item, keep func(Item) bool) []Item {
	return slices.DeleteFunc(slices.Clone(items), func(item Item) bool { return !keep(item) })
}

func mapped[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// oneOf ignores the value's case, since the SDK's constants for some states are capitalised and AWS's replies are not.
func oneOf[Text ~string](value Text, words ...string) bool {
	return slices.Contains(words, strings.ToLower(string(value)))
}

func distinct[Item cmp.Ordered](items []Item) []Item {
	return slices.Compact(slices.Sorted(slices.Values(items)))
}

func batches[Item any](items []Item, size int) [][]Item {
	return slices.Collect(slices.Chunk(items, size))
}
