package installconfig

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"slipway/internal/diag"
	"slipway/internal/release"
	"slipway/internal/testutil"
)

var referenceOptions = Options{Version: release.V419}

func readReference(t *testing.T, elem ...string) string {
	t.Helper()
	return string(must(os.ReadFile(testutil.Reference(t, elem...))))
}

// rows returns a table's rows, without its header.
func rows(table string) [][]string {
	var all [][]string
	for line := range strings.Lines(table) {
		all = append(all, strings.Split(line, "\t"))
	}
	return all[1:]
}

func refusesPlatform(findings diag.List) bool {
	return len(findings) == 1 && findings[0].Problem == "is not supported yet"
}

func TestReferenceVerdicts(t *testing.T) {
	for _, row := range rows(readReference(t, "configs", "verdicts.tsv")) {
		name, must, field := row[0], row[1], row[2]
		config, findings := Load([]byte(readReference(t, "configs", name+".yaml")), referenceOptions)
		holds := true
		switch {
		case must == "accept", testutil.OnlyTheCloudShows(name):
			holds = config != nil && len(findings) == 0
		case must == "reject":
			holds = config == nil && (field == "-" || strings.Contains(findings.Error(), field))
		}
		if !holds {
			t.Errorf("%s: must %s (%s), but got: %v", name, must, field, findings)
		}
	}
}

func TestPublicInstallConfigs(t *testing.T) {
	for _, row := range rows(readReference(t, "public", "install-configs", "index.tsv")) {
		name, must, because := row[0], row[1], row[2]
		text := readReference(t, "public", "install-configs", name)
		config, findings := Load([]byte(text), referenceOptions)
		switch platform, _, _ := strings.Cut(name, "-"); {
		case slices.Contains(unsupportedPlatforms, platform):
			if !refusesPlatform(findings) {
				t.Errorf("%s: got %v", name, findings)
			}
		case (config != nil) != (must == "accept"):
			t.Errorf("%s: must %s, but got: %v", name, must, findings)
		case strings.HasPrefix(because, "OpenShiftSDN"):
			mustLoad(t, strings.ReplaceAll(text, "OpenShiftSDN", OVNKubernetes), referenceOptions)
		}
	}
}

func TestEmbeddedMatchesUpstream(t *testing.T) {
	cases := append(must(filepath.Glob(testutil.Reference(t, "outputs", "none-*"))), "external")
	for _, path := range cases {
		name := filepath.Base(path)
		config := mustLoad(t, readReference(t, "outputs", name, FileName), referenceOptions)
		if config.AdditionalTrustBundle != "" {
			config.AdditionalTrustBundle = "<CERT>\n"
		}
		var configMap struct{ Data map[string]string }
		var got, want map[string]any
		unmarshal(t, readReference(t, "outputs", name, "manifests-out", "manifests", "cluster-config.yaml"), &configMap)
		unmarshal(t, configMap.Data["install-config"], &want)
		unmarshal(t, string(must(config.Embedded())), &got)
		// Upstream notes there that it was told to skip its check for a FIPS host.
		delete(want["metadata"].(map[string]any), "annotations")
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: -upstream +ours:\n%s", name, diff)
		}
	}
}

func unmarshal(t *testing.T, text string, into any) {
	t.Helper()
	if err := yaml.Unmarshal([]byte(text), into); err != nil {
		t.Fatal(err)
	}
}
