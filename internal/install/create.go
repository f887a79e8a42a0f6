package install

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"slipway/internal/assets"
)

// CreateManifests brings the manifests up to date, and the Ignition configs if there are any.
func CreateManifests(ctx context.Context, opts Options) error {
	state, err := create(ctx, opts, assets.Manifests)
	if err != nil {
		return err
	}
	slog.Info(fmt.Sprintf("The manifests are in %s and %s, ready for your edits.", opts.path("manifests"), opts.path("openshift")))
	if deadline, ok := bootBy(state); ok && opts.Now.After(deadline) {
		slog.Warn(fmt.Sprintf(`The certificates in %s have expired. Run "slipway create %s" to renew them.`, state.reached().BootstrapPath(), state.reached()))
	}
	return nil
}

// CreateIgnitionConfigs brings every asset up to date.
func CreateIgnitionConfigs(ctx context.Context, opts Options) error {
	return createIgnition(ctx, opts, assets.Ignition)
}

func createIgnition(ctx context.Context, opts Options, target assets.Target) error {
	state, err := create(ctx, opts, target)
	if err != nil {
		return err
	}
	slog.Info(fmt.Sprintf("The Ignition configs are %s, and the credentials are in %s.", opts.path("*.ign"), opts.path("auth")))
	if deadline, ok := bootBy(state); ok {
		slog.Info("Boot the machines by " + deadline.Format(time.RFC3339) + ", when the first certificates expire.")
	}
	return nil
}

// bootBy returns the time by which machines that are yet to boot must have done so, if there is one.
func bootBy(state State) (time.Time, bool) {
	deadline := state.Secrets.PKI.Deadline()
	return deadline, !deadline.IsZero() && !state.Progress.Live()
}

func create(ctx context.Context, opts Options, target assets.Target) (State, error) {
	dir, err := Open(ctx, opts.Dir, "create "+target.String())
	if err != nil {
		return State{}, err
	}
	defer dir.Close()
	opts.filesOnly = true
	_, err = update(ctx, dir, opts, target, nil)
	return dir.State, err
}

// UpdateAssets does what "create ignition-configs" does, in a directory that is
// already open, and leaves dir.State current. approve, if not nil, sees the
// assets before they are committed; when it refuses, nothing is written.
func UpdateAssets(ctx context.Context, dir *Dir, opts Options, approve func(*assets.Output) error) (*assets.Output, error) {
	return update(ctx, dir, opts, assets.Ignition, approve)
}

func update(ctx context.Context, dir *Dir, opts Options, target assets.Target, approve func(*assets.Output) error) (*assets.Output, error) {
	draft, err := newDraft(ctx, &dir.Snapshot, opts)
	if err != nil {
		return nil, err
	}
	draft.introduce()
	if err := draft.build(ctx, target); err != nil {
		return nil, err
	}
	if approve != nil {
		if err := approve(draft.Output); err != nil {
			return nil, err
		}
	}
	if err := dir.Commit(draft.plan, draft.state); err != nil {
		return nil, err
	}
	draft.announce()
	return draft.Output, nil
}
