package pki

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/crypto/ssh"
	"k8s.io/client-go/tools/clientcmd"
)

var start = time.Date(2030, 1, 2, 3, 4, 5, 6, time.UTC)

func specs(hosts ...string) []Spec {
	return []Spec{
		{
			Name: "server", Key: ECDSA, Lifetime: Day, Signer: "ca", CommonName: "server", Hosts: hosts,
			Organizations: []string{"the longer name", "z"}, Usage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
		},
		Authority("ca", RSA, TenYears),
		Authority("brief-ca", ECDSA, Day),
		{Name: "client", Key: ECDSA, Lifetime: Year, Signer: "brief-ca", CommonName: "client"},
		{Name: "bare", Key: ECDSA},
	}
}

func ensure(t *testing.T, set Set, specs []Spec, now time.Time) Set {
	t.Helper()
	next, err := set.Ensure(t.Context(), specs, now)
	if err != nil {
		t.Fatal(err)
	}
	return next
}

func verify(t *testing.T, leaf Pair, roots []byte, host string, now time.Time) {
	t.Helper()
	pair, err := tls.X509KeyPair(leaf.Cert, leaf.Key)
	if err != nil {
		t.Fatal(err)
	}
	pool := x509.NewCertPool()
	pool.AppendCertsFromPEM(roots)
	if _, err := pair.Leaf.Verify(x509.VerifyOptions{Roots: pool, DNSName: host, CurrentTime: now}); err != nil {
		t.Error(err)
	}
}

// reissued lists the pairs whose certificate differs, and fails if a key does.
func reissued(t *testing.T, before, after Set) []string {
	t.Helper()
	var names []string
	for _, name := range slices.Sorted(maps.Keys(before)) {
		if !bytes.Equal(before[name].Key, after[name].Key) {
			t.Errorf("the key of %s was replaced", name)
		}
		if !bytes.Equal(before[name].Cert, after[name].Cert) {
			names = append(names, name)
		}
	}
	return names
}

func TestEnsureMakesWhatIsMissingAndThenNothing(t *testing.T) {
	set := ensure(t, nil, specs("api.example.com", "::1", "10.0.0.1"), start)
	for _, host := range []string{"api.example.com", "::1", "10.0.0.1"} {
		verify(t, set["server"], set.Bundle("brief-ca", "ca"), host, start)
	}
	if set["bare"].Cert != nil {
		t.Error("a bare key got a certificate")
	}
	again := ensure(t, set, specs("api.example.com", "::1", "10.0.0.1"), start.Add(Year))
	if diff := cmp.Diff(set, again); diff != "" {
		t.Error(diff)
	}
}

func TestChangedHostsReissueOnlyThatCertificate(t *testing.T) {
	before := ensure(t, nil, specs("10.0.0.1"), start)
	after := ensure(t, before, specs("10.9.0.1")[:1], start)
	if got := reissued(t, before, after); !slices.Equal(got, []string{"server"}) {
		t.Errorf("re-issued %v", got)
	}
	verify(t, after["server"], before.Bundle("ca"), "10.9.0.1", start)
}

func TestRenewalPastHalfLifeKeepsTrust(t *testing.T) {
	before := ensure(t, nil, specs("api"), start)
	if _, dropped := before.DropAged(start.Add(11 * time.Hour)); dropped != 0 {
		t.Errorf("dropped %d certificates before half their life", dropped)
	}
	later := start.Add(13 * time.Hour)
	young, dropped := before.DropAged(later)
	after := ensure(t, young, specs("api"), later)
	if got := reissued(t, before, after); dropped != 2 || !slices.Equal(got, []string{"brief-ca", "server"}) {
		t.Errorf("dropped %d and re-issued %v", dropped, got)
	}
	verify(t, before["client"], after.Bundle("brief-ca"), "", start.Add(30*time.Hour))
	if got, want := after.Deadline(), later.Add(Day).Truncate(time.Second); !got.Equal(want) {
		t.Errorf("the deadline is %s, want %s", got, want)
	}
}

func TestNoDeadlineWithoutShortLivedCertificates(t *testing.T) {
	if got := ensure(t, nil, Shared(ECDSA, "api-int"), start).Deadline(); !got.IsZero() {
		t.Errorf("got %s", got)
	}
}

func TestMissingSignerIsNamed(t *testing.T) {
	if _, err := (Set{}).Ensure(t.Context(), specs()[:1], start); err == nil || !strings.Contains(err.Error(), "signer ca") {
		t.Errorf("got %v", err)
	}
}

func TestPublicFormsAgree(t *testing.T) {
	for name, pair := range ensure(t, nil, []Spec{{Name: "rsa", Key: RSA}, {Name: "ecdsa", Key: ECDSA}}, start) {
		text, err := pair.PublicPEM()
		if err != nil {
			t.Fatal(err)
		}
		block, _ := pem.Decode(text)
		public, err := x509.ParsePKIXPublicKey(block.Bytes)
		if err != nil {
			t.Fatal(err)
		}
		want, _ := ssh.NewPublicKey(public)
		if got, err := pair.SSHAuthorizedKey(); err != nil || got+"\n" != string(ssh.MarshalAuthorizedKey(want)) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestClientGoReadsKubeconfig(t *testing.T) {
	set := ensure(t, nil, specs(), start)
	text, err := Kubeconfig{
		Cluster: "no", Server: "https://127.0.0.1:6443", TLSServerName: "api", CA: set.Bundle("ca"), User: "admin", Pair: set["client"],
	}.YAML()
	if err != nil {
		t.Fatal(err)
	}
	config, err := clientcmd.RESTConfigFromKubeConfig(text)
	if err != nil {
		t.Fatal(err)
	}
	got := []string{config.Host, config.ServerName, string(config.CAData), string(config.CertData), string(config.KeyData)}
	want := []string{"https://127.0.0.1:6443", "api", string(set["ca"].Cert), string(set["client"].Cert), string(set["client"].Key)}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestEnsureStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := (Set{}).Ensure(ctx, specs(), start); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestDamagedKeyIsNotReplaced(t *testing.T) {
	_, err := Set{"brief-ca": {Key: []byte("torn")}}.Ensure(t.Context(), specs()[2:], start)
	if err == nil || !strings.Contains(err.Error(), "brief-ca: a stored key is missing or damaged; restore") {
		t.Errorf("got %v", err)
	}
}
