//go:build linux

package gather_test

import (
	"bytes"
	"compress/gzip"
	"crypto/tls"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	ignition "github.com/coreos/ignition/v2/config/v3_2"
	"github.com/vincent-petithory/dataurl"

	"slipway/internal/install"
	"slipway/internal/pki"
	"slipway/internal/workdir"
)

// Each marker has a word that every encoding but base64 leaves alone, and characters that they change.
const (
	inPullSecret = `pull"MARKERpull/7<1`
	inProxy      = `proxy MARKERproxy@7&2`
	inSecret     = `custom\MARKERsecret+73é`
	inFile       = `file?MARKERfile>>>74`
	// These are in no file of the install directory.
	inAPI       = "MARKERapi75"
	inContainer = "MARKERcontainer76"
)

func encode64(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func zipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	must(w.Write([]byte(text)))
	w.Close()
	return out.String()
}

// disguises are the ways in which programs print a value.
func disguises(value string) []string {
	return []string{
		value, string(must(json.Marshal(value))), url.QueryEscape(value), url.PathEscape(value),
		encode64(value), encode64("a" + value), encode64("ab" + value + "c"), encode64(zipped(value)),
	}
}

// plant makes a cluster's assets with markers in them, and returns its keys.
func (u *user) plant() pki.Set {
	proxy := url.URL{Scheme: "http", User: url.UserPassword("me", inProxy), Host: "proxy.example.com:3128"}
	write(u, filepath.Join(u.dir, "install-config.yaml"), fmt.Sprintf(`apiVersion: v1
baseDomain: example.com
metadata: {name: demo}
platform: {none: {}}
proxy: {httpProxy: '%s'}
pullSecret: '{"auths":{"registry.example.com":{"auth":"%s"}}}'
`, &proxy, encode64("me:"+inPullSecret)))
	write(u, filepath.Join(u.dir, "manifests/mine.yaml"), fmt.Sprintf(`apiVersion: v1
kind: Secret
metadata: {name: mine, namespace: default}
stringData: {anything: '%s'}
`, inSecret))
	write(u, filepath.Join(u.dir, "openshift/file.yaml"), fmt.Sprintf(`apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfig
metadata: {name: 50-file, labels: {machineconfiguration.openshift.io/role: master}}
spec:
  config:
    ignition: {version: 3.2.0}
    storage:
      files:
      - {path: /etc/mine, mode: 384, contents: {compression: gzip, source: 'data:;base64,%s'}}
`, encode64(zipped(inFile))))
	u.run(0, "create", "ignition-configs")
	return must(workdir.Read[install.State](u.Context(), u.dir)).State.Secrets.PKI
}

// ignite gives a machine the assets and the authorised keys of an Ignition config.
func (m *machine) ignite(path string) {
	config, _, err := ignition.Parse(must(os.ReadFile(path)))
	for _, file := range must(config, err).Storage.Files {
		if strings.HasPrefix(file.Path, "/opt/") {
			m.write(file.Path, string(must(dataurl.DecodeString(*file.Contents.Source)).Data))
		}
	}
	m.write("authorized_keys", string(config.Passwd.Users[0].SSHAuthorizedKeys[0]))
}

// serveAPI answers where a host's own API server would, under a name that does not resolve: the load balancer is broken.
func serveAPI(tb testing.TB, pairs pki.Set, lists map[string]string) {
	tb.Helper()
	config := &tls.Config{ClientAuth: tls.RequireAnyClientCert}
	for _, name := range []string{"kube-apiserver-lb-server", "kube-apiserver-internal-lb-server"} {
		config.Certificates = append(config.Certificates, must(tls.X509KeyPair(pairs[name].Cert, pairs[name].Key)))
	}
	server := &http.Server{TLSConfig: config, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if list, ok := lists[r.URL.Path]; ok {
			fmt.Fprintf(w, `{"kind": "List", "items": [%s]}`, list)
		} else {
			http.NotFound(w, r)
		}
	})}
	listener := listen(tb, "127.0.0.1:6443")
	go func() { _ = server.ServeTLS(listener, "", "") }()
}

