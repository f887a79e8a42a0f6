package none

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/vincent-petithory/dataurl"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	authentication "k8s.io/client-go/kubernetes/typed/authentication/v1"
	core "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"slipway/internal/bootstrap"
	"slipway/internal/document"
	"slipway/internal/installconfig"
	"slipway/internal/manifests"
	"slipway/internal/pki"
	"slipway/internal/platform"
	"slipway/internal/testutil/apiserver"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// unpackedAssets returns a directory like the bootstrap node's, with the user's kubeconfig in it too.
func unpackedAssets(t *testing.T) string {
	t.Helper()
	documents, _ := document.Parse("manifests/all.yaml", []byte(`
{apiVersion: config.openshift.io/v1, kind: Network, metadata: {name: cluster}, spec: {clusterNetwork: [{cidr: 10.128.0.0/14}], serviceNetwork: [172.30.0.0/16]}}
---
{apiVersion: config.openshift.io/v1, kind: Proxy, metadata: {name: cluster}}
---
{apiVersion: config.openshift.io/v1, kind: ClusterVersion, metadata: {name: version}, spec: {}}`))
	config := &installconfig.Config{Metadata: installconfig.Metadata{Name: "demo"}, BaseDomain: "example.com"}
	cluster := platform.Cluster{Config: config, Documents: documents}
	specs := append(pki.Shared(pki.RSA, manifests.InternalAPIHost(config)), must(Platform{}.Certificates(cluster))...)
	cluster.PKI = must(pki.Set{}.Ensure(t.Context(), specs, time.Now()))
	share := must(Platform{}.Bootstrap(cluster))

	dir, files := t.TempDir(), map[string][]byte{"user-kubeconfig": share.Kubeconfig}
	for _, file := range share.Ignition.Storage.Files {
		if strings.HasPrefix(file.Path, bootstrap.AssetDir) {
			files[path.Base(file.Path)] = must(dataurl.DecodeString(*file.Contents.Source)).Data
		}
	}
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// TestAPIServerAcceptsEachKubeconfig gives a stock API server the files that a release gives its own.
func TestAPIServerAcceptsEachKubeconfig(t *testing.T) {
	t.Chdir(unpackedAssets(t))
	flags := []string{
		"--client-ca-file=kube-apiserver-complete-client-ca-bundle.crt",
		"--kubelet-certificate-authority=kubelet-client-ca-bundle.crt",
		"--kubelet-client-certificate=kube-apiserver-to-kubelet-client.crt", "--kubelet-client-key=kube-apiserver-to-kubelet-client.key",
		"--proxy-client-cert-file=apiserver-proxy.crt", "--proxy-client-key-file=apiserver-proxy.key",
		"--requestheader-client-ca-file=aggregator-signer.crt",
		"--service-account-key-file=service-account.pub", "--service-account-signing-key-file=service-account.key",
	}
	for _, name := range []string{"localhost", "service-network", "lb", "internal-lb"} {
		flags = append(flags, "--tls-sni-cert-key=kube-apiserver-"+name+"-server.crt,kube-apiserver-"+name+"-server.key")
	}
	server := apiserver.Start(t, flags...)

	// Each client verifies the name in its kubeconfig, but dials the test's server.
	connect := func(kubeconfig string) *rest.Config {
		config := must(clientcmd.BuildConfigFromFlags("", kubeconfig))
		config.ServerName = strings.TrimSuffix(strings.TrimPrefix(config.Host, "https://"), ":6443")
		config.Host = server.Config.Host
		return config
	}
	expect := func(config *rest.Config, user, group string) {
		t.Helper()
		review, err := authentication.NewForConfigOrDie(config).SelfSubjectReviews().Create(t.Context(), &authenticationv1.SelfSubjectReview{}, metav1.CreateOptions{})
		if who := review.Status.UserInfo; err != nil || who.Username != user || !slices.Contains(who.Groups, group) {
			t.Errorf("at %s: got %v, %v; want %s in %s", config.ServerName, who, err, user, group)
		}
	}
	for _, kubeconfig := range []string{"user-kubeconfig", "kubeconfig", "kubeconfig-loopback"} {
		expect(connect(kubeconfig), "system:admin", "system:masters")
	}
	expect(connect("kubeconfig-kubelet"),
		"system:serviceaccount:openshift-machine-config-operator:node-bootstrapper", "system:serviceaccounts:openshift-machine-config-operator")

	accounts := core.NewForConfigOrDie(connect("kubeconfig")).ServiceAccounts(metav1.NamespaceSystem)
	must(accounts.Create(t.Context(), &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Name: "pod"}}, metav1.CreateOptions{}))
	pod := rest.AnonymousClientConfig(connect("kubeconfig"))
	pod.ServerName = "kubernetes.default.svc"
	pod.BearerToken = must(accounts.CreateToken(t.Context(), "pod", &authenticationv1.TokenRequest{}, metav1.CreateOptions{})).Status.Token
	expect(pod, "system:serviceaccount:kube-system:pod", "system:serviceaccounts")
}
