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
	"slices"

	"slipway/internal/assets"
	"slipway/internal/diag"
	"slipway/internal/installconfig"
	"slipway/internal/manifests"
	"slipway/internal/platform"
	"slipway/internal/workdir"
)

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

// build makes the target, or more if more was made before: no file is left behind the ones that it comes from.
func (d *draft) build(ctx context.Context, target assets.Target) (err error) {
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
		Target: target, TokenKey: d.tokenKey, Config: d.config, Platform: platforms[d.state.Platform], Release: d.state.Release.Release,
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
