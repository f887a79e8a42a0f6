package manifests

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"slipway/internal/installconfig"
	"slipway/internal/pki"
	"slipway/internal/release"
)

var update = flag.Bool("update", false, "rewrite the expected manifests in testdata")

// TestGenerate reads archives of an install-config and the manifests that it gives.
func TestGenerate(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			want, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			got := txtar.Format(&txtar.Archive{Comment: want.Comment, Files: generate(t, want.Comment)})
			if *update {
				if err := os.WriteFile(path, got, 0o644); err != nil {
					t.Fatal(err)
				}
			} else if diff := cmp.Diff(string(txtar.Format(want)), string(got)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func generate(t *testing.T, installConfig []byte) []txtar.File {
	t.Helper()
	config, findings := installconfig.Load(installConfig, installconfig.Options{Version: release.V422, HostArchitecture: installconfig.AMD64})
	if findings.Err() != nil {
		t.Fatal(findings)
	}
	pairs, err := pki.Set{}.Ensure(t.Context(), pki.Shared(pki.ECDSA, InternalAPIHost(config)), time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC))
	if err != nil {
		t.Fatal(err)
	}
	pointers := map[string]Pointer{}
	for _, pool := range Pools(config) {
		pointers[pool.Name] = Pointer{JSON: []byte(pool.Name)}
	}
	manifests, err := Generate(Input{
		Config: config, InfraID: "demo-abcde", ClusterID: "id", Release: release.Release{Version: release.V422}, Installer: Installer{"v1", "user"},
		PKI: pairs, KubeadminHash: []byte("hash"), Pointers: pointers, Derived: Starting(config),
	})
	if err != nil {
		t.Fatal(err)
	}
	var files []txtar.File
	for _, manifest := range manifests {
		text, err := manifest.YAML()
		if err != nil {
			t.Fatal(err)
		}
		name := fmt.Sprintf("%s secret=%t required=%t", manifest.Path, manifest.Secret, manifest.Required)
		files = append(files, txtar.File{Name: name, Data: randomParts.ReplaceAll(text, []byte("(PEM)"))})
	}
	slices.SortFunc(files, func(a, b txtar.File) int { return strings.Compare(a.Name, b.Name) })
	return files
}

// randomParts matches PEM blocks, plain or in base64.
var randomParts = regexp.MustCompile(`(?s)-----BEGIN.*?-----END [A-Z ]+-----|LS0tLS1CRUdJTi\S+`)
