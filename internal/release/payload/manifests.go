package payload

import (
	"archive/tar"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"sigs.k8s.io/yaml"
)

// MaxFileSize is the most bytes that a file of release metadata or boot images may hold.
const MaxFileSize = 16 << 20

var errNotRelease = errors.New("the image is not an OpenShift or OKD release")

// releaseFiles are the two files of /release-manifests that say what a release is.
type releaseFiles struct{ metadata, bootImages []byte }

// readManifests returns a release's version and boot images. They are in its
// small top layer, so the large ones below it are normally never fetched.
func readManifests(image v1.Image) (version, bootImages string, err error) {
	layers, err := image.Layers()
	if err != nil {
		return "", "", err
	}
	for _, layer := range slices.Backward(layers) {
		files, err := readLayer(layer)
		if err != nil {
			return "", "", err
		}
		if files.metadata != nil {
			return files.parse()
		}
	}
	return "", "", errNotRelease
}

func readLayer(layer v1.Layer) (files releaseFiles, err error) {
	stream, err := layer.Uncompressed()
	if err != nil {
		return files, err
	}
	defer stream.Close()
	for archive := tar.NewReader(stream); err == nil; {
		var header *tar.Header
		if header, err = archive.Next(); err != nil {
			break
		}
		switch dir, file := path.Split(path.Join("/", header.Name)); {
		case dir != "/release-manifests/":
		case file == "release-metadata":
			files.metadata, err = readFile(archive, header)
		case strings.HasSuffix(file, "coreos-bootimages.yaml"):
			files.bootImages, err = readFile(archive, header)
		}
	}
	if errors.Is(err, io.EOF) {
		// The layer's digest is checked only at its very end.
		_, err = io.Copy(io.Discard, stream)
	}
	return files, err
}

func readFile(archive io.Reader, header *tar.Header) ([]byte, error) {
	if header.Size > MaxFileSize {
		return nil, fmt.Errorf("its file %q is larger than the limit of %d MiB", header.Name, MaxFileSize>>20)
	}
	return io.ReadAll(archive)
}

func (f releaseFiles) parse() (version, bootImages string, err error) {
	var metadata struct{ Version string }
	if json.Unmarshal(f.metadata, &metadata) != nil || metadata.Version == "" {
		return "", "", errors.New("its release-metadata gives no version")
	}
	var configMap struct{ Data struct{ Stream string } }
	if yaml.Unmarshal(f.bootImages, &configMap) != nil {
		return "", "", errors.New("its list of boot images is damaged")
	}
	return metadata.Version, configMap.Data.Stream, nil
}
