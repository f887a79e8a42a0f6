//go:build e2e && linux

package e2e

import (
	"archive/tar"
	"bytes"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"testing/fstest"
	"time"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/static"
	"github.com/google/go-containerregistry/pkg/v1/types"

	"slipway/internal/pki"
	"slipway/internal/platform/local"
)

// serveRegistry offers an image outside the cluster, behind a password and a
// private authority, and gives the install-config both. It returns the image's name.
func (c cluster) serveRegistry() string {
	const host, port, repository = "outside.example.net", ":5443", "/idle:1"
	store := registry.New(registry.Logger(log.New(io.Discard, "", 0)))
	backDoor := httptest.NewServer(store)
	defer backDoor.Close()
	tag, errTag := name.NewTag(backDoor.Listener.Addr().String() + repository)
	idle, errImage := idleImage()
	pairs, errPKI := pki.Set{}.Ensure(c.Context(), pki.Shared(pki.ECDSA, host), time.Now())
	certificate, errPair := tls.X509KeyPair(pairs[pki.ConfigServer].Cert, pairs[pki.ConfigServer].Key)
	listener, errListen := tls.Listen("tcp", outsideAddress+port, &tls.Config{Certificates: []tls.Certificate{certificate}})
	if err := errors.Join(errTag, errImage, errPKI, errPair, errListen); err != nil {
		c.Fatal(err)
	}
	c.Cleanup(func() { listener.Close() })
	if err := remote.Write(tag, idle); err != nil {
		c.Fatal(err)
	}

	credentials := base64.StdEncoding.EncodeToString([]byte("dummy:dummy"))
	go func() {
		_ = http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Authorization") == "Basic "+credentials {
				store.ServeHTTP(w, r)
				return
			}
			w.Header().Set("WWW-Authenticate", `Basic realm="private"`)
			w.WriteHeader(http.StatusUnauthorized)
		}))
	}()
	c.write("install-config.yaml", c.read("install-config.yaml")+fmt.Sprintf(
		"pullSecret: '{\"auths\": {%q: {\"auth\": %q}}}'\nadditionalTrustBundle: %q\n", host+port, credentials, pairs[pki.RootCA].Cert))
	return host + port + repository
}

// idleImage holds one static program, which does nothing.
func idleImage() (v1.Image, error) {
	program, errRead := os.ReadFile(local.DefaultHome().Image().Path("/usr/bin/catatonit"))
	var layer bytes.Buffer
	archive := tar.NewWriter(&layer)
	base, errConfig := mutate.ConfigFile(empty.Image, &v1.ConfigFile{
		OS: "linux", Architecture: runtime.GOARCH, RootFS: v1.RootFS{Type: "layers"}, Config: v1.Config{Cmd: []string{"/idle", "-P"}},
	})
	if err := errors.Join(errRead, errConfig, archive.AddFS(fstest.MapFS{"idle": {Data: program, Mode: 0o755}}), archive.Close()); err != nil {
		return nil, err
	}
	return mutate.AppendLayers(base, static.NewLayer(layer.Bytes(), types.DockerUncompressedLayer))
}
