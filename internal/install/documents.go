package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"slipway/internal/diag"
	"slipway/internal/document"
	"slipway/internal/installconfig"
	"slipway/internal/parallel"
	"slipway/internal/release"
	"slipway/internal/workdir"
)

// installFiles returns an install directory's install-config and manifests, relative to it.
func installFiles(dir string) []string {
	var files []string
	for _, folder := range workdir.ManifestDirs {
		files = append(files, documentFiles(dir, folder)...)
	}
	if _, err := os.Stat(filepath.Join(dir, installconfig.FileName)); err == nil {
		files = append(files, installconfig.FileName)
	}
	return files
}

// documentFiles returns the YAML and JSON files in a folder of dir, relative to dir.
func documentFiles(dir, folder string) []string {
	var files []string
	entries, _ := os.ReadDir(filepath.Join(dir, folder)) // Callers object to finding nothing.
	for _, entry := range entries {
		if workdir.IsManifestName(entry.Name()) && !entry.IsDir() {
			files = append(files, filepath.Join(folder, entry.Name()))
		}
	}
	return files
}

// filesAt returns a file itself, an install directory's documents, or those in any other directory.
func filesAt(path string) ([]string, error) {
	info, err := os.Stat(path)
	if failure, failed := errors.AsType[*fs.PathError](err); failed {
		return nil, fmt.Errorf("cannot read %s: %w; name a YAML or JSON file, or a directory of them", path, failure.Err)
	}
	if !info.IsDir() {
		return []string{filepath.Clean(path)}, nil
	}
	files := installFiles(path)
	if len(files) == 0 {
		files = documentFiles(path, ".")
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%q holds no file whose name ends in .yaml, .yml or .json; name a directory that holds an install-config or manifests", path)
	}
	for i, file := range files {
		files[i] = filepath.Join(path, file)
	}
	return files, nil
}

// fileSet is what some files hold.
type fileSet struct {
	documents document.Set
	// configs are the files that are install-configs, and config the last of them if it is valid.
	configs  []string
	config   *installconfig.Config
	findings diag.List
}

func readFiles(dir string, files []string, version release.Version, opts Options) fileSet {
	var all fileSet
	for _, one := range parallel.Map(files, func(file string) fileSet { return readDocuments(dir, file, version, opts) }) {
		all.documents, all.findings = append(all.documents, one.documents...), append(all.findings, one.findings...)
		if len(one.configs) > 0 {
			all.configs, all.config = append(all.configs, one.configs...), one.config
		}
	}
	return all
}

func readDocuments(dir, file string, version release.Version, opts Options) fileSet {
	text, err := readText(filepath.Join(dir, file), document.MaxSize)
	if failure, failed := errors.AsType[*fs.PathError](err); failed {
		return fileSet{findings: diag.List{diag.ErrorAt(diag.Position{File: file}, "", "cannot be read: "+failure.Err.Error(),
			"check its owner and mode or, if it is a link, its target")}}
	}
	if err != nil {
		return fileSet{findings: diag.List{document.TooLarge(file)}}
	}
	objects, findings := document.Parse(file, text)
	if plainManifest := len(findings) == 0 && len(objects) > 0 && objects[0].Kind != "InstallConfig"; plainManifest || !isInstallConfig(file, text) {
		return fileSet{documents: objects, findings: findings}
	}
	config, findings := installconfig.Load(text, installconfig.Options{Version: version, AllowUnknownFields: opts.allowsUnknownFields(file)})
	for i := range findings {
		findings[i].File = file
	}
	return fileSet{configs: []string{file}, config: config, findings: findings}
}

// allowsUnknownFields is true of a program that drives the installer too, which may write fields for a newer one.
func (o Options) allowsUnknownFields(config string) bool {
	return o.Invoker != "" || slices.Contains(o.allowed(), config)
}

// isInstallConfig goes by the file's name, or by fields that no Kubernetes object has at its top.
func isInstallConfig(file string, text []byte) bool {
	documents, _ := document.ParseNodes(file, text)
	return strings.Contains(filepath.Base(file), "install-config") ||
		len(documents) > 0 && slices.ContainsFunc(document.Fields(documents[0]), func(field document.Field) bool {
			return slices.Contains([]string{"baseDomain", "platform", "pullSecret"}, field.Name)
		})
}
