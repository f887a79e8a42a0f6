package pki

import (
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"
)

func TestTrustTooChangesOnlyTheCurrentClustersAuthority(t *testing.T) {
	var specs []Spec
	for _, name := range []string{"api", "ingress", "other"} {
		specs = append(specs, Spec{Name: name, Key: ECDSA, Lifetime: Year, CommonName: name})
	}
	set, err := Set{}.Ensure(t.Context(), specs, time.Now())
	if err != nil {
		t.Fatal(err)
	}
	encoded := func(names ...string) string { return base64.StdEncoding.EncodeToString(set.Bundle(names...)) }
	kubeconfig := func(ours string) string {
		return fmt.Sprintf(`# Mine.
clusters:
- {name: demo, cluster: {certificate-authority-data: %[1]s}}
- {name: from-oc-login, cluster: {certificate-authority-data: "%[1]s"}}
- {name: other, cluster: {certificate-authority-data: %[2]s}}
contexts: [{name: admin, context: {cluster: demo}}]
current-context: admin
`, ours, encoded("api", "other"))
	}
	text, want := []byte(kubeconfig(encoded("api"))), kubeconfig(encoded("ingress", "api"))
	for range 2 {
		if text, err = TrustToo(text, set.Bundle("ingress", "ingress")); string(text) != want {
			t.Fatalf("got %v:\n%s", err, text)
		}
	}
	if _, err := TrustToo([]byte(strings.ReplaceAll(want, "authority-data", "authority")), nil); !errors.Is(err, ErrNoEmbeddedCA) {
		t.Errorf("with the CA in a file: got %v", err)
	}
}
