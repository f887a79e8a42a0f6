package install

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"slipway/internal/assets"
	"slipway/internal/document"
	"slipway/internal/release"
)

const (
	release419       = "quay.io/openshift-release-dev/ocp-release:4.19.0-x86_64"
	architectureFile = "openshift/99_slipway-architecture.yaml"
)

// newCloudSite is a site whose release needs no registry, with a file of boot images.
func newCloudSite(t *testing.T, config string, bootImages []byte) *site {
	t.Helper()
	s, elsewhere := newSite(t, config), &site{t: t, Options: Options{Dir: t.TempDir()}}
	elsewhere.write("stream.json", string(bootImages))
	s.Release.Flags, s.BootImagesFile = release.Choice{Image: release419}, elsewhere.path("stream.json")
	return s
}

// cloudReference is what openshift-install wrote for one install-config on a cloud.
type cloudReference struct {
	dir        string
	bootImages []byte
	// renames has pairs: a value in the reference's files, such as an ID, and what the stand-in has in its place.
	renames []string
	// differences are patterns for the "file:field.path" that differ on purpose. A list's items have the list's path.
	// One that matches a file with no field says that only one side writes it.
	differences []string
}

// onEveryCloud lists the fields that differ on purpose on any cloud.
var onEveryCloud = []string{
	`^metadata\.json:architecture$`,                    // Only we record the layouts.
	`\.description$`,                                   // The words are our own.
	`ingresscontroller\.yaml:.*\.dnsManagementPolicy$`, // We write the default, which the schema requires.
}

// compare makes the manifests and Ignition configs, and holds them to the reference in file name and meaning.
func (r cloudReference) compare(t *testing.T) {
	t.Helper()
	upstream, rename := &site{t: t, Options: Options{Dir: r.dir}}, strings.NewReplacer(r.renames...).Replace
	s := newCloudSite(t, rename(upstream.read(configFile)), r.bootImages)
	s.create(assets.Manifests)
	ours := s.files()
	maps.DeleteFunc(ours, func(name, _ string) bool {
		return name == configFile || name == architectureFile || strings.HasPrefix(name, ".")
	})
	theirs, state := map[string]string{}, s.state()
	for name, text := range upstream.subdirectory("manifests-out").files() {
		theirs[strings.Replace(name, state.Name+"-SUFFIX", state.InfraID, 1)] = text
	}
	differs := regexp.MustCompile(strings.Join(slices.Concat(onEveryCloud, r.differences), "|"))
	for _, files := range []map[string]string{theirs, ours} {
		maps.DeleteFunc(files, func(name, _ string) bool { return differs.MatchString(name + ":") })
	}
	if diff := cmp.Diff(slices.Sorted(maps.Keys(theirs)), slices.Sorted(maps.Keys(ours))); diff != "" {
		t.Fatalf("file names (-upstream +ours):\n%s", diff)
	}

	s.create(assets.Ignition)
	maps.Copy(theirs, upstream.subdirectory("ignition-out").files())
	for name, text := range theirs {
		want, got := essence(name, "", s.meaning(rename(text)), differs), essence(name, "", s.meaning(s.read(name)), differs)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-upstream +ours):\n%s", name, diff)
		}
	}
	s.compareBootstrapFiles(rename(upstream.read("bootstrap.files.tsv")) + "file\t/opt/openshift/" + architectureFile + "\t0644\t\n")
	s.compareCertificates(upstream.read("bootstrap.tls.tsv"))
}

// essence drops the fields that differ on purpose, and the zeros that upstream's types write for what is not set.
func essence(file, path string, value any, differs *regexp.Regexp) any {
	if differs.MatchString(file+":"+path) || value == 0.0 && path != "spec.replicas" {
		return nil
	}
	switch value := value.(type) {
	case map[string]any:
		for key, field := range value {
			if value[key] = essence(file, document.Child(path, key), field, differs); value[key] == nil {
				delete(value, key)
			}
		}
		if len(value) == 0 {
			return nil
		}
	case []any:
		for i, item := range value {
			value[i] = essence(file, path, item, differs)
		}
	}
	return value
}
