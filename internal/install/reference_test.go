package install

import (
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	ignitionconfig "github.com/coreos/ignition/v2/config/v3_2"
	"github.com/google/go-cmp/cmp"

	"slipway/internal/assets"
	"slipway/internal/release"
	"slipway/internal/testutil"
)

// TestOutputsEqualUpstreams compares with what openshift-install wrote for the same install-configs.
func TestOutputsEqualUpstreams(t *testing.T) {
	cases, _ := filepath.Glob(testutil.Reference(t, "outputs", "none-*"))
	for _, path := range append(cases, testutil.Reference(t, "outputs", "external")) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			upstream := &site{t: t, Options: Options{Dir: path}}
			s := newSite(t, upstream.read(configFile))
			s.Release.Flags = release.Choice{Image: "quay.io/openshift-release-dev/ocp-release:4.19.0-x86_64@sha256:" + strings.Repeat("0", 64)}
			s.create(assets.Manifests)
			ours := s.files()
			maps.DeleteFunc(ours, func(name, _ string) bool { return name == configFile || strings.HasPrefix(name, ".") })
			theirs := upstream.subdirectory("manifests-out").files()
			if diff := cmp.Diff(slices.Sorted(maps.Keys(theirs)), slices.Sorted(maps.Keys(ours))); diff != "" {
				t.Fatalf("file names (-upstream +ours):\n%s", diff)
			}

			target := assets.Ignition
			if strings.HasSuffix(path, "in-place") {
				target = assets.SingleNode
			}
			s.create(target)
			maps.Copy(theirs, upstream.subdirectory("ignition-out").files())
			for name, text := range theirs {
				if diff := cmp.Diff(s.meaning(text), s.meaning(s.read(name))); diff != "" {
					t.Errorf("%s (-upstream +ours):\n%s", name, diff)
				}
			}
			s.compareBootstrapFiles(upstream.read("bootstrap.files.tsv"))
			s.compareCertificates(upstream.read("bootstrap.tls.tsv"))
		})
	}
}

func (s *site) subdirectory(name string) *site {
	return &site{t: s.t, Options: Options{Dir: s.path(name)}}
}

var (
	pemBlock  = regexp.MustCompile(`(?s)-----BEGIN [A-Z ]+-----.*?-----END [A-Z ]+-----\n?|<CERT>\n?|<REDACTED-KEY>`)
	dataURL   = regexp.MustCompile(`base64,[A-Za-z0-9+/=]+`)
	timestamp = regexp.MustCompile(`^(\d{4}-.*Z|<NOT-(BEFORE|AFTER)>)$`)
)

// meaning parses a file, less empty fields and what differs from run to run or on purpose.
func (s *site) meaning(text string) any {
	s.t.Helper()
	state := s.state()
	inSecret := func(text string) string { return " " + base64.StdEncoding.EncodeToString([]byte(text)) + "\n" }
	text = strings.NewReplacer(
		state.InfraID, state.Name+"-<SUFFIX>", state.ClusterID, "<UUID>",
		strings.ReplaceAll(state.InfraID, "-", "_"), state.Name+"_<SUFFIX>",
		inSecret(state.InfraID), inSecret(state.Name+"-<SUFFIX>"), inSecret(state.InfraID+"-rg"), inSecret(state.Name+"-<SUFFIX>-rg"),
		base64.StdEncoding.EncodeToString(state.Secrets.Kubeadmin.Hash), "<REDACTED-HASH>",
	).Replace(text)
	tree := s.parse(text)
	if tree["kind"] == "Config" {
		// Upstream's kubeconfig does not say what it is.
		delete(tree, "kind")
		delete(tree, "apiVersion")
	}
	return s.normal("", tree)
}

