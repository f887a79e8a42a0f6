package configserver

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	ignition "github.com/coreos/ignition/v2/config/v3_5/types"

	"slipway/internal/machineconfig"
	"slipway/internal/pki"
)

func start(t *testing.T, pools Pools) (*http.Client, string) {
	t.Helper()
	pairs, errPKI := pki.Set{}.Ensure(t.Context(), pki.Shared(pki.ECDSA, "127.0.0.1"), time.Now())
	certificate, errPair := tls.X509KeyPair(pairs[pki.ConfigServer].Cert, pairs[pki.ConfigServer].Key)
	listener, errListen := net.Listen("tcp", "127.0.0.1:0")
	if err := errors.Join(errPKI, errPair, errListen); err != nil {
		t.Fatal(err)
	}
	go func() {
		_ = Serve(t.Context(), listener, certificate, func(context.Context) (Pools, error) { return pools, nil })
	}()
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(pairs[pki.RootCA].Cert)
	return &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}}, listener.Addr().String()
}

func TestServe(t *testing.T) {
	plain := machineconfig.New("plain", "worker", ignition.Config{})
	recent := machineconfig.New("recent", "master", ignition.Config{Storage: ignition.Storage{
		Filesystems: []ignition.Filesystem{{Device: "/dev/sda", Format: new("none")}}, // new in spec 3.3
	}})
	client, address := start(t, Pools{"worker": {Token: "w", Config: plain}, "master": {Token: "m", Config: recent}, "tokenless": {Config: plain}})
	spec := func(version string) string {
		return "application/vnd.coreos.ignition+json;version=" + version + ", */*;q=0.1"
	}
	for _, test := range []struct{ pool, authorization, accept, want string }{
		{"worker", "Bearer w", spec("3.3.0"), `200 {"ignition":{"version":"3.3.0"}`},
		{"worker", "Bearer w", spec("3.6.0"), `200 {"ignition":{"version":"3.5.0"}`},
		{"worker", "Bearer w", "*/*", `200 {"ignition":{"version":"3.5.0"}`},
		{"worker", "Bearer w", spec("3.1.0;q=0.5") + ", " + spec("3.2.0"), `200 {"ignition":{"version":"3.2.0"}`},
		{"worker", "Bearer w", spec("2.2.0"), "400"},
		{"worker", "Bearer w", spec("soon"), "400"},
		{"master", "Bearer m", spec("3.2.0"), "500"},
		{"worker", "", spec("3.3.0"), "401"},
		{"worker", "w", spec("3.3.0"), "401"},
		{"worker", "Bearer wrong", spec("3.3.0"), "401"},
		{"tokenless", "Bearer ", spec("3.3.0"), "401"},
		{"missing", "", spec("3.3.0"), "401"},
		{"master", "Bearer w", spec("3.3.0"), "403"},
		{"missing", "Bearer w", spec("3.3.0"), "404"},
	} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "https://"+address+"/config/"+test.pool, nil)
		if err != nil {
			t.Fatal(err)
		}
		request.Header = http.Header{"Authorization": {test.authorization}, "Accept": {test.accept}}
		response, err := client.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		body, _ := io.ReadAll(response.Body)
		response.Body.Close()
		if got := fmt.Sprintf("%d %s", response.StatusCode, body); !strings.HasPrefix(got, test.want) {
			t.Errorf("%+v: got %s", test, got)
		}
	}
}
