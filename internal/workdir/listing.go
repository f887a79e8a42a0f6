package workdir

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"slipway/internal/diag"
	"slipway/internal/document"
	"slipway/internal/parallel"
)

var (
	manifestDirs       = []string{"cluster-api", "cluster-api/machines", "manifests", "openshift"}
	manifestExtensions = []string{".yaml", ".yml", ".json"}
)

func hasManifestExtension(file string) bool {
	return slices.Contains(manifestExtensions, path.Ext(file))
}

func isManifest(file string) bool {
	return slices.Contains(manifestDirs, path.Dir(file)) && hasManifestExtension(file)
}

// manifest is a parsed file.
type manifest struct {
	path     string
	data     []byte
	objects  document.Set
	findings diag.List
}

// blank is true of what a failed "command > file" leaves.
func (m *manifest) blank() bool { return len(bytes.TrimSpace(m.data)) == 0 }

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
	for _, dir := range manifestDirs {
		entries, err := os.ReadDir(p.store.path(dir))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, p.store.failed("read", dir, err)
		}
		listed.dirs = append(listed.dirs, dir)
		for _, entry := range entries {
			if file := path.Join(dir, entry.Name()); !isLitter(entry.Name()) && !slices.Contains(manifestDirs, file) {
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

// inspect reports something in a manifest directory, unless it can be read as a manifest.
func (s store) inspect(file string) diag.List {
	switch info, err := os.Stat(s.path(file)); {
	case err != nil:
		return diag.List{errorIn(file, "cannot be read: "+cause(err).Error(), "if it is a link, correct or remove it")}
	case info.IsDir():
		return diag.List{errorIn(file, "is a directory, and nothing in it would be installed",
			fmt.Sprintf("move its manifests up into %s/, and remove it", path.Dir(file)))}
	case !hasManifestExtension(file):
		return diag.List{s.stray(file)}
	case info.Size() > document.MaxSize:
		return diag.List{document.TooLarge(file)}
	default:
		return nil
	}
}

// isLitter recognises hidden files and the backups that editors and patch leave.
func isLitter(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "#") || strings.HasSuffix(name, "~") ||
		slices.Contains([]string{".bak", ".orig", ".swp"}, path.Ext(name))
}

// stray reports a file with another extension. It is an error where the file was
// plainly meant to be installed.
func (s store) stray(file string) diag.Finding {
	extension := strings.ToLower(path.Ext(file))
	stem := strings.TrimSuffix(file, path.Ext(file))
	switch {
	case extension == unappliedSuffix:
		return errorIn(file, "holds edits that an interrupted command could not put in place",
			"give it a name that ends in .yaml, or remove it")
	case extension == ".bu" || extension == ".butane":
		if slices.ContainsFunc(manifestExtensions, func(extension string) bool { return exists(s.path(stem + extension)) }) {
			return warningIn(file, "is not installed, only the manifest beside it", "keep Butane sources in another directory")
		}
		return errorIn(file, "is a Butane config, which would not be installed",
			fmt.Sprintf("convert it with butane to %s.yaml", path.Base(stem)))
	case slices.Contains(manifestExtensions, extension), hasManifestExtension(stem) && extension == ".txt":
		return errorIn(file, "would not be installed under this name", "end its name in .yaml, .yml or .json, in lower case")
	}
	return warningIn(file, "is not installed, because its name does not end in .yaml, .yml or .json", "rename it, or move it elsewhere")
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
