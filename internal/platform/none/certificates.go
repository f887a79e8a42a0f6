package none

import (
	"crypto/x509"
	"time"

	"slipway/internal/installconfig"
	"slipway/internal/manifests"
	"slipway/internal/pki"
	"slipway/internal/platform"
)

// The pairs that are named more than once.
const (
	adminSigner            = "admin-kubeconfig-signer"
	aggregatorCA           = "aggregator-ca"
	aggregatorSigner       = "aggregator-signer"
	controlPlaneSigner     = "kube-control-plane-signer"
	kubeletBootstrapSigner = "kubelet-bootstrap-kubeconfig-signer"
	kubeletSigner          = "kubelet-signer"
	loadBalancerSigner     = "kube-apiserver-lb-signer"
	localhostSigner        = "kube-apiserver-localhost-signer"
	serviceNetworkSigner   = "kube-apiserver-service-network-signer"
	toKubeletSigner        = "kube-apiserver-to-kubelet-signer"

	adminClient    = "admin-kubeconfig-client"
	kubeletClient  = "kubelet-client"
	serviceAccount = "service-account"
	bootstrapSSH   = "bootstrap-ssh"
)

// Certificates are for the networks as the user left them.
func (Platform) Certificates(cluster platform.Cluster) ([]pki.Spec, error) {
	network, err := manifests.EffectiveNetwork(cluster.Documents)
	if err != nil {
		return nil, err
	}
	return certificates(cluster.Config, network), nil
}

// Keys implements platform.SlowKeys.
func (Platform) Keys(config *installconfig.Config) []pki.Spec {
	return certificates(config, manifests.Starting(config).Network)
}

// certificates lists OpenShift's PKI. A key is RSA where an operator goes on
// signing with it, since they can sign with nothing else, and where software
// outside the cluster reads it.
func certificates(config *installconfig.Config, network manifests.Network) []pki.Spec {
	const machineConfigOperator = "openshift-machine-config-operator"
	var (
		admin        = subject{"system:admin", []string{"system:masters"}}
		frontProxy   = subject{"system:kube-apiserver-proxy", apiServer.groups}
		journal      = subject{"journal-gatewayd", []string{"OpenShift Bootstrap"}}
		bootstrapper = subject{
			"system:serviceaccount:" + machineConfigOperator + ":node-bootstrapper",
			[]string{"system:serviceaccounts:" + machineConfigOperator, "system:serviceaccounts"},
		}
	)
	administrator := admin.peer(adminClient, adminSigner)
	administrator.Key = pki.RSA

	return []pki.Spec{
		pki.Authority(adminSigner, pki.ECDSA, pki.TenYears),
		administrator,

		pki.Authority(kubeletBootstrapSigner, pki.ECDSA, pki.TenYears),
		bootstrapper.client(kubeletClient, kubeletBootstrapSigner, pki.TenYears),
		pki.Authority(kubeletSigner, pki.RSA, pki.Day),

		pki.Authority(localhostSigner, pki.RSA, pki.TenYears),
		serving("kube-apiserver-localhost-server", localhostSigner, "localhost", "127.0.0.1", "::1"),
		pki.Authority(serviceNetworkSigner, pki.RSA, pki.TenYears),
		serving("kube-apiserver-service-network-server", serviceNetworkSigner, serviceNames(network)...),
		pki.Authority(loadBalancerSigner, pki.RSA, pki.TenYears),
		serving("kube-apiserver-lb-server", loadBalancerSigner, manifests.APIHost(config)),
		serving("kube-apiserver-internal-lb-server", loadBalancerSigner, manifests.InternalAPIHost(config)),

		pki.Authority(toKubeletSigner, pki.RSA, pki.Year),
		apiServer.client("kube-apiserver-to-kubelet-client", toKubeletSigner, pki.Year),

		pki.Authority(controlPlaneSigner, pki.RSA, pki.Year),
		admin.client("kube-control-plane-kube-controller-manager-client", controlPlaneSigner, pki.Year),
		admin.client("kube-control-plane-kube-scheduler-client", controlPlaneSigner, pki.Year),

		pki.Authority(aggregatorSigner, pki.RSA, pki.Day),
		frontProxy.client("aggregator-client", aggregatorSigner, pki.Day),
		{Name: aggregatorCA, Key: pki.ECDSA, Lifetime: pki.Day, CommonName: "aggregator", Unit: "bootkube"},
		frontProxy.client("apiserver-proxy", aggregatorCA, pki.Day),

		journal.peer("journal-gatewayd", pki.RootCA),
		{Name: serviceAccount, Key: pki.RSA},
		{Name: bootstrapSSH, Key: pki.ECDSA},
	}
}

// subject is who a certificate's holder is to Kubernetes.
type subject struct {
	user   string
	groups []string
}

var apiServer = subject{"system:kube-apiserver", []string{"kube-master"}}

func (s subject) leaf(name, signer string, lifetime time.Duration, usage ...x509.ExtKeyUsage) pki.Spec {
	return pki.Spec{Name: name, Key: pki.ECDSA, Lifetime: lifetime, Signer: signer, CommonName: s.user, Organizations: s.groups, Usage: usage}
}

func (s subject) client(name, signer string, lifetime time.Duration) pki.Spec {
	return s.leaf(name, signer, lifetime, x509.ExtKeyUsageClientAuth)
}

// peer is a long-lived certificate for either end of a connection.
func (s subject) peer(name, signer string) pki.Spec {
	return s.leaf(name, signer, pki.TenYears, x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth)
}

// serving is a certificate that only the bootstrap node's API server presents.
func serving(name, signer string, hosts ...string) pki.Spec {
	spec := apiServer.leaf(name, signer, pki.Day, x509.ExtKeyUsageServerAuth)
	spec.Hosts = hosts
	return spec
}

// serviceNames lists the ways in which pods address the API.
func serviceNames(network manifests.Network) []string {
	var names []string
	for _, service := range []string{"kubernetes", "openshift"} {
		for _, suffix := range []string{"", ".default", ".default.svc", ".default.svc.cluster.local"} {
			names = append(names, service+suffix)
		}
	}
	return append(names, network.APIServiceIP().String())
}
