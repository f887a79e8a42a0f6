package nodeconfig

import (
	"fmt"

	ignition "github.com/coreos/ignition/v2/config/v3_5/types"

	"slipway/internal/kube"
	"slipway/internal/platform/local/image"
	"slipway/internal/platform/local/plan"
)

const (
	kubeletConfigFile = "/etc/kubernetes/kubelet.conf"
	// joinKubeconfig can only ask for a certificate. kubeletKubeconfig holds the one that the node then got.
	joinKubeconfig    = "/etc/kubernetes/kubeconfig"
	kubeletKubeconfig = "/var/lib/kubelet/kubeconfig"
	pullSecretFile    = "/var/lib/kubelet/config.json"
)

const kubeletConfig = `apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
authentication:
  x509:
    clientCAFile: %s
clusterDNS: [%s]
clusterDomain: cluster.local
staticPodPath: /etc/kubernetes/manifests
serverTLSBootstrap: true
serializeImagePulls: false
# The node is a container. It shares the host's swap and disk, and it cannot
# pull the preloaded images again.
cgroupDriver: cgroupfs
oomScoreAdj: 0
failSwapOn: false
imageGCHighThresholdPercent: 100
evictionHard:
  nodefs.available: 0%%
  nodefs.inodesFree: 0%%
  imagefs.available: 0%%
`

// masterTaint is always there at first, so that no pod slips in. The bootstrap node lifts it from schedulable masters.
const masterTaint = `registerWithTaints:
- key: %s
  effect: NoSchedule
`

const kubeletUnit = `[Unit]
Description=Kubernetes node agent
Wants=containerd.service kubelet-join.service
After=containerd.service kubelet-join.service

[Service]
EnvironmentFile=` + image.NodeEnvironment + `
ConfigurationDirectory=kubernetes/manifests
ExecStart=/usr/bin/kubelet \
  --config=` + kubeletConfigFile + ` \
  --bootstrap-kubeconfig=` + joinKubeconfig + ` \
  --kubeconfig=` + kubeletKubeconfig + ` \
  --node-ip=${NODE_IP}
` + restartAndInstall

// joinUnit holds back a new node's kubelet, which would otherwise retry at ever longer intervals.
const joinUnit = `[Unit]
Description=Wait until this node may ask to join the cluster
ConditionPathExists=!` + kubeletKubeconfig + `

[Service]
Type=oneshot
ExecStart=` + image.NodeProgram + ` await ` + joinKubeconfig + ` ` + kube.SigningRequests + `?limit=1
`

func kubelet(cluster plan.Plan, pool plan.Role) ignition.Config {
	settings := fmt.Appendf(nil, kubeletConfig, certFile(clientSigner), cluster.DNSService())
	if pool == plan.Master {
		settings = fmt.Appendf(settings, masterTaint, kube.RoleLabel(string(plan.Master)))
	}
	return config(
		[]ignition.File{file(kubeletConfigFile, 0o644, settings)},
		enabled("kubelet.service", kubeletUnit),
		ignition.Unit{Name: "kubelet-join.service", Contents: new(joinUnit)},
	)
}
