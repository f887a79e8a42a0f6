package nodeconfig

import (
	"crypto/x509"
	"slices"

	"slipway/internal/pki"
	"slipway/internal/platform/local/plan"
)

// The names of a local cluster's keys and certificates.
const (
	ServingSigner    = "kube-apiserver-serving-signer"
	apiServing       = "kube-apiserver"
	localhostServing = "localhost"

	clientSigner            = "kube-client-signer"
	admin                   = "admin"
	joiningNode             = "node-bootstrapper"
	apiToKubelet            = "kube-apiserver-to-kubelet"
	controllerManagerClient = "kube-controller-manager"
	schedulerClient         = "kube-scheduler"
	operatorClient          = "machine-config-operator"

	// kubeletSigner is the only signer whose key is on the masters: it signs approved requests.
	kubeletSigner = "kubelet-signer"

	etcdSigner = "etcd-signer"
	etcdMember = "etcd-member"
	etcdClient = "etcd-client"

	aggregatorSigner = "aggregator-signer"
	aggregatorClient = "aggregator-client"

	serviceAccount = "service-account"
)

// Users that RBAC or flags refer to.
const (
	JoiningUser    = "system:serviceaccount:openshift-machine-config-operator:node-bootstrapper"
	APIServerUser  = "system:kube-apiserver"
	OperatorUser   = "system:machine-config-operator"
	aggregatorUser = "system:kube-apiserver-proxy"
)

// Certificates lists what a local cluster needs. All last ten years, since nothing here rotates them.
func Certificates(cluster plan.Plan) []pki.Spec {
	loopback := []string{"localhost", "127.0.0.1"}
	masters := slices.Clone(loopback)
	for _, master := range cluster.MasterNodes() {
		masters = append(masters, master.Name, master.Address.String())
	}
	api := append(slices.Clone(masters),
		cluster.APIHost(), cluster.InternalAPIHost(), cluster.APIService().String(),
		"kubernetes", "kubernetes.default", "kubernetes.default.svc", "kubernetes.default.svc.cluster.local")

	return []pki.Spec{
		authority(ServingSigner),
		server(apiServing, ServingSigner, api),
		server(localhostServing, ServingSigner, loopback),

		authority(clientSigner),
		client(admin, clientSigner, "system:admin", "system:masters"),
		client(joiningNode, clientSigner, JoiningUser),
		client(apiToKubelet, clientSigner, APIServerUser),
		client(controllerManagerClient, clientSigner, "system:kube-controller-manager"),
		client(schedulerClient, clientSigner, "system:kube-scheduler"),
		client(operatorClient, clientSigner, OperatorUser),

		authority(kubeletSigner),

		authority(etcdSigner),
		server(etcdMember, etcdSigner, masters, x509.ExtKeyUsageClientAuth), // members also call each other
		client(etcdClient, etcdSigner, APIServerUser),

		authority(aggregatorSigner),
		client(aggregatorClient, aggregatorSigner, aggregatorUser),

		// Outside software verifies these tokens, and much of it knows only RS256.
		{Name: serviceAccount, Key: pki.RSA},
	}
}

func authority(name string) pki.Spec { return pki.Authority(name, pki.ECDSA, pki.TenYears) }

func server(name, signer string, hosts []string, more ...x509.ExtKeyUsage) pki.Spec {
	return pki.Spec{
		Name: name, Key: pki.ECDSA, Lifetime: pki.TenYears, Signer: signer,
		CommonName: name, Hosts: hosts, Usage: append(more, x509.ExtKeyUsageServerAuth),
	}
}

func client(name, signer, user string, groups ...string) pki.Spec {
	return pki.Spec{
		Name: name, Key: pki.ECDSA, Lifetime: pki.TenYears, Signer: signer,
		CommonName: user, Organizations: groups, Usage: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth},
	}
}
