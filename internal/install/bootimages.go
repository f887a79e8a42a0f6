package install

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"slipway/internal/installconfig"
	"slipway/internal/platform"
	"slipway/internal/release"
	"slipway/internal/release/payload"
	"slipway/internal/workdir"
)

// BootImagesOptions say where to find a release's boot images.
type BootImagesOptions struct {
	Options
	// PullSecretFile, if set, replaces the install-config's pull secret.
	PullSecretFile string
}

// BootImages returns the CoreOS stream metadata of a release. It needs no
// install directory, but takes the release and the way to it from one that is there.
func BootImages(ctx context.Context, opts BootImagesOptions) ([]byte, error) {
	if opts.BootImagesFile != "" {
		return readStream(opts.BootImagesFile)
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
	return streamOf(ctx, chosen, access)
}

// StoredBootImages is the CoreOS stream metadata that was last used, and for which release image.
type StoredBootImages struct {
	Release string          `json:"release"`
	Stream  json.RawMessage `json:"stream"`
}

// bootImages keeps what it reads, so that later runs need neither the file nor the registry.
func (d *draft) bootImages(ctx context.Context) (stream []byte, err error) {
	switch stored := d.state.BootImages; {
	case d.opts.BootImagesFile != "":
		stream, err = readStream(d.opts.BootImagesFile)
	case stored.Release == d.state.Release.Image:
		return stored.Stream, nil
	case d.opts.offline:
		return nil, platform.ErrOffline
	default:
		var access payload.Access
		if access, err = payload.AccessOf(d.config); err != nil {
			return nil, err
		}
		if stream, err = streamOf(ctx, d.state.Release.Release, access); err != nil {
			err = fmt.Errorf("%w\nto go on without a registry, name a machine image in the install-config, or a file of boot images with --boot-images", err)
		}
	}
	if err == nil {
		d.state.BootImages = StoredBootImages{d.state.Release.Image, stream}
	}
	return stream, err
}

func readStream(file string) ([]byte, error) {
	stream, err := readText(file, payload.MaxFileSize)
	if err != nil {
		return nil, err
	}
	return stream, checkStream(file, stream)
}

func streamOf(ctx context.Context, chosen release.Release, access payload.Access) ([]byte, error) {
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
	err := json.Unmarshal(data, &stream)
	if syntax, malformed := errors.AsType[*json.SyntaxError](err); malformed {
		line := 1 + bytes.Count(data[:syntax.Offset], []byte("\n"))
		return fmt.Errorf("%s is not CoreOS stream metadata: it stops being JSON on line %d; correct it there", source, line)
	}
	if err != nil || len(stream.Architectures) == 0 {
		return fmt.Errorf(`%s is not CoreOS stream metadata, which is JSON in UTF-8 with images under "architectures"`, source)
	}
	return nil
}

func readPullSecret(given string) (payload.PullSecret, error) {
	text, err := pullSecretFrom(given)
	if err != nil {
		return nil, fmt.Errorf("--pull-secret: %w", err)
	}
	return payload.ParsePullSecret([]byte(text))
}
