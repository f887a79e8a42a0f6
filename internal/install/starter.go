package install

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"

	"al.essio.dev/pkg/shellescape"

	"slipway/internal/installconfig"
	"slipway/internal/installconfig/starter"
	"slipway/internal/workdir"
)

// CreateInstallConfig writes a first install-config, and never replaces one.
// Given no answers, it calls ask for them, or only checks a file that is there already.
func CreateInstallConfig(ctx context.Context, opts Options, answers starter.Answers, ask func(context.Context, starter.Answers) error) error {
	path := opts.path(installconfig.FileName)
	if _, err := os.Lstat(path); err == nil {
		if len(answers) > 0 {
			return fmt.Errorf("%s exists already; edit it, or name another directory with --dir", path)
		}
		return checkInstallConfig(ctx, opts)
	}
	if len(answers) == 0 {
		if err := ask(ctx, answers); err != nil {
			return err
		}
	}
	text, err := answers.File()
	if err != nil {
		return ExitInstallConfig.Wrap(err)
	}
	if err := os.MkdirAll(opts.Dir, 0o755); err != nil {
		return err
	}
	if err := writeNew(path, text); err != nil {
		return err
	}
	next := "slipway preflight"
	if answers.Local() {
		next = "sudo slipway create cluster"
	}
	slog.Info(fmt.Sprintf("Wrote %s. Edit it as you like, and then run: %s --dir %s", path, next, shellescape.Quote(opts.Dir)))
	return nil
}

func checkInstallConfig(ctx context.Context, opts Options) error {
	dir, err := workdir.Read[State](ctx, opts.Dir)
	if err != nil {
		return err
	}
	if _, err = loadInputs(dir, opts); err == nil {
		slog.Info(opts.path(installconfig.FileName) + " exists already, and is valid. It stays as it is.")
	}
	return err
}

// writeNew fails if the file has appeared meanwhile.
func writeNew(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	workdir.InheritOwner(path)
	_, err = file.Write(data)
	if err := cmp.Or(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
