package cli_test

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"net"
	"os"
	"strings"
	"testing"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	operatorv1 "github.com/openshift/api/operator/v1"
	routev1 "github.com/openshift/api/route/v1"
	certificatesv1 "k8s.io/api/certificates/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/util/cert"
	"sigs.k8s.io/yaml"

	"slipway/internal/kube"
	"slipway/internal/testutil/apiserver"
)

const (
	kubeconfigPath = "auth/kubeconfig"
	// briefly is for waits that must fail. It leaves a busy machine time to look.
	briefly = " --timeout 6s"

	clusterVersions  = "/apis/config.openshift.io/v1/clusterversions"
	clusterOperators = "/apis/config.openshift.io/v1/clusteroperators"
	ingressCerts     = "/api/v1/namespaces/openshift-config-managed/configmaps"
	consoleRoutes    = "/apis/route.openshift.io/v1/namespaces/openshift-console/routes"
)

// installation is a real API server on the directory's own PKI. The test plays the operators' part.
type installation struct {
	*user
	api *kube.Client
}

func newInstallation(t *testing.T) installation {
	t.Helper()
	u := offlineUser(t, config)
	u.run(0, "create ignition-configs")
	node, keys := must(ignitionFiles(u.path("bootstrap.ign"))), newUser(t, "")
	file := func(name string) string {
		keys.write(name, string(node["/opt/openshift/tls/"+name]))
		return keys.path(name)
	}
	server := apiserver.Start(t, "--client-ca-file="+file("kube-apiserver-complete-client-ca-bundle.crt"),
		"--tls-sni-cert-key="+file("kube-apiserver-lb-server.crt")+","+file("kube-apiserver-lb-server.key"))
	u.replace(kubeconfigPath, "server: https://api.demo.example.com:6443",
		"server: "+server.Config.Host+" # a tunnel\n    tls-server-name: api.demo.example.com")
	server.InstallCRDs(t,
		looseCRD("ClusterVersion", configv1.GroupName, "Cluster"), looseCRD("ClusterOperator", configv1.GroupName, "Cluster"),
		looseCRD("Etcd", operatorv1.GroupName, "Cluster"), looseCRD("Route", routev1.GroupName, "Namespaced"))
	i := installation{u, must(kube.Open(server.Kubeconfig))}
	for _, name := range []string{"openshift-config-managed", "openshift-console"} {
		i.create("/api/v1/namespaces", corev1.Namespace{ObjectMeta: named(name)})
	}
	var embedded corev1.ConfigMap
	u.check(yaml.Unmarshal([]byte(u.read("manifests/cluster-config.yaml")), &embedded))
	i.create("/api/v1/namespaces/kube-system/configmaps", embedded)
	return i
}

func looseCRD(kind, group, scope string) []byte {
	return fmt.Appendf(nil, `{"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "metadata": {"name": "%[1]s.%[2]s"},
		"spec": {"group": %[2]q, "scope": %[3]q, "names": {"plural": %[1]q, "kind": %[4]q}, "versions": [{"name": "v1", "served": true, "storage": true,
		"schema": {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}}}]}}`, strings.ToLower(kind)+"s", group, scope, kind)
}

func named(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Name: name} }

func (i installation) create(collection string, object any) {
	i.Helper()
	i.check(kube.Create(i.Context(), i.api, collection, object))
}

// report sets a custom resource's status, and makes the resource if it must.
func (i installation) report(collection, kind, name string, status any) {
	i.Helper()
	if i.api.Check(i.Context(), collection+"/"+name) != nil {
		i.create(collection, map[string]any{"apiVersion": strings.Split(collection, "/")[2] + "/v1", "kind": kind, "metadata": named(name)})
	}
	i.check(kube.Patch(i.Context(), i.api, collection+"/"+name, map[string]any{"status": status}))
}

// conditions makes conditions from texts such as "Available=False a message".
func conditions(age time.Duration, texts ...string) (all []configv1.ClusterOperatorStatusCondition) {
	for _, text := range texts {
		state, message, _ := strings.Cut(text, " ")
		kind, status, _ := strings.Cut(state, "=")
		all = append(all, configv1.ClusterOperatorStatusCondition{
			Type: configv1.ClusterStatusConditionType(kind), Status: configv1.ConditionStatus(status), Message: message,
			LastTransitionTime: metav1.NewTime(time.Now().Add(-age)),
		})
	}
	return all
}

