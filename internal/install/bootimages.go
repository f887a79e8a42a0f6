package install

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"slipway/internal/installconfig"
	"slipway/internal/release"
	"slipway/internal/release/payload"
	"slipway/internal/workdir"
)

// BootImagesOptions say where to find a release's boot images.
type BootImagesOptions struct {
	Options
	// File, if set, holds them, so that no release is read.
	File string
	// PullSecretFile, if set, replaces the install-config's pull secret.
	PullSecretFile string
}

// BootImages returns the CoreOS stream metadata of a release. It needs no
// install directory, but takes the release and the way to it from one that is there.
func BootImages(ctx context.Context, opts BootImagesOptions) ([]byte, error) {
	if opts.File != "" {
		stream, err := readText(opts.File, payload.MaxFileSize)
		if err != nil {
			return nil, err
		}
		return stream, checkStream(opts.File, stream)
	}
	chosen, access, err := opts.source(ctx)
	if err != nil {
		return nil, err
	}
	if opts.PullSecretFile != "" {
		if access.PullSecret, err = readPullSecret(opts.PullSecretFile); err != nil {
			return nil, err
		}
	}
	image, err := release.ParsePullSpec(chosen.Image)
	if err != nil {
		return nil, err
	}
	read, err := payload.Read(ctx, image, access)
	switch {
	case err != nil && access.PullSecret == nil:
		return nil, fmt.Errorf("%w\nthere is no pull secret here; --pull-secret names a file with one", err)
	case err != nil:
		return nil, err
	case read.BootImages == "":
		return nil, fmt.Errorf("the release image %s lists no boot images; name a file of them with --boot-images", image)
	}
	return []byte(read.BootImages), checkStream("the release's list of boot images", []byte(read.BootImages))
}

func (o BootImagesOptions) source(ctx context.Context) (release.Release, payload.Access, error) {
	if _, err := os.Stat(filepath.Join(o.Dir, installconfig.FileName)); errors.Is(err, fs.ErrNotExist) {
		current, err := CurrentRelease(ctx, o.Dir, o.Release)
		return current, payload.Access{}, err
	}
	dir, err := workdir.Read[State](ctx, o.Dir)
	if err != nil {
		return release.Release{}, payload.Access{}, err
	}
	in, err := loadInputs(dir, o.Options)
	if err != nil {
		return release.Release{}, payload.Access{}, err
	}
	if in.config.Platform.Local != nil {
		return release.Release{}, payload.Access{}, fmt.Errorf("the cluster in %q is local, and has no release or boot images; use another directory", o.Dir)
	}
	access, err := payload.AccessOf(in.config)
	return in.release.Release, access, cmp.Or(err, o.Release.refuseDefault(in.release, in.config.Mirrors()))
}

func checkStream(source string, data []byte) error {
	var stream struct{ Architectures map[string]struct{} }
	if json.Unmarshal(data, &stream) != nil || len(stream.Architectures) == 0 {
		return fmt.Errorf(`%s is not CoreOS stream metadata, which is JSON in UTF-8 with images under "architectures"`, source)
	}
	return nil
}

func readPullSecret(given string) (payload.PullSecret, error) {
	text, err := PullSecretFrom(given)
	if err != nil {
		return nil, fmt.Errorf("--pull-secret: %w", err)
	}
	return payload.ParsePullSecret([]byte(text))
}