func TestMarkersAppearNowhere(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	pairs := u.plant()
	password := string(must(os.ReadFile(filepath.Join(u.dir, "auth/kubeadmin-password"))))
	forbidden := []string{"MARKER", password}
	var journal strings.Builder
	for _, marker := range []string{inPullSecret, inProxy, inSecret, inFile, password} {
		for _, disguise := range disguises(marker) {
			fmt.Fprintf(&journal, "Jan 02 12:00:01 host leak[7]: before %s after\n", disguise)
			forbidden = append(forbidden, disguise[3:len(disguise)-4])
		}
	}
	for _, pair := range pairs {
		// The lines of a key, without those that say what it is.
		line := strings.Split(string(pair.Key), "\n")[1]
		fmt.Fprintf(&journal, "Jan 02 12:00:02 host leak[7]: %s\n", line)
		forbidden = append(forbidden, line)
	}

	bootstrap, master := u.machine("bootstrap").start(), u.machine("master").start()
	bootstrap.ignite(filepath.Join(u.dir, "bootstrap.ign"))
	bootstrap.write("opt/openshift/etcd-bootstrap/manifests/signer.yaml", "kind: Secret\nmetadata: {name: signer}\ndata: {anything: "+inAPI+"}\n")
	bootstrap.write("opt/openshift/broken.yaml", "kind: Secret\ndata: {anything: "+inAPI+"\n")
	bootstrap.write("var/log/openshift/bootkube.json", string(must(json.Marshal([]map[string]string{{"errorMessage": journal.String()}}))))
	bootstrap.write("var/log/bootstrap-control-plane/audit.log.gz", zipped(journal.String()))
	for _, m := range []*machine{bootstrap, master} {
		m.write("var/log/journal.txt", journal.String())
		m.write("var/log/inspect.json", `{"state": "CONTAINER_EXITED", "envs": [{"key": "DSN", "value": "`+inContainer+`"}], "Env": ["DSN=`+inContainer+`"]}`)
	}
	// A failing program's complaint reaches the log as well as the bundle.
	if err := os.Remove(bootstrap.path("bin/podman")); err != nil {
		t.Fatal(err)
	}
	bootstrap.write("bin/podman", "#!/bin/sh\nhead -8 /var/log/journal.txt >&2; exit 1\n")
	if err := os.Chmod(bootstrap.path("bin/podman"), 0o700); err != nil {
		t.Fatal(err)
	}
	serveAPI(t, pairs, map[string]string{
		"/api/v1/namespaces": "",
		"/api/v1/nodes":      `{"status": {"addresses": [{"type": "InternalIP", "address": "` + master.address + `"}]}}`,
		"/api/v1/secrets":    `{"metadata": {"namespace": "default", "name": "mine", "annotations": {"copy": "` + inAPI + `"}}}`,
		"/api/v1/configmaps": `{"data": {"install-config": "bmc:\n  address: here\n  password: ` + inAPI + `\n"}}`,
		"/apis/machineconfiguration.openshift.io/v1/machineconfigs": `{"files": [{"path": "/etc/mine", "contents": {"source": "data:,` + inAPI + `"}}]}`,
	})
	logPath := filepath.Join(u.dir, ".openshift_install.log")
	write(t, logPath, journal.String())

	// Only the generated key opens the bootstrap host, and only the API knows the master.
	u.gather(0, "--log-level=debug", "--key", u.key.path, "--bootstrap", bootstrap.address).has("podman exited with status 1: Jan 02").lacks(forbidden...)
	text{t, "the log", strings.TrimPrefix(string(must(os.ReadFile(logPath))), journal.String())}.lacks(forbidden...)
	bundle := u.bundle()
	for name := range bundle.files {
		bundle.file(name).lacks(forbidden...)
	}
	bundle.hasHost("control-plane/"+master.address, master)
	for _, name := range []string{
		"installer.log", "bootstrap/journals/bootkube.log", "bootstrap/journals/journal.log.gz",
		"bootstrap/services/bootkube.json", "bootstrap/containers/bootstrap-control-plane/audit.log.gz",
	} {
		bundle.file(name).has("leak[7]: before (hidden) after")
	}
	bundle.file("rendered-assets/openshift/manifests/mine.yaml").has("anything: (hidden)")
	bundle.file("rendered-assets/openshift/manifests/cluster-proxy-01-config.yaml").has("http://me:(hidden)@proxy.example.com:3128")
	bundle.file("rendered-assets/openshift/openshift/file.yaml").has("/etc/mine")
	bundle.file("rendered-assets/openshift/etcd-bootstrap/manifests/signer.yaml").has("name: signer")
	bundle.file("resources/configmaps.json").has("address: here")
	bundle.file("resources/machineconfigs.json").has("/etc/mine")
	bundle.file("resources/secrets-names.txt").has("default mine")
	bundle.file("gather.log").has("missing: rendered-assets/openshift/broken.yaml: it was left out")

	// Without an install directory, the bootstrap host's own kubeconfig opens the API.
	stranger := newUser(t)
	stranger.gather(0, "--key", write(t, filepath.Join(u.home, "generated"), string(pairs["bootstrap-ssh"].Key)), "--bootstrap", bootstrap.address)
	stranger.bundle().file("resources/nodes.json").has(master.address)
}