func (s *site) normal(name string, value any) any {
	switch value := value.(type) {
	case map[string]any:
		if name == "externalIP" {
			return value // An empty policy is a policy: it allows nothing.
		}
		for key, field := range value {
			if value[key] = s.normal(key, field); value[key] == nil {
				delete(value, key)
			}
		}
		if len(value) == 0 {
			return nil
		}
	case []any:
		for i, item := range value {
			value[i] = s.normal(name, item)
		}
	case bool:
		if !value {
			return nil
		}
	case string:
		return s.normalText(name, value)
	}
	return value
}

func (s *site) normalText(name, text string) any {
	if decoded, err := base64.StdEncoding.DecodeString(text); err == nil && (name == "userData" || pemBlock.Match(decoded)) {
		text = string(decoded)
	}
	switch {
	case text == "", timestamp.MatchString(text), strings.HasSuffix(name, "/description"), text == "v4.19.0", text == ThisBuild().Version:
		return nil
	case strings.HasSuffix(name, "/hostcrypt-check-bypassed"): // Upstream records that it skipped a check which we do not have.
		return nil
	case name == "install-config", name == "userData", name == "config" && strings.HasPrefix(text, "{"):
		return s.normal("", s.parse(text))
	}
	return strings.TrimSpace(pemBlock.ReplaceAllString(dataURL.ReplaceAllString(text, "base64,<CERT>"), "<PEM>"))
}

func tsvRows(text string) [][]string {
	var rows [][]string
	for line := range strings.Lines(text) {
		rows = append(rows, strings.Split(line, "\t"))
	}
	return rows[1:]
}

func (s *site) compareBootstrapFiles(upstream string) {
	s.t.Helper()
	data := regexp.MustCompile(`^/(opt/openshift/(manifests|openshift|tls|auth|original)|root|etc/(pki|containers|ignition|profile|systemd/system(.conf|-gen)))`)
	want, got := map[string]string{}, map[string]string{}
	for _, row := range tsvRows(upstream) {
		if data.MatchString(row[1]) {
			want[row[1]] = row[2]
		}
	}
	config, _, err := ignitionconfig.Parse([]byte(s.read(s.state().reached().BootstrapPath())))
	s.check(err)
	for _, file := range config.Storage.Files {
		if data.MatchString(file.Path) {
			got[file.Path] = fmt.Sprintf("%04o", fs.FileMode(*file.Mode))
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		s.t.Fatalf("files and modes in bootstrap.ign (-upstream +ours):\n%s", diff)
	}
}

func (s *site) compareCertificates(upstream string) {
	s.t.Helper()
	want, got := map[string][]string{}, map[string][]string{}
	for _, row := range tsvRows(upstream) {
		if name, ok := strings.CutPrefix(row[0], "/opt/openshift/tls/"); ok {
			want[name] = append(want[name], fmt.Sprint([]string{row[3], row[4], row[5], row[7], row[8], row[9]}))
		}
	}
	for path, text := range s.shipped() {
		name, ok := strings.CutPrefix(path, "tls/")
		for block, rest := pem.Decode([]byte(text)); ok && block != nil && block.Type == "CERTIFICATE"; block, rest = pem.Decode(rest) {
			cert, err := x509.ParseCertificate(block.Bytes)
			s.check(err)
			got[name] = append(got[name], describe(cert))
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		s.t.Fatalf("certificates (-upstream +ours):\n%s", diff)
	}
}

// describe gives the subject, issuer, names, usages, authority and hours of life.
func describe(cert *x509.Certificate) string {
	var names, usages []string
	for _, name := range cert.DNSNames {
		names = append(names, "DNS:"+name)
	}
	for _, ip := range cert.IPAddresses {
		names = append(names, "IP:"+ip.String())
	}
	for _, usage := range cert.ExtKeyUsage {
		usages = append(usages, usage.String())
	}
	return fmt.Sprint([]any{cert.Subject, cert.Issuer, strings.Join(names, ","), strings.Join(usages, ","), cert.IsCA, cert.NotAfter.Sub(cert.NotBefore).Hours()})
}
