package install

import (
	"cmp"
	"context"
	"crypto/fips140"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"slipway/internal/assets"
	"slipway/internal/diag"
	"slipway/internal/installconfig"
	"slipway/internal/manifests"
	"slipway/internal/merge"
	"slipway/internal/platform"
	"slipway/internal/workdir"
)

// Options are what the commands that make assets have in common.
type Options struct {
	Dir        string
	OnConflict merge.Resolution
	// Invoker names the program that runs this one, if any.
	Invoker string
	Release ReleaseOptions
	// BootImagesFile, if set, holds the boot images, so that no release is read for them.
	BootImagesFile string
	// EnterFIPS is called for a cluster with `fips: true`, before any key is made.
	// It may replace the process. Commands that make no keys leave it nil.
	EnterFIPS func() error
	// Now is the time by which certificates are issued and judged.
	Now time.Time
	// AllowInvalid names the files that pass although our schemas refuse them.
	AllowInvalid []string

	// filesOnly says that the caller does not need the assets in memory.
	filesOnly bool
	// offline leaves the release as it was named and the cloud unasked, and warnings collects what would be logged. Both are for validation.
	offline  bool
	warnings *diag.List
}

func (o Options) path(name string) string { return filepath.Join(o.Dir, name) }

// draft is the next version of a directory, held in memory.
type draft struct {
	opts   Options
	config *installconfig.Config
	// tokenKey is the user's file at platform.TokenKeyPath, or nil.
	tokenKey []byte
	plan     *workdir.Plan
	state    State
	// freshStart says why the directory's last cluster is being set aside, if it is.
	freshStart string
	// renewed counts the certificates that were past half their life.
	renewed int
	// stale says that an earlier bootstrap.ign differs from this one.
	stale bool
	// abandoned is the file that the first machine used to boot from, if it is now another.
	abandoned string
	// reviewed is nil until build has got as far as validation.
	reviewed *reviewed
	// Output is nil until build succeeds.
	*assets.Output
}

// newDraft gathers what the assets are made from.
func newDraft(ctx context.Context, dir *workdir.Snapshot[State], opts Options) (*draft, error) {
	if err := checkOurs(dir); err != nil {
		return nil, err
	}
	in, err := loadInputs(dir, opts)
	if err != nil {
		return nil, err
	}
	d := &draft{opts: opts, config: in.config, plan: dir.Plan(opts.OnConflict), state: dir.State}
	if d.tokenKey, err = readText(opts.path(platform.TokenKeyPath), 1<<20); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if err := d.continueOrBegin(dir); err != nil {
		return nil, err
	}
	if err := in.settleRelease(ctx, opts); err != nil {
		return nil, err
	}
	err = in.release.checkReplaces(d.state)
	d.config, d.state.Release = in.config, in.release
	return d, err
}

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

// build makes the target, or more if more was made before: no file is left behind the ones that it comes from.
func (d *draft) build(ctx context.Context, target assets.Target) (err error) {
	provider, ok := platforms[d.state.Platform]
	if !ok {
		return fmt.Errorf("this build of Slipway cannot install on the platform %s", d.state.Platform)
	}
	stored := d.state.Stored
	if target != assets.Manifests && !d.state.Progress.Live() {
		stored.Secrets.PKI, d.renewed = stored.Secrets.PKI.DropAged(d.opts.Now)
	}
	if target == assets.Manifests {
		target = d.state.reached()
	}
	if err := checkTarget(target, d.config); err != nil {
		return err
	}
	in := assets.Input{
		Target: target, TokenKey: d.tokenKey, Config: d.config, Platform: provider, Release: d.state.Release.Release,
		Installer: manifests.Installer{Version: ThisBuild().Version, Invoker: cmp.Or(d.opts.Invoker, "user")},
		Stored:    stored, Now: d.opts.Now, Plan: d.plan, Review: d.review,
		Offline: d.opts.offline, BootImages: d.bootImages,
	}
	if d.opts.filesOnly && assets.UpToDate(ctx, in, os.DirFS(d.opts.Dir)) {
		slog.Debug("The inputs and the files are as the last create left them.")
		d.Output = &assets.Output{}
		return nil
	}
	d.Output, err = assets.Build(ctx, in)
	// Some of the install-config's faults show only once a cloud is asked.
	if slices.ContainsFunc(diag.From(err), func(f diag.Finding) bool { return f.Severity == diag.Error && f.File == installconfig.FileName }) {
		err = ExitInstallConfig.Wrap(err)
	}
	d.opts.warn(d.plan.Findings())
	if err == nil {
		err = checkStaysPut(d.state, d.Stored.Metadata)
	}
	if err == nil {
		d.record(target)
	}
	return errors.Join(d.plan.Findings().Err(), err)
}

func (d *draft) record(target assets.Target) {
	d.opts.warn(d.Warnings)
	if !fips140.Enabled() && len(d.Stored.Secrets.PKI) > len(d.state.Secrets.PKI) {
		d.state.KeysMadeWithoutFIPS = true
	}
	d.state.Stored = d.Stored
	if ignition := d.Ignition[assets.Bootstrap]; ignition != nil {
		digest := fmt.Sprintf("%x", sha256.Sum256(ignition))
		d.stale = d.state.BootstrapDigest != "" && d.state.BootstrapDigest != digest
		if last := d.state.reached(); d.stale && last != target {
			d.abandoned = last.BootstrapPath()
		}
		d.state.BootstrapDigest, d.state.SingleNode = digest, target == assets.SingleNode
	}
}
