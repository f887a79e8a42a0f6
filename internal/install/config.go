package install

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"slipway/internal/diag"
	"slipway/internal/document"
	"slipway/internal/installconfig"
	"slipway/internal/release"
	"slipway/internal/workdir"
)

// inputs are a directory's install-config, and its release as far as that is known.
type inputs struct {
	config  *installconfig.Config
	release ChosenRelease
	// text is the install-config's, and checkedFor the release that it was checked for.
	text       []byte
	checkedFor release.Version
}

// loadInputs asks no registry. It logs the install-config's warnings.
func loadInputs(dir *workdir.Snapshot[State], opts Options) (in inputs, err error) {
	if in.text, err = readConfig(opts.Dir); err != nil {
		return in, ExitInstallConfig.Wrap(err)
	}
	stored := storedRelease(dir)
	findings := in.checkFor(opts.Release.likelyVersion(stored), opts)
	// This may start the command again, so it comes before any message.
	if in.config != nil && in.config.FIPS && opts.EnterFIPS != nil {
		if err := opts.EnterFIPS(); err != nil {
			return in, err
		}
	}
	opts.warn(findings)
	if err := findings.Err(); err != nil {
		return in, ExitInstallConfig.Wrap(err)
	}
	in.release, err = opts.Release.forCluster(in.config, stored)
	return in, err
}

// settleRelease completes the release, and checks the install-config again if it is not the one expected.
func (in *inputs) settleRelease(ctx context.Context, opts Options) (err error) {
	if in.config.Platform.Local != nil {
		return nil
	}
	if err := opts.Release.refuseDefault(in.release, in.config.Mirrors()); err != nil {
		return err
	}
	if opts.offline {
		in.release.Version = in.checkedFor
		return nil
	}
	if in.release.Release, err = resolve(ctx, in.config, in.release.Release); err != nil || in.release.Version == in.checkedFor {
		return err
	}
	return ExitInstallConfig.Wrap(in.checkFor(in.release.Version, opts).Err())
}

func (in *inputs) checkFor(version release.Version, opts Options) (findings diag.List) {
	in.checkedFor = version
	in.config, findings = installconfig.Load(in.text, installconfig.Options{Version: version, AllowUnknownFields: opts.allowsUnknownFields(installconfig.FileName)})
	return findings
}

func readConfig(dir string) ([]byte, error) {
	file, err := os.Open(filepath.Join(dir, installconfig.FileName))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf(`there is no %s in %q; write one, run "slipway create install-config", or name another directory with --dir`,
			installconfig.FileName, dir)
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	// One byte past the limit is enough for Load to refuse the file.
	return io.ReadAll(io.LimitReader(file, document.MaxSize+1))
}