func (i installation) operator(name string, age time.Duration, texts ...string) {
	i.report(clusterOperators, "ClusterOperator", name, configv1.ClusterOperatorStatus{Conditions: conditions(age, texts...)})
}

func (i installation) version(texts ...string) {
	i.report(clusterVersions, "ClusterVersion", "version", configv1.ClusterVersionStatus{Conditions: conditions(0, texts...)})
}

func (i installation) node(name string, ready corev1.ConditionStatus) {
	i.create(kube.Nodes, corev1.Node{
		ObjectMeta: named(name), Status: corev1.NodeStatus{Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: ready}}},
	})
}

func (i installation) requestCertificate(name string) {
	subject := pkix.Name{CommonName: "system:node:worker-0", Organization: []string{"system:nodes"}}
	der := must(x509.CreateCertificateRequest(rand.Reader, &x509.CertificateRequest{Subject: subject}, must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))))
	i.create(kube.SigningRequests, certificatesv1.CertificateSigningRequest{ObjectMeta: named(name), Spec: certificatesv1.CertificateSigningRequestSpec{
		Request:    pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE REQUEST", Bytes: der}),
		SignerName: certificatesv1.KubeAPIServerClientKubeletSignerName, Usages: []certificatesv1.KeyUsage{certificatesv1.UsageClientAuth},
	}})
}

func (u *user) expectTrusted(authority []byte) {
	u.Helper()
	trusted := must(clientcmd.BuildConfigFromFlags("", u.path(kubeconfigPath))).CAData
	if times := bytes.Count(trusted, authority); times != 1 {
		u.Fatalf("the kubeconfig has the ingress CA %d times", times)
	}
	if mode := must(os.Stat(u.path(kubeconfigPath))).Mode().Perm(); mode != 0o600 {
		u.Fatalf("the kubeconfig's mode is %o", mode)
	}
}

func TestWaitingThroughAnInstallation(t *testing.T) {
	t.Parallel()
	i := newInstallation(t)
	// What openshift-install leaves: no install-config, and its own state.
	foreign := offlineUser(t, "")
	foreign.write(".openshift_install_state.json", "{}")
	foreign.write(kubeconfigPath, i.read(kubeconfigPath))
	ingressCA, _, err := cert.GenerateSelfSignedCertKey("*.apps.demo.example.com", nil, nil)
	i.check(err)

	i.bootstrap()
	i.initialize(ingressCA)
	i.settle(ingressCA)
	i.keepTheIngressCA(ingressCA)

	foreign.run(0, "wait-for bootstrap-complete")
	foreign.run(0, "wait-for install-complete").has("https://console.apps.demo.example.com", "4 expected")
	foreign.expectTrusted(ingressCA)
	if _, err := os.Stat(foreign.path(".slipway")); err == nil {
		t.Error("waiting left state in a directory of openshift-install's")
	}
}

func (i installation) bootstrap() {
	i.node("master-0", corev1.ConditionTrue)
	i.node("master-1", corev1.ConditionFalse)
	i.operator("etcd", 0, "Available=True", "Degraded=True two members\nare down")
	i.run(5, "wait-for bootstrap-complete"+briefly).
		has("has not reported yet", "Nodes: 4 expected, 2 joined, 1 Ready; not master-1", "The operator etcd is degraded: two members are down")

	i.create("/api/v1/namespaces/kube-system/configmaps", corev1.ConfigMap{ObjectMeta: named("bootstrap"), Data: map[string]string{"status": "complete"}})
	i.run(5, "wait-for bootstrap-complete"+briefly).has("has not yet removed the bootstrap member").lacks("safe to remove")

	var etcd operatorv1.EtcdStatus
	etcd.Conditions = []operatorv1.OperatorCondition{{Type: "EtcdBootstrapMemberRemoved", Status: operatorv1.ConditionTrue}}
	i.report("/apis/operator.openshift.io/v1/etcds", "Etcd", "cluster", etcd)
	i.run(0, "wait-for bootstrap-complete").has("safe to remove")
	i.run(1, "create ignition-configs --release-version 4.21.0").has("has booted from " + published + ":4.20.0-x86_64")
}

