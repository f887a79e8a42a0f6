package payload

import (
	"net/http"
	"strings"
	"testing"

	"slipway/internal/installconfig"
)

func accessFor(t *testing.T, more string) Access {
	t.Helper()
	config, findings := installconfig.Load([]byte(`apiVersion: v1
baseDomain: example.com
metadata: {name: demo}
platform: {none: {}}
pullSecret: '{"auths":{"r.example.com":{"auth":"YTph"},"r.example.com/team":{"auth":"Yjpi"},"https://r.example.com/v1/":{"auth":"Yzpj"}}}'
`+more), installconfig.Options{})
	if err := findings.Err(); err != nil {
		t.Fatal(err)
	}
	access, err := AccessOf(config)
	if err != nil {
		t.Fatal(err)
	}
	return access
}

func TestTheLongestSourceDecides(t *testing.T) {
	access := accessFor(t, `imageDigestSources:
- {source: r.test, mirrors: [all.test]}
- {source: r.test/ocp, mirrors: [one.test/copy]}
- {source: r.test/ocp, mirrors: [two.test], sourcePolicy: NeverContactSource}
- {source: bare.test}
`)
	for repository, want := range map[string]string{
		"r.test/ocp/release":  "one.test/copy/release two.test/release",
		"r.test/ocp4/release": "all.test/ocp4/release r.test/ocp4/release",
		"r.test:5000/ocp":     "r.test:5000/ocp",
		"bare.test/ocp":       "bare.test/ocp",
	} {
		if got := strings.Join(access.repositories(repository), " "); got != want || access.Mirrored(repository) == (want == repository) {
			t.Errorf("%s: got %s, want %s", repository, got, want)
		}
	}
}

func TestTheLongestScopeGivesTheCredentials(t *testing.T) {
	secret := accessFor(t, "").PullSecret
	for repository, want := range map[string]string{
		"r.example.com/team/ocp": "Yjpi", "r.example.com/team2/ocp": "YTph", "r.example.com.other.test/ocp": "",
	} {
		if got, _ := secret.authenticator(repository).Authorization(); got.Auth != want {
			t.Errorf("%s: got %q, want %q", repository, got.Auth, want)
		}
	}
}

func TestNoProxyAndTheMachineNetworkAreReachedDirectly(t *testing.T) {
	transport, err := accessFor(t, "proxy: {httpsProxy: 'http://proxy.test:3128', noProxy: .lab.test}\n").transport()
	if err != nil {
		t.Fatal(err)
	}
	choose := transport.(httpsOnly).RoundTripper.(*http.Transport).Proxy
	for host, want := range map[string]bool{"r.test": true, "mirror.lab.test": false, "10.0.3.4:5000": false, "10.1.0.1": true} {
		request, _ := http.NewRequest(http.MethodGet, "https://"+host, nil)
		if proxy, _ := choose(request); (proxy != nil) != want {
			t.Errorf("%s goes through %v", host, proxy)
		}
	}
}
