package payload

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/http/httpproxy"

	"slipway/internal/installconfig"
)

// connectLimit keeps an unreachable mirror from holding up the next.
const connectLimit = 10 * time.Second

// Access is the way to registries. The zero value goes straight to them, or
// through the environment's proxy, without credentials.
type Access struct {
	PullSecret PullSecret

	mirrors     []installconfig.Mirror
	proxy       *httpproxy.Config
	trustBundle string
}

// AccessOf returns the way that a cluster's nodes will go.
func AccessOf(config *installconfig.Config) (Access, error) {
	secret, err := ParsePullSecret([]byte(config.PullSecret))
	access := Access{PullSecret: secret, mirrors: config.Mirrors(), trustBundle: config.AdditionalTrustBundle}
	if proxy := config.Proxy; proxy != nil {
		access.proxy = &httpproxy.Config{HTTPSProxy: proxy.HTTPSProxy, NoProxy: proxy.NoProxy}
		for _, network := range config.Networking.MachineNetwork {
			access.proxy.NoProxy += "," + network.CIDR.String()
		}
	}
	return access, err
}

// Mirrored reports whether nodes look for a repository's images elsewhere than under its own name.
func (a Access) Mirrored(repository string) bool {
	return !slices.Equal(a.repositories(repository), []string{repository})
}

// repositories lists where to look for a repository's images, in order. As on a
// node, only the longest source that covers the repository counts.
func (a Access) repositories(repository string) []string {
	for _, scope := range scopes(repository) {
		var places []string
		contactSource := true
		for _, entry := range a.mirrors {
			if entry.Source != scope {
				continue
			}
			for _, mirror := range entry.Mirrors {
				places = append(places, mirror+strings.TrimPrefix(repository, scope))
			}
			contactSource = contactSource && entry.SourcePolicy != installconfig.NeverContactSource
		}
		if len(places) == 0 {
			continue
		}
		if contactSource {
			places = append(places, repository)
		}
		return places
	}
	return []string{repository}
}

// scopes returns a repository, and then each shorter path down to its registry.
func scopes(repository string) []string {
	all := []string{repository}
	for i := strings.LastIndex(repository, "/"); i > 0; i = strings.LastIndex(repository[:i], "/") {
		all = append(all, repository[:i])
	}
	return all
}

func (a Access) transport() (http.RoundTripper, error) {
	roots, err := x509.SystemCertPool()
	if err != nil {
		return nil, err
	}
	roots.AppendCertsFromPEM([]byte(a.trustBundle))
	proxy := a.proxy
	if proxy == nil {
		proxy = httpproxy.FromEnvironment()
	}
	proxyFor := proxy.ProxyFunc()
	return httpsOnly{&http.Transport{
		Proxy:               func(request *http.Request) (*url.URL, error) { return proxyFor(request.URL) },
		DialContext:         (&net.Dialer{Timeout: connectLimit}).DialContext,
		TLSClientConfig:     &tls.Config{RootCAs: roots},
		TLSHandshakeTimeout: connectLimit,
	}}, nil
}

var errPlainHTTP = errors.New("it does not serve HTTPS, which nodes need too")

// httpsOnly stops the registry library from sending credentials in the clear,
// which it would to a private address where HTTPS fails.
type httpsOnly struct{ http.RoundTripper }

func (h httpsOnly) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.URL.Scheme != "https" {
		return nil, errPlainHTTP
	}
	return h.RoundTripper.RoundTrip(request)
}