func (i installation) initialize(ingressCA []byte) {
	i.requestCertificate("csr-abcde")
	i.operator("etcd", time.Hour, "Available=True", "Progressing=False")
	i.operator("console", 0, "Available=False no route yet", "Progressing=True")
	i.version("Available=True", "Failing=False", "Progressing=True Working towards 4.20.0")
	i.run(6, "wait-for install-complete"+briefly).has("Still waiting: Working towards 4.20.0", "Operators: 1 of 2 are ready; not console",
		"Pending certificate requests: csr-abcde", "The operator console is not available: no route yet")

	i.version("Available=True", "Failing=False", "Progressing=False")
	i.create(ingressCerts, corev1.ConfigMap{ObjectMeta: named("default-ingress-cert")})
	i.run(6, "wait-for install-complete").has("holds no certificates")
	i.check(kube.Patch(i.Context(), i.api, ingressCerts+"/default-ingress-cert", corev1.ConfigMap{Data: map[string]string{"ca-bundle.crt": string(ingressCA)}}))
}

func (i installation) settle(ingressCA []byte) {
	i.operator("console", 0, "Available=True", "Progressing=False")
	i.run(7, "wait-for install-complete"+briefly).has("only just stopped: console\n")
	i.expectTrusted(ingressCA)

	i.operator("console", time.Minute, "Available=True", "Progressing=False")
	i.run(0, "wait-for install-complete").lacks("console is at", "timed out")
	i.report(consoleRoutes, "Route", "console", routev1.RouteStatus{})
	i.run(0, "wait-for install-complete"+briefly).has("level=warning msg=timed out waiting for the web console")
	i.report(consoleRoutes, "Route", "console", routev1.RouteStatus{Ingress: []routev1.RouteIngress{{
		Host: "console.apps.demo.example.com", Conditions: []routev1.RouteIngressCondition{{Type: routev1.RouteAdmitted, Status: corev1.ConditionTrue}},
	}}})
	i.run(0, "wait-for install-complete").
		has("https://console.apps.demo.example.com", "auth/kubeadmin-password", "export KUBECONFIG=", "level=warning msg=Nodes: 4 expected")
	printed{i.T, i.read(".openshift_install.log")}.lacks(i.read("auth/kubeadmin-password"))
	i.run(0, "status").stdout.has("installed")
}

func (i installation) keepTheIngressCA(ingressCA []byte) {
	i.expectTrusted(ingressCA)
	i.run(0, "diff").stdout.has("server", "would change nothing").lacks("certificate-authority-data")
	before := i.read(kubeconfigPath)
	i.run(0, "create ignition-configs")
	printed{i.T, i.read(kubeconfigPath)}.has(before, "# a tunnel")

	i.check(os.RemoveAll(i.path("auth")))
	i.run(0, "create ignition-configs")
	i.expectTrusted(ingressCA)
}

// silentAPI is a user whose kubeconfig leads to a listener that never answers.
func silentAPI(t *testing.T) (*user, net.Listener) {
	t.Helper()
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	t.Cleanup(func() { listener.Close() })
	u := offlineUser(t, config)
	u.run(1, "wait-for bootstrap-complete").has("there is no auth/kubeconfig")
	u.run(0, "create ignition-configs")
	u.replace(kubeconfigPath, "api.demo.example.com:6443", listener.Addr().String())
	return u, listener
}

func TestWaitingForAnAPIThatNeverAnswers(t *testing.T) {
	t.Parallel()
	u, _ := silentAPI(t)
	u.run(5, "wait-for bootstrap-complete --timeout 100ms").has("timed out waiting for the Kubernetes API")
	u.run(6, "wait-for install-complete --timeout 100ms").has("timed out waiting for the cluster", "run the command again")
}

func TestInterruptingAWaitExitsWith8(t *testing.T) {
	t.Parallel()
	u, listener := silentAPI(t)
	cmd := u.command("wait-for install-complete")
	u.check(cmd.Start())
	defer must(listener.Accept()).Close()
	u.check(cmd.Process.Signal(os.Interrupt))
	if code := exitCode(cmd.Wait()); code != 8 {
		t.Errorf("the exit code is %d", code)
	}
}
