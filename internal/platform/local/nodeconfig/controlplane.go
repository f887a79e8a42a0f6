package nodeconfig

import (
	"fmt"
	"strings"

	ignition "github.com/coreos/ignition/v2/config/v3_5/types"

	"slipway/internal/manifests"
	"slipway/internal/pki"
	"slipway/internal/platform/local/image"
	"slipway/internal/platform/local/plan"
)

// The control plane runs as units, not static pods: it then starts with the
// node, and stays up whatever a MachineConfig does to the kubelet. All masters
// get the same units; systemd fills in %H and ${NODE_IP}.

const (
	controllerManagerKubeconfig = "/etc/kubernetes/kube-controller-manager.kubeconfig"
	schedulerKubeconfig         = "/etc/kubernetes/kube-scheduler.kubeconfig"
)

// apiReadyUnit holds back the API's clients, which would otherwise retry at ever longer intervals.
const apiReadyUnit = `[Unit]
Description=Wait until this master's API server is ready

[Service]
Type=oneshot
ExecStart=` + image.NodeProgram + ` await ` + schedulerKubeconfig + ` /readyz
`

// apiTurnUnit gives the first master's API server a head start on a new cluster. Servers that start together
// race to write each default role and each CRD's status, and all of them process every write.
const apiTurnUnit = `[Unit]
Description=Wait a little for the first master's API server to answer
ConditionFirstBoot=yes
ConditionHost=!%s
Before=kube-apiserver.service

[Service]
Type=oneshot
ExecStart=-/usr/bin/curl --silent --output /dev/null --max-time 5 \
  --retry 5 --retry-connrefused --retry-delay 1 --retry-max-time 5 --cacert %s %s

[Install]
WantedBy=multi-user.target
`

func controlPlane(cluster plan.Plan) ignition.Config {
	first := cluster.MasterNodes()[0]
	return config(nil, etcd(cluster).unit(), apiServer(cluster).unit(), controllerManager().unit(), scheduler().unit(), operator(),
		enabled("kube-apiserver-turn.service", fmt.Sprintf(apiTurnUnit, first.Name, certFile(ServingSigner), manifests.APIURL(first.Address.String()))),
		ignition.Unit{Name: "kube-apiserver-ready.service", Contents: new(apiReadyUnit)})
}

func etcd(cluster plan.Plan) service {
	var members []string
	for _, master := range cluster.MasterNodes() {
		members = append(members, fmt.Sprintf("%s=https://%s:2380", master.Name, master.Address))
	}
	etcd := service{name: "etcd", description: "etcd", command: []string{
		image.NodeProgram + " etcd",
		"--name=%H",
		"--data-dir=/var/lib/etcd",
		"--initial-cluster=" + strings.Join(members, ","),
		"--listen-peer-urls=https://${NODE_IP}:2380",
		"--initial-advertise-peer-urls=https://${NODE_IP}:2380",
		"--listen-client-urls=https://127.0.0.1:2379,https://${NODE_IP}:2379",
		// With health and metrics on a port of their own, gRPC is served directly and not through net/http.
		"--listen-client-http-urls=https://127.0.0.1:2381",
		"--advertise-client-urls=https://${NODE_IP}:2379",
		"--client-cert-auth",
		"--trusted-ca-file=" + certFile(etcdSigner),
		"--cert-file=" + certFile(etcdMember),
		"--key-file=" + keyFile(etcdMember),
		"--peer-client-cert-auth",
		"--peer-trusted-ca-file=" + certFile(etcdSigner),
		"--peer-cert-file=" + certFile(etcdMember),
		"--peer-key-file=" + keyFile(etcdMember),
		"--watch-progress-notify-interval=5s",
	}}
	if len(members) == 1 { // It would wait up to a second to hear from a leader that cannot exist.
		etcd.command = append(etcd.command, "--heartbeat-interval=50", "--election-timeout=250")
	}
	return etcd
}

