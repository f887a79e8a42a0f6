package cloudtest

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

// Proxy is an HTTPS proxy on loopback that answers for the hosts it is given, and refuses all others without dialling.
type Proxy struct {
	tb        testing.TB
	authority *authority
	caFile    string
	// front takes CONNECT requests, and back the connections to hosts that have a handler.
	front, back *httptest.Server

	mu      sync.Mutex
	routes  []route
	refused []string
}

type route struct {
	pattern string
	address string
	handler http.Handler
}

// NewProxy starts a proxy that lasts as long as the test.
func NewProxy(tb testing.TB) *Proxy {
	tb.Helper()
	authority, err := testAuthority()
	if err != nil {
		tb.Fatal(err)
	}
	p := &Proxy{tb: tb, authority: authority, caFile: filepath.Join(tb.TempDir(), "ca.pem")}
	if err := os.WriteFile(p.caFile, authority.pem(), 0o600); err != nil {
		tb.Fatal(err)
	}
	p.back = httptest.NewUnstartedServer(http.HandlerFunc(p.answer))
	p.back.TLS = &tls.Config{GetCertificate: authority.certificate}
	p.back.Config.ErrorLog = slog.NewLogLogger(slog.DiscardHandler, slog.LevelError) // Killed clients break off handshakes.
	p.back.StartTLS()
	p.front = httptest.NewServer(http.HandlerFunc(p.connect))
	tb.Cleanup(func() {
		p.front.Close()
		p.back.CloseClientConnections()
		p.back.Close()
	})
	return p
}

// Serve answers for the hosts that match a pattern, such as "*.amazonaws.com", on any port. The latest match wins.
func (p *Proxy) Serve(pattern string, handler http.Handler) {
	p.add(route{pattern: pattern, address: p.back.Listener.Addr().String(), handler: handler})
}

// Tunnel connects the hosts that match a pattern to a server on loopback, which does its own TLS.
func (p *Proxy) Tunnel(pattern, address string) {
	p.tb.Helper()
	if target, err := netip.ParseAddrPort(address); err != nil || !target.Addr().IsLoopback() {
		p.tb.Fatalf("%s is not a port on loopback", address)
	}
	p.add(route{pattern: pattern, address: address})
}

// Refused lists the hosts that were asked for in vain.
func (p *Proxy) Refused() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.refused)
}

// Env sends a child process through the proxy, and has it trust the proxy's certificates.
func (p *Proxy) Env() []string { return p.env(p.front.URL) }

func (p *Proxy) env(address string) []string {
	return []string{
		"HTTPS_PROXY=" + address, "HTTP_PROXY=" + address, "https_proxy=" + address, "http_proxy=" + address, "NO_PROXY=", "no_proxy=",
		"SSL_CERT_FILE=" + p.caFile, "SSL_CERT_DIR=" + filepath.Dir(p.caFile), "AWS_CA_BUNDLE=" + p.caFile,
	}
}

// Go reads HTTPS_PROXY once, so a process has one address for whichever proxy is current.
var (
	current      atomic.Pointer[Proxy]
	processProxy = sync.OnceValue(func() string {
		return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { current.Load().connect(w, r) })).URL
	})
)

// Setenv sets the given variables, and sends this process through the proxy until the test ends. The test
// cannot be parallel, and no earlier one may have used a default HTTP transport without calling Setenv.
func (p *Proxy) Setenv(variables ...string) {
	if earlier := current.Swap(p); earlier != nil {
		earlier.back.CloseClientConnections() // Azure's SDK keeps one pool of connections for the whole process.
	}
	for _, variable := range slices.Concat(variables, p.env(processProxy())) {
		name, value, _ := strings.Cut(variable, "=")
		p.tb.Setenv(name, value)
	}
	p.tb.Cleanup(http.DefaultClient.CloseIdleConnections)
}

// Client goes through the proxy whatever the environment says.
func (p *Proxy) Client() *http.Client {
	roots := x509.NewCertPool()
	roots.AddCert(p.authority.root)
	transport := &http.Transport{
		Proxy:           http.ProxyURL(&url.URL{Scheme: "http", Host: p.front.Listener.Addr().String()}),
		TLSClientConfig: &tls.Config{RootCAs: roots},
	}
	p.tb.Cleanup(transport.CloseIdleConnections)
	return &http.Client{Transport: transport}
}

func (p *Proxy) add(r route) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.routes = append(p.routes, r)
}

// route finds the way to a request's host, or notes that there is none.
func (p *Proxy) route(r *http.Request, usable func(route) bool) (route, bool) {
	host := (&url.URL{Host: r.Host}).Hostname()
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, candidate := range slices.Backward(p.routes) {
		if matches, _ := path.Match(candidate.pattern, host); matches && usable(candidate) {
			return candidate, true
		}
	}
	p.refused = append(p.refused, host)
	return route{}, false
}

func (p *Proxy) answer(w http.ResponseWriter, r *http.Request) {
	if route, found := p.route(r, func(route route) bool { return route.handler != nil }); found {
		route.handler.ServeHTTP(w, r)
		return
	}
	w.WriteHeader(http.StatusMisdirectedRequest)
}

func (p *Proxy) connect(w http.ResponseWriter, r *http.Request) {
	route, found := p.route(r, func(route) bool { return r.Method == http.MethodConnect })
	if !found {
		w.WriteHeader(http.StatusForbidden)
		return
	}
	server, err := new(net.Dialer).DialContext(context.WithoutCancel(r.Context()), "tcp", route.address)
	if err != nil {
		w.WriteHeader(http.StatusBadGateway)
		return
	}
	defer server.Close()
	client, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer client.Close()
	// A tunnel ends when either side goes, and neither is left to hear why.
	_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
	go func() {
		_, _ = io.Copy(server, buffered.Reader)
		_ = server.Close()
	}()
	_, _ = io.Copy(client, server)
}
