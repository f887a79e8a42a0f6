package install

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"slipway/internal/assets"
	"slipway/internal/document"
	"slipway/internal/release"
	"slipway/internal/testutil"
	"slipway/internal/validate"
)

// validated checks some paths, or the directory, for a release.
func (s *site) validated(t *testing.T, version release.Version, paths ...string) *validate.Report {
	t.Helper()
	opts := ValidateOptions{Options: s.Options, Paths: paths}
	opts.Release.Flags.Version = version.String()
	report, err := Validate(t.Context(), opts)
	if report == nil || (err != nil) != (report.Errors > 0) {
		t.Fatalf("got %v with the report %v", err, report)
	}
	return report
}

// TestGeneratedManifestsAreValid is why a create need not check those that nobody edited.
func TestGeneratedManifestsAreValid(t *testing.T) {
	const mirrors = ": [{source: quay.io/a, mirrors: [mirror.example.com/a]}]\n"
	configs := []string{
		strings.Replace(oneWorker, "sshKey: "+sshKey, "fips: true", 1) + "cpuPartitioningMode: AllNodes\nimageDigestSources" + mirrors +
			"proxy: {httpsProxy: 'http://proxy.example.com:3128', noProxy: example.com}\ncapabilities: {baselineCapabilitySet: None, additionalEnabledCapabilities: [Ingress]}\n",
		strings.NewReplacer("none: {}", "external: {platformName: a, cloudControllerManager: External}", "replicas: 1", "replicas: 0, hyperthreading: Disabled").Replace(oneWorker) +
			"featureSet: TechPreviewNoUpgrade\nimageContentSources" + mirrors,
		strings.NewReplacer("replicas: 3", "replicas: 1", "replicas: 1", "replicas: 0").Replace(oneWorker) +
			"featureSet: CustomNoUpgrade\nfeatureGates: [Example=true]\nnetworking: {ovnKubernetesConfig: {ipv4: {internalJoinSubnet: 100.99.0.0/16}}}\n",
	}
	expectValid := func(s *site, version release.Version) {
		t.Helper()
		// Files that are named are all checked, whoever wrote them.
		if report := s.validated(t, version, s.path("manifests"), s.path("openshift")); len(report.Findings) > 0 || report.Objects < 10 {
			t.Errorf("%s\n%s", s.read(configFile), report)
		}
	}
	for _, config := range configs {
		s := newSite(t, config)
		for version := release.Oldest; version <= release.Newest; version++ {
			s.Release.Flags = release.Choice{Image: "quay.io/example/release@sha256:" + strings.Repeat("0", 64), Version: version.String()}
			s.create(assets.Manifests)
			expectValid(s, version)
		}
	}

	twoMasters := strings.Replace(oneWorker, "replicas: 3", "replicas: 2", 1)
	const bmc = ", address: 'redfish+https://10.0.0.1/redfish/v1/Systems/1', username: a, password: b}"
	for _, config := range []string{
		twoMasters + "arbiter: {replicas: 1}\n",
		strings.NewReplacer("replicas: 2", "replicas: 2, fencing: {credentials: [{hostName: a"+bmc+", {hostName: b"+strings.Replace(bmc, "0.1", "0.2", 1)+"]}",
			"replicas: 1", "replicas: 0").Replace(twoMasters),
	} {
		s := newSite(t, config)
		s.Release.Flags.Version = release.Newest.String()
		s.create(assets.Manifests)
		expectValid(s, release.Newest)
	}

	local := newSite(t, strings.Replace(oneWorker, "none: {}", "local: {}", 1))
	local.create(assets.Manifests)
	expectValid(local, release.Default)
}

func TestPublicManifestsGetTheirVerdicts(t *testing.T) {
	s := &site{t: t, Options: Options{Dir: testutil.Reference(t, "public", "manifests")}}
	for _, row := range strings.Split(strings.TrimSpace(s.read("index.tsv")), "\n")[1:] {
		cells := strings.Split(row, "\t")
		report, got := s.validated(t, release.V419, s.path(cells[0])), "accept"
		if report.Errors > 0 {
			got = "reject"
		} else if report.Warnings > 0 {
			got = "warn"
		}
		if got != cells[1] {
			t.Errorf("%s: got %s, want %s (%s)\n%s", cells[0], got, cells[1], cells[2], report)
		}
	}
}

func TestUpstreamsManifestsPass(t *testing.T) {
	fill := strings.NewReplacer("<SUFFIX>", "x7k2p", "<UUID>", "00000000-0000-4000-8000-000000000000", "<CERT>", "ZHVtbXk=",
		"<REDACTED-KEY>", "ZHVtbXk=", "<REDACTED-HASH>", "ZHVtbXk=", "<NOT-BEFORE>", `"2030-01-01T00:00:00Z"`, "<NOT-AFTER>", `"2040-01-01T00:00:00Z"`)
	outputs, _ := filepath.Glob(testutil.Reference(t, "outputs", "*", "manifests-out"))
	for _, output := range outputs {
		s := &site{t: t, Options: Options{Dir: t.TempDir()}}
		var paths []string
		for name, text := range (&site{t: t, Options: Options{Dir: output}}).files() {
			s.write(name, fill.Replace(text))
			paths = append(paths, s.path(name))
		}
		report := s.validated(t, release.V419, paths...)
		// openshift-install writes a few fields of other feature sets, which a cluster drops.
		if report.Errors > 0 || report.Warnings != strings.Count(report.String(), "is not in the feature set") || report.Objects < 20 {
			t.Errorf("%s:\n%s", output, report)
		}
	}
}

func TestValidateNeedsNoRegistry(t *testing.T) {
	s := newSite(t, oneWorker)
	// Only the payload could say which version this is, and nothing listens there.
	s.Release.Flags.Image = "127.0.0.1:1/release:latest"
	before := s.files()
	if report, err := Validate(t.Context(), ValidateOptions{Options: s.Options}); err != nil || report.Release != release.Newest.String() {
		t.Fatal(report, err)
	}
	s.unchanged(before)

	s.write(configFile, oneWorker+"fibs: true\n")
	_, err := Validate(t.Context(), ValidateOptions{Options: s.Options})
	if exit, _ := errors.AsType[*ExitError](err); exit == nil || exit.Code != ExitInstallConfig {
		t.Errorf("got %v", err)
	}
}

func TestEditsToAPointerAreValidated(t *testing.T) {
	s := newSite(t, oneWorker)
	s.create(assets.Ignition)
	s.set("worker.ign", "storage.files", []any{map[string]any{"path": "/usr/bin/a", "contents": map[string]any{"source": "data:,"}}})
	s.refused("99-installer-ignition-worker.yaml", "is in the read-only part")
}

func TestFilesThatCannotBeReadAreFindings(t *testing.T) {
	s := newSite(t, oneWorker)
	s.write("own/large.yaml", strings.Repeat("#", document.MaxSize+1))
	s.check(os.Symlink("nowhere", s.path("own/link.yaml")))
	s.contains(s.validated(t, release.Default, s.path("own")).String(),
		"large.yaml: is larger than the limit of 16 MiB; split it", "link.yaml: cannot be read: no such file or directory; check")
}