func apiServer(cluster plan.Plan) service {
	return service{name: "kube-apiserver", description: "Kubernetes API server", after: "etcd", command: []string{
		"/usr/bin/kube-apiserver",
		"--advertise-address=${NODE_IP}",
		"--tls-cert-file=" + certFile(apiServing),
		"--tls-private-key-file=" + keyFile(apiServing),
		"--client-ca-file=" + clientBundle,
		"--authorization-mode=Node,RBAC",
		"--enable-admission-plugins=NodeRestriction",
		"--allow-privileged",
		"--service-cluster-ip-range=" + cluster.Services.String(),
		"--etcd-servers=https://127.0.0.1:2379",
		"--etcd-cafile=" + certFile(etcdSigner),
		"--etcd-certfile=" + certFile(etcdClient),
		"--etcd-keyfile=" + keyFile(etcdClient),
		"--kubelet-preferred-address-types=InternalIP",
		"--kubelet-certificate-authority=" + certFile(kubeletSigner),
		"--kubelet-client-certificate=" + certFile(apiToKubelet),
		"--kubelet-client-key=" + keyFile(apiToKubelet),
		"--service-account-issuer=https://kubernetes.default.svc",
		"--service-account-key-file=" + keyFile(serviceAccount),
		"--service-account-signing-key-file=" + keyFile(serviceAccount),
		"--proxy-client-cert-file=" + certFile(aggregatorClient),
		"--proxy-client-key-file=" + keyFile(aggregatorClient),
		"--requestheader-client-ca-file=" + certFile(aggregatorSigner),
		"--requestheader-allowed-names=" + aggregatorUser,
		"--requestheader-username-headers=X-Remote-User",
		"--requestheader-group-headers=X-Remote-Group",
		"--requestheader-extra-headers-prefix=X-Remote-Extra-",
		// Without this, open watches delay each shutdown by a minute.
		"--shutdown-send-retry-after",
	}}
}

func controllerManager() service {
	return apiClient("kube-controller-manager", "Kubernetes controller manager", controllerManagerKubeconfig,
		"--use-service-account-credentials",
		// At the default rate, making those accounts takes five seconds, during which no controller runs.
		"--kube-api-qps=200",
		"--kube-api-burst=400",
		"--service-account-private-key-file="+keyFile(serviceAccount),
		"--root-ca-file="+certFile(ServingSigner),
		"--cluster-signing-cert-file="+certFile(kubeletSigner),
		"--cluster-signing-key-file="+keyFile(kubeletSigner),
		// Nothing would approve a renewal once the bootstrap node is gone.
		"--cluster-signing-duration="+pki.TenYears.String(),
	)
}

func scheduler() service {
	return apiClient("kube-scheduler", "Kubernetes scheduler", schedulerKubeconfig)
}

// apiClient is a service that talks to the API server of its own master.
func apiClient(name, description, kubeconfig string, flags ...string) service {
	return service{
		name: name, description: description, needsAPI: true,
		command: append([]string{
			"/usr/bin/" + name,
			"--kubeconfig=" + kubeconfig,
			"--bind-address=127.0.0.1",
			"--tls-cert-file=" + certFile(localhostServing),
			"--tls-private-key-file=" + keyFile(localhostServing),
		}, flags...),
	}
}

type service struct {
	name, description string
	// after names the service that this one needs until it has stopped.
	after    string
	needsAPI bool
	command  []string
}

func (s service) unit() ignition.Unit {
	var unit strings.Builder
	fmt.Fprintf(&unit, "[Unit]\nDescription=%s\n", s.description)
	if s.after != "" {
		fmt.Fprintf(&unit, "After=%s.service\n", s.after)
	}
	if s.needsAPI {
		unit.WriteString("Wants=kube-apiserver-ready.service\nAfter=kube-apiserver.service kube-apiserver-ready.service\n")
	}
	fmt.Fprintf(&unit, "\n[Service]\nEnvironmentFile=%s\n", image.NodeEnvironment)
	fmt.Fprintf(&unit, "ExecStart=%s\nTimeoutStopSec=10\n%s", strings.Join(s.command, " \\\n  "), restartAndInstall)
	return enabled(s.name+".service", unit.String())
}
