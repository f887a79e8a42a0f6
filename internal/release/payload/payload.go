// Package payload reads a release from its image, the way that a cluster's
// nodes would reach it: through the mirrors and proxy, with the pull secret.
package payload

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"

	"slipway/internal/release"
)

// readLimit is how long one registry gets to deliver a payload's manifests, which are about a megabyte.
const readLimit = 2 * time.Minute

// Payload is what a release image says of itself.
type Payload struct {
	// Digest is the image's or, for several architectures, its index's.
	Digest string `json:"digest"`
	// Name is the whole version.
	Name          string   `json:"name"`
	Architectures []string `json:"architectures"`
	// BootImages is CoreOS stream metadata, in JSON. It is empty when the payload has none.
	BootImages string `json:"bootImages,omitempty"`
}

// Read returns an image's payload from the cache, or else from the first of its
// mirrors and its own registry that has it.
func Read(ctx context.Context, image release.PullSpec, access Access) (Payload, error) {
	if payload, found := cached(image.Digest); found {
		return payload, nil
	}
	transport, err := access.transport()
	if err != nil {
		return Payload{}, err
	}
	failures := []string{fmt.Sprintf("cannot read the release image %s:", image)}
	for _, repository := range access.repositories(image.Repository) {
		source := release.PullSpec{Repository: repository, Tag: image.Tag, Digest: image.Digest}
		slog.Info(fmt.Sprintf("Reading the release from %s.", source))
		payload, err := readFrom(ctx, source, access.PullSecret, transport)
		if err == nil || ctx.Err() != nil {
			return payload, err
		}
		failures = append(failures, fmt.Sprintf("  %s: %s", repository, explain(err, access.PullSecret.has(repository))))
	}
	return Payload{}, errors.New(strings.Join(failures, "\n"))
}

func readFrom(ctx context.Context, source release.PullSpec, secret PullSecret, transport http.RoundTripper) (Payload, error) {
	ctx, cancel := context.WithTimeout(ctx, readLimit)
	defer cancel()
	reference, err := name.ParseReference(source.String())
	if err != nil {
		return Payload{}, err
	}
	// The library checks whatever it fetches by digest against that digest.
	manifest, err := remote.Get(reference,
		remote.WithContext(ctx), remote.WithTransport(transport), remote.WithAuth(secret.authenticator(source.Repository)))
	if err != nil {
		return Payload{}, err
	}
	if payload, found := cached(manifest.Digest.String()); found {
		return payload, nil
	}
	image, architectures, err := anyImage(manifest)
	if err != nil {
		return Payload{}, err
	}
	payload := Payload{Digest: manifest.Digest.String(), Architectures: architectures}
	if payload.Name, payload.BootImages, err = readManifests(image); err != nil {
		return Payload{}, err
	}
	keep(payload)
	return payload, nil
}

// anyImage returns one of a manifest's images, which all hold the same release, and the architectures of all.
func anyImage(manifest *remote.Descriptor) (v1.Image, []string, error) {
	if manifest.MediaType.IsIndex() {
		return firstOfIndex(manifest)
	}
	image, err := manifest.Image()
	if err != nil {
		return nil, nil, err
	}
	config, err := image.ConfigFile()
	if err != nil {
		return nil, nil, err
	}
	return image, []string{config.Architecture}, nil
}

func firstOfIndex(manifest *remote.Descriptor) (v1.Image, []string, error) {
	var listing v1.IndexManifest
	if err := json.Unmarshal(manifest.Manifest, &listing); err != nil {
		return nil, nil, errors.New("its image index is damaged")
	}
	images := slices.DeleteFunc(listing.Manifests, func(entry v1.Descriptor) bool {
		return entry.Platform == nil || entry.Platform.OS != "linux"
	})
	if len(images) == 0 {
		return nil, nil, errNotRelease
	}
	var architectures []string
	for _, entry := range images {
		architectures = append(architectures, entry.Platform.Architecture)
	}
	slices.Sort(architectures)
	index, err := manifest.ImageIndex()
	if err != nil {
		return nil, nil, err
	}
	image, err := index.Image(images[0].Digest)
	return image, slices.Compact(architectures), err
}
