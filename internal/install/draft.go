package install

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"slipway/internal/assets"
	"slipway/internal/installconfig"
	"slipway/internal/manifests"
	"slipway/internal/merge"
	"slipway/internal/release"
	"slipway/internal/workdir"
)

// Options are what the commands that make assets have in common.
type Options struct {
	Dir        string
	OnConflict merge.Resolution
	// Invoker names the program that runs this one, if any.
	Invoker string
	// Now is the time by which certificates are issued and judged.
	Now time.Time
}

func (o Options) path(name string) string { return filepath.Join(o.Dir, name) }

// draft is the next version of a directory, held in memory.
type draft struct {
	opts   Options
	config *installconfig.Config
	plan   *workdir.Plan
	state  State
	// freshStart says why the directory's last cluster is being set aside, if it is.
	freshStart string
	// renewed counts the certificates that were past half their life.
	renewed int
	// stale says that an earlier bootstrap.ign differs from this one.
	stale bool
	// Output is nil until build succeeds.
	*assets.Output
}

// newDraft decides whether the directory's cluster goes on or a new one begins.
func newDraft(dir *workdir.Snapshot[State], opts Options) (*draft, error) {
	if workdir.Foreign(dir.Path()) {
		return nil, fmt.Errorf("openshift-install wrote %q, and Slipway cannot take over its secrets or tell your edits from its files; "+
			"copy the install-config to a new directory", dir.Path())
	}
	config, err := loadConfig(opts)
	if err != nil {
		return nil, err
	}
	d := &draft{opts: opts, config: config, plan: dir.Plan(opts.OnConflict), state: dir.State}
	if dir.HasState() {
		if d.freshStart = freshStartReason(dir, config); d.freshStart == "" {
			return d, nil
		}
		if dir.State.Progress.Live() {
			return nil, fmt.Errorf("%s, but the cluster %s may still be running; run \"slipway destroy cluster\" first, or use another directory",
				d.freshStart, dir.State.InfraID)
		}
		d.plan, err = dir.FreshPlan(dir.State.InfraID)
	}
	d.state = State{Platform: config.Platform.Name(), Name: config.Metadata.Name, Domain: config.Domain(), Stored: assets.New(config)}
	return d, err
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

// reached is the furthest target that was ever made for this cluster.
func (d *draft) reached() assets.Target {
	if d.state.BootstrapDigest != "" {
		return assets.Ignition
	}
	return assets.Manifests
}

// build makes the target, or more if more was made before: no file is left behind the ones that it comes from.
func (d *draft) build(ctx context.Context, target assets.Target) (err error) {
	provider, ok := platforms[d.state.Platform]
	if !ok {
		return fmt.Errorf("this build of Slipway cannot install on the platform %s", d.state.Platform)
	}
	chosen, err := release.Choice{}.Describe(string(d.config.ControlPlane.Architecture))
	if err != nil {
		return err
	}
	stored := d.state.Stored
	if target == assets.Ignition && !d.state.Progress.Live() {
		stored.Secrets.PKI, d.renewed = stored.Secrets.PKI.DropAged(d.opts.Now)
	}
	d.Output, err = assets.Build(ctx, assets.Input{
		Target: max(target, d.reached()), Config: d.config, Platform: provider, Release: chosen,
		Installer: manifests.Installer{Version: ThisBuild().Version, Invoker: cmp.Or(d.opts.Invoker, "user")},
		Stored:    stored, Now: d.opts.Now, Plan: d.plan,
	})
	logWarnings(d.plan.Findings())
	if err == nil {
		d.record()
	}
	return errors.Join(d.plan.Findings().Err(), err)
}

func (d *draft) record() {
	logWarnings(d.Warnings)
	d.state.Stored = d.Stored
	if ignition := d.Ignition[assets.Bootstrap]; ignition != nil {
		digest := fmt.Sprintf("%x", sha256.Sum256(ignition))
		d.stale = d.state.BootstrapDigest != "" && d.state.BootstrapDigest != digest
		d.state.BootstrapDigest = digest
	}
}
