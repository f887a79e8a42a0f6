package workdir

import (
	"archive/tar"
	"bytes"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"
)

// bases holds what we last generated, by path. It is stored as one tar archive, so
// that a commit syncs one file for all of it.
type bases map[string][]byte

// editedPrefix marks an entry that is no base, but the last edited version of a File with KeepEdits.
const editedPrefix = "edited:"

func editedName(path string) string { return editedPrefix + path }

// otherFiles lists the paths that are not manifests.
func (b bases) otherFiles() []string {
	var paths []string
	for name := range b {
		if path := strings.TrimPrefix(name, editedPrefix); !isManifest(path) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func (b bases) equal(other bases) bool { return maps.EqualFunc(b, other, bytes.Equal) }

func (b bases) paths() []string { return slices.Sorted(maps.Keys(b)) }

func (b bases) encode() ([]byte, error) {
	var archive bytes.Buffer
	writer := tar.NewWriter(&archive)
	for _, path := range b.paths() {
		if err := writer.WriteHeader(&tar.Header{Name: path, Size: int64(len(b[path])), Mode: int64(privateMode)}); err != nil {
			return nil, err
		}
		if _, err := writer.Write(b[path]); err != nil {
			return nil, err
		}
	}
	err := writer.Close()
	return archive.Bytes(), err
}

func decodeBases(archive []byte) (bases, error) {
	decoded := bases{}
	reader := tar.NewReader(bytes.NewReader(archive))
	for {
		header, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return decoded, nil
		}
		if err != nil {
			return nil, err
		}
		if decoded[header.Name], err = io.ReadAll(reader); err != nil {
			return nil, err
		}
	}
}
