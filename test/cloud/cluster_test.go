package cloud_test

import (
	"crypto/tls"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"slipway/internal/install"
	"slipway/internal/platform"
	"slipway/internal/testutil/cloudtest"
	"slipway/internal/workdir"
)

// clusterAPI answers for a cluster's API, at its real name and with its real certificate. The waits meet a real server in test/cli.
type clusterAPI struct {
	// objects holds JSON by path.
	objects     sync.Map
	certificate []byte
}

func (u *user) startAPI() *clusterAPI {
	pair := must(workdir.Read[install.State](u.Context(), u.dir)).State.Secrets.PKI["kube-apiserver-lb-server"]
	api := &clusterAPI{certificate: pair.Cert}
	api.objects.Store("/version", "{}")
	server := httptest.NewUnstartedServer(api)
	server.TLS = &tls.Config{Certificates: []tls.Certificate{must(tls.X509KeyPair(pair.Cert, pair.Key))}}
	server.Config.ErrorLog = slog.NewLogLogger(slog.DiscardHandler, slog.LevelError) // Killed commands break off handshakes.
	server.StartTLS()
	u.Cleanup(server.Close)
	u.cloud.Proxy().Tunnel("api.demo."+cloudtest.BaseDomain, server.Listener.Addr().String())
	return api
}

func (api *clusterAPI) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	object, _ := api.objects.Load(r.URL.Path)
	text, found := object.(string)
	if !found {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = io.WriteString(w, text)
}

func (api *clusterAPI) finishBootstrap() {
	api.objects.Store("/api/v1/namespaces/kube-system/configmaps/bootstrap", `{"data": {"status": "complete"}}`)
	api.objects.Store("/apis/operator.openshift.io/v1/etcds/cluster", `{"status": {"conditions": [{"type": "EtcdBootstrapMemberRemoved", "status": "True"}]}}`)
}

func (api *clusterAPI) finishInstall() {
	const settled = `{"status": {"conditions": [{"type": "Available", "status": "True"}, {"type": "Failing", "status": "False"},
		{"type": "Progressing", "status": "False", "lastTransitionTime": "2020-01-01T00:00:00Z"}]}}`
	api.objects.Store("/apis/config.openshift.io/v1/clusterversions/version", settled)
	api.objects.Store("/apis/config.openshift.io/v1/clusteroperators", `{"items": [`+settled+`]}`)
	api.objects.Store("/api/v1/namespaces/openshift-config-managed/configmaps/default-ingress-cert", fmt.Sprintf(`{"data": {"ca-bundle.crt": %q}}`, api.certificate))
}

func (s *suite) keepsNeededBootstrap(t *testing.T) {
	t.Parallel()
	u := s.again(t)
	u.startAPI()
	u.run("create infrastructure")
	if done := u.try(t.Context(), "destroy bootstrap"); done.err == nil {
		t.Error("destroy bootstrap did not wait for the bootstrap to complete")
	}
	if done := u.try(t.Context(), "destroy cluster --region elsewhere"); !strings.Contains(done.stderr, "need --platform") {
		t.Errorf("destroy cluster with a region alone said:\n%s", done.stderr)
	}
	if done := u.try(t.Context(), "create cluster --timeout 1ns"); fmt.Sprint(done.err) != "exit status 4" {
		t.Errorf("create cluster without time for its resources ended with %v:\n%s", done.err, done.stderr)
	}
	u.expectInventory("before the bootstrap is complete", s.created)
}

// noticesFinishedBootstrap has a machine go without the directory's knowing, as one does when the cluster replaces it.
func (s *suite) noticesFinishedBootstrap(t *testing.T) {
	t.Parallel()
	u := s.again(t)
	u.run("create infrastructure")
	u.startAPI().finishBootstrap()
	userIn(t, u.cloud, u.copyDir()).run("destroy bootstrap")
	if planned := decode[platform.Changes](u.runReadOnly("create infrastructure --dry-run -o json")); len(planned) > 0 {
		t.Errorf("the plan is:\n%s", planned)
	}
	u.runReadOnly("create infrastructure")
}

func (s *suite) createsCluster(t *testing.T) {
	t.Parallel()
	u := s.again(t)
	api := u.startAPI()
	api.finishBootstrap()
	api.finishInstall()
	if said := u.run("create cluster").stderr; !strings.Contains(said, "The cluster is ready") {
		t.Errorf("create cluster said:\n%s", said)
	}
	u.expectInventory("after create cluster", s.bootstrapped)
	if _, remains := u.cloud.Zones()[u.infraID()+"-bootstrap"]; remains {
		t.Error("the bootstrap machine remains")
	}
	for _, words := range []string{"create cluster", "create infrastructure", "status"} {
		u.runReadOnly(words)
	}
	u.expectInventory("after a second run", s.bootstrapped)
}
