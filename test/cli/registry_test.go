package cli_test

import (
	"archive/tar"
	"bytes"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	ggcr "github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
)

const (
	registryPassword = "dummy-password"
	bootImages       = `{"stream":"rhcos-test","architectures":{"x86_64":{"artifacts":{}}}}`
)

var registryAuth = base64.StdEncoding.EncodeToString([]byte("reader:" + registryPassword))

// registry is a real one on loopback which, like Quay, trades a password for a token.
type registry struct {
	*httptest.Server
	host string

	mutex    sync.Mutex
	requests []string
	// tamper, if set, changes a request's path before the registry sees it.
	tamper func(path string) string
}

func newRegistry(t *testing.T) *registry {
	t.Helper()
	r, quiet := &registry{}, log.New(io.Discard, "", 0)
	store := ggcr.New(ggcr.Logger(quiet))
	r.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		r.mutex.Lock()
		r.requests = append(r.requests, request.URL.Path)
		if r.tamper != nil {
			request.URL.Path = r.tamper(request.URL.Path)
		}
		r.mutex.Unlock()
		switch credential := request.Header.Get("Authorization"); {
		case request.URL.Path == "/token" && credential == "Basic "+registryAuth:
			fmt.Fprint(w, `{"token":"dummy-token"}`)
		case credential == "Bearer dummy-token":
			store.ServeHTTP(w, request)
		default:
			w.Header().Set("WWW-Authenticate", fmt.Sprintf(`Bearer realm="https://%s/token",service="test"`, request.Host))
			http.Error(w, "no good: "+credential, http.StatusUnauthorized)
		}
	}))
	r.Config.ErrorLog = quiet
	r.StartTLS()
	t.Cleanup(r.Close)
	r.host = r.Listener.Addr().String()
	return r
}

// push stores an image or an index, and returns its digest.
func (r *registry) push(t *testing.T, path string, image remote.Taggable) string {
	t.Helper()
	err := remote.Push(must(name.ParseReference(r.host+"/"+path)), image,
		remote.WithTransport(r.Client().Transport), remote.WithAuth(authn.FromConfig(authn.AuthConfig{Auth: registryAuth})))
	if err != nil {
		t.Fatal(err)
	}
	r.asked()
	digest, _, _ := v1.SHA256(bytes.NewReader(must(image.RawManifest())))
	return digest.String()
}

// asked returns the paths that were requested since the last call.
func (r *registry) asked() string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	paths := strings.Join(r.requests, "\n")
	r.requests = nil
	return paths
}

// swap serves one digest's content under another's name.
func (r *registry) swap(asked, served string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.tamper = func(path string) string { return strings.Replace(path, asked, served, 1) }
}

// certificate is the same for every test server. It covers loopback and *.example.com.
func (r *registry) certificate() string {
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: r.Certificate().Raw}))
}

func pullSecretFor(scopes ...string) string {
	auths := map[string]map[string]string{}
	for _, scope := range scopes {
		auths[scope] = map[string]string{"auth": registryAuth}
	}
	return string(must(json.Marshal(map[string]any{"auths": auths})))
}

func layerOf(files ...string) v1.Layer {
	var archive bytes.Buffer
	writer := tar.NewWriter(&archive)
	for i := 0; i < len(files); i += 2 {
		must(0, writer.WriteHeader(&tar.Header{Name: files[i], Mode: 0o444, Size: int64(len(files[i+1]))}))
		must(io.WriteString(writer, files[i+1]))
	}
	must(0, writer.Close())
	return must(tarball.LayerFromOpener(func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(archive.Bytes())), nil }))
}

var baseLayer = layerOf("usr/bin/cluster-version-operator", "a stand-in")

func imageOf(architecture string, layers ...v1.Layer) v1.Image {
	image := must(mutate.ConfigFile(empty.Image, &v1.ConfigFile{OS: "linux", Architecture: architecture}))
	return must(mutate.AppendLayers(image, layers...))
}

func releaseLayer(version string) v1.Layer {
	return layerOf(
		"release-manifests/0000_50_installer_coreos-bootimages.yaml", "kind: ConfigMap\ndata:\n  stream: |\n    "+bootImages+"\n",
		"release-manifests/release-metadata", fmt.Sprintf(`{"kind":"cincinnati-metadata-v0","version":%q}`, version))
}

func payloadOf(version, architecture string) v1.Image {
	return imageOf(architecture, baseLayer, releaseLayer(version))
}

func multiPayloadOf(version string, architectures ...string) v1.ImageIndex {
	var index v1.ImageIndex = empty.Index
	for _, architecture := range architectures {
		index = mutate.AppendManifests(index, mutate.IndexAddendum{
			Add: payloadOf(version, architecture), Descriptor: v1.Descriptor{Platform: &v1.Platform{OS: "linux", Architecture: architecture}},
		})
	}
	return index
}

// proxy is an HTTP proxy with a password. It leads to one registry, whatever name it is asked for.
type proxy struct {
	url     string
	tunnels atomic.Int32
}

func newProxy(t *testing.T, to *registry) *proxy {
	t.Helper()
	p := &proxy{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if request.Method != http.MethodConnect || request.Header.Get("Proxy-Authorization") != "Basic "+registryAuth {
			w.WriteHeader(http.StatusProxyAuthRequired)
			return
		}
		p.tunnels.Add(1)
		far := must(net.Dial("tcp", to.host))
		defer far.Close()
		near, _, err := http.NewResponseController(w).Hijack()
		must(0, err)
		defer near.Close()
		fmt.Fprint(near, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(near, far) }()
		_, _ = io.Copy(far, near)
	}))
	t.Cleanup(server.Close)
	p.url = "http://reader:" + registryPassword + "@" + server.Listener.Addr().String()
	return p
}
