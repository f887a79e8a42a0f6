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
	"slipway/internal/release"
)

// installFiles returns an install directory's install-config and manifests, relative to it.
func installFiles(dir string) []string {
	files := slices.Concat(documentFiles(dir, "manifests"), documentFiles(dir, "openshift"), documentFiles(dir, "cluster-api"), documentFiles(dir, "cluster-api/machines"))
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
		name := entry.Name()
		if slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(name)) && !strings.HasPrefix(name, ".") && !entry.IsDir() {
			files = append(files, filepath.Join(folder, name))
		}
	}
	return files
}

// filesAt returns a file itself, an install directory's documents, or those in any other directory.
func filesAt(path string) ([]string, error) {
	info, err := os.Stat(path)
	if failure, failed := errors.AsType[*fs.PathError](err); failed {
		return nil, fmt.Errorf("cannot read %s: %w", path, failure.Err)
	}
	if !info.IsDir() {
		return []string{filepath.Clean(path)}, nil
	}
	files := installFiles(path)
	if len(files) == 0 {
		files = documentFiles(path, ".")
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%q holds no file whose name ends in .yaml, .yml or .json", path)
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
	var set fileSet
	for _, file := range files {
		text, err := readText(filepath.Join(dir, file), document.MaxSize)
		if err != nil {
			set.findings = append(set.findings, diag.From(err)...)
			continue
		}
		objects, findings := document.Parse(file, text)
		if mayBeConfig := len(findings) > 0 || len(objects) != 1 || objects[0].Kind == "InstallConfig"; mayBeConfig && isInstallConfig(file, text) {
			set.addConfig(file, text, version, opts)
			continue
		}
		set.documents, set.findings = append(set.documents, objects...), append(set.findings, findings...)
	}
	return set
}

func (s *fileSet) addConfig(file string, text []byte, version release.Version, opts Options) {
	config, findings := installconfig.Load(text, installconfig.Options{Version: version, AllowUnknownFields: opts.allowsUnknownFields(file)})
	for _, finding := range findings {
		finding.File = file
		s.findings = append(s.findings, finding)
	}
	s.config, s.configs = config, append(s.configs, file)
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
