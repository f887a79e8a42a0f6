package install

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"

	"slipway/internal/platform"
	"slipway/internal/workdir"
)

// checkStaysPut refuses a change after which a cluster's resources could no longer be found.
func checkStaysPut(state State, metadata json.RawMessage) error {
	if !state.Progress.Live() || state.Metadata == nil {
		return nil
	}
	var before, after map[string]any
	if err := cmp.Or(json.Unmarshal(state.Metadata, &before), json.Unmarshal(metadata, &after)); err != nil {
		return err
	}
	all := maps.Clone(before)
	maps.Copy(all, after)
	changed := slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(field string) bool { return reflect.DeepEqual(before[field], after[field]) })
	if len(changed) == 0 {
		return nil
	}
	return fmt.Errorf(`the cluster %s has resources on %s, so its %s cannot change; undo that, or run "slipway destroy cluster" first`,
		state.InfraID, state.Platform, strings.Join(changed, " and "))
}

// checkNotCopy keeps a copy of an install directory from acting on the original's cluster. A directory that was moved may, and so may
// the copy of a cloud's, since those are passed between machines.
func checkNotCopy(ctx context.Context, provisioner platform.Provisioner, dir *workdir.Snapshot[State]) error {
	if !dir.State.Progress.Live() || isCloud(dir.State.Platform) {
		return nil
	}
	listings, _ := provisioner.List(ctx, "") // What cannot be listed has no original to protect.
	i := slices.IndexFunc(listings, func(listing platform.Listing) bool { return listing.InfraID == dir.State.InfraID })
	if i < 0 {
		return nil
	}
	original := listings[i].InstallDir
	here, _ := os.Stat(dir.Path())
	there, _ := os.Stat(original)
	if there == nil || os.SameFile(here, there) {
		return nil
	}
	if other, err := workdir.Read[State](ctx, original); err == nil && other.State.Identity == dir.State.Identity {
		return fmt.Errorf("%q is a copy of %q, whose cluster %s exists; act on it from there, "+
			"or for a second cluster copy only the install-config and your own manifests", dir.Path(), original, dir.State.InfraID)
	}
	return nil
}
