package install

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"slipway/internal/workdir"
)

// Changes is what the user has edited, and what the next create would change. Secrets are masked.
type Changes struct {
	workdir.Diff
	// FreshStart says why the next create would begin a new cluster, if it would.
	FreshStart string `json:"freshStart,omitempty"`
}

// Diff compares without writing. When the next create would fail, it returns
// that error, with the changes as far as they are known.
func Diff(ctx context.Context, opts Options) (*Changes, error) {
	dir, err := workdir.Read[State](ctx, opts.Dir)
	if err != nil {
		return nil, err
	}
	draft, err := newDraft(ctx, dir, opts)
	if err != nil {
		return nil, err
	}
	buildErr := draft.build(ctx, draft.state.reached())
	diff, err := draft.plan.Diff()
	if err != nil || buildErr != nil && len(diff.Edits)+len(diff.Pending) == 0 {
		return nil, errors.Join(buildErr, err)
	}
	return &Changes{Diff: diff, FreshStart: draft.freshStart}, buildErr
}

func (c *Changes) String() string {
	var text strings.Builder
	section := func(heading, none string, differences []workdir.Difference) {
		if len(differences) == 0 {
			heading = none
		}
		fmt.Fprintln(&text, heading)
		for _, difference := range differences {
			fmt.Fprintln(&text, "  "+strings.ReplaceAll(difference.String(), "\n", "\n  "))
		}
	}
	section("Your edits:", "You have made no edits.", c.Edits)
	if c.FreshStart != "" {
		fmt.Fprintf(&text, "The next create would begin a new cluster, because %s.\n", c.FreshStart)
	}
	section("The next create would change:", "The next create would change nothing.", c.Pending)
	return strings.TrimSuffix(text.String(), "\n")
}
