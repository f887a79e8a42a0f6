package installconfig

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"maps"
	"slices"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh"
)

const (
	pullSecret = `{"auths":{"registry.example.com":{"auth":"dXNlcjpTRUNSRVQ="}}}`
	local      = "platform: {local: {}}"
)

var (
	testKey = ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	options = Options{HostArchitecture: AMD64}
)

// file returns a valid install-config for platform none, with some top-level
// entries replaced or added. An entry without a value is removed.
func file(entries ...string) string {
	sections := map[string]string{}
	base := []string{"apiVersion: v1", "baseDomain: example.com", "metadata: {name: demo}", "platform: {none: {}}", "pullSecret: '" + pullSecret + "'"}
	for _, entry := range slices.Concat(base, entries) {
		key, value, _ := strings.Cut(entry, ":")
		sections[key] = entry + "\n"
		if value == "" {
			delete(sections, key)
		}
	}
	return strings.Join(slices.Sorted(maps.Values(sections)), "")
}

func mustLoad(t *testing.T, text string, opts Options) *Config {
	t.Helper()
	config, findings := Load([]byte(text), opts)
	if len(findings) > 0 {
		t.Fatalf("%s\n%v", text, findings)
	}
	return config
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func sshKey() string {
	return strings.TrimSpace(string(ssh.MarshalAuthorizedKey(must(ssh.NewPublicKey(testKey.Public())))))
}

func certificate() string {
	template := &x509.Certificate{IsCA: true, BasicConstraintsValid: true}
	der := must(x509.CreateCertificate(rand.Reader, template, template, testKey.Public(), testKey))
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}))
}

// block writes an entry as a YAML block scalar.
func block(key, text string) string {
	return key + ": |\n  " + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n  ")
}
