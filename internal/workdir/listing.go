package workdir

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"

	"slipway/internal/diag"
	"slipway/internal/parallel"
)

// ManifestDirs are the directories that hold manifests.
var ManifestDirs = []string{"cluster-api", "cluster-api/machines", "manifests", "openshift"}

var manifestExtensions = []string{".yaml", ".yml", ".json"}

// IsManifestName reports whether a file of this name is read as a manifest.
func IsManifestName(name string) bool { return hasManifestExtension(name) && !isLitter(name) }

func hasManifestExtension(file string) bool {
	return slices.Contains(manifestExtensions, path.Ext(file))
}

func isManifest(file string) bool {
	return slices.Contains(ManifestDirs, path.Dir(file)) && hasManifestExtension(file)
}

// listing is what the manifest directories hold.
type listing struct {
	// dirs are those that exist.
	dirs  []string
	paths []string
	// strays report whatever else is there.
	strays diag.List
}

func (p *Plan) list() (*listing, error) {
	if p.listed != nil {
		return p.listed, nil
	}
	listed := &listing{}
	var files []string
	for _, dir := range ManifestDirs {
		entries, err := os.ReadDir(p.store.path(dir))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, p.store.failed("read", dir, err)
		}
		listed.dirs = append(listed.dirs, dir)
		for _, entry := range entries {
			if file := path.Join(dir, entry.Name()); !isLitter(entry.Name()) && !slices.Contains(ManifestDirs, file) {
				files = append(files, file)
			}
		}
	}
	for i, findings := range parallel.Map(files, p.store.inspect) {
		if listed.strays = append(listed.strays, findings...); len(findings) == 0 {
			listed.paths = append(listed.paths, files[i])
		}
	}
	p.listed = listed
	return listed, nil
}

// currentManifests parses the manifests on disk, in the order of their paths.
func (p *Plan) currentManifests() ([]*manifest, error) {
	listed, err := p.list()
	if err != nil {
		return nil, err
	}
	p.readAhead(listed.paths)
	var manifests []*manifest
	for _, path := range listed.paths {
		found, err := p.current(path)
		if err != nil {
			return nil, err
		}
		if found != nil {
			manifests = append(manifests, &manifest{path: path, data: found.data})
		}
	}
	return p.parseAll(manifests), nil
}
