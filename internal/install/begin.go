package install

import (
	"fmt"
	"os"
	"strings"

	"slipway/internal/assets"
	"slipway/internal/installconfig"
	"slipway/internal/workdir"
)

// checkOurs refuses a directory that holds a cluster's files without our state for them.
func checkOurs(dir *workdir.Snapshot[State]) error {
	if workdir.Foreign(dir.Path()) {
		return fmt.Errorf("openshift-install wrote %q, and Slipway cannot take over its secrets or tell your edits from its files; "+
			"copy the install-config to a new directory", dir.Path())
	}
	if dir.HasState() {
		return nil
	}
	if left := assets.Leftovers(os.DirFS(dir.Path())); len(left) > 0 {
		return fmt.Errorf("%q holds an earlier cluster's files (%s) without the state in .slipway/, and new secrets would not match them; "+
			"restore .slipway/, or copy the install-config and your own manifests to a new directory", dir.Path(), strings.Join(left, ", "))
	}
	return nil
}

// continueOrBegin decides whether the directory's cluster goes on or a new one begins.
func (d *draft) continueOrBegin(dir *workdir.Snapshot[State]) (err error) {
	if dir.HasState() {
		if d.freshStart = freshStartReason(dir, d.config); d.freshStart == "" {
			return nil
		}
		if dir.State.Progress.Live() {
			return fmt.Errorf("%s, but the cluster %s may still be running; run \"slipway destroy cluster\" first, or use another directory",
				d.freshStart, dir.State.InfraID)
		}
		d.plan, err = dir.FreshPlan(dir.State.InfraID)
	}
	d.state = State{Platform: d.config.Platform.Name(), Name: d.config.Metadata.Name, Domain: d.config.Domain(), Stored: assets.New(d.config)}
	return err
}

func freshStartReason(dir *workdir.Snapshot[State], config *installconfig.Config) string {
	switch state := dir.State; {
	case state.Progress.Destroyed:
		return "the last cluster was destroyed"
	case state.Name != config.Metadata.Name:
		return "the cluster's name has changed"
	case state.Domain != config.Domain():
		return "the base domain has changed"
	case state.Platform != config.Platform.Name():
		return "the platform has changed"
	case dir.Emptied():
		return "no generated file is left"
	default:
		return ""
	}
}
