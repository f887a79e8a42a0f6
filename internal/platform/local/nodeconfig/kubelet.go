package nodeconfig

import (
	"fmt"

	ignition "github.com/coreos/ignition/v2/config/v3_5/types"
	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"

	"slipway/internal/kube"
	"slipway/internal/machineconfig"
	"slipway/internal/platform/local/image"
)

const (
	joinUnitName      = "kubelet-join.service"
	kubeletConfigFile = "/etc/kubernetes/kubelet.conf"
	// joinKubeconfig can only ask for a certificate.
	joinKubeconfig = "/etc/kubernetes/kubeconfig"
	// KubeletKubeconfig holds the certificate that the node then got.
	KubeletKubeconfig = "/var/lib/kubelet/kubeconfig"
	pullSecretFile    = "/var/lib/kubelet/config.json"
)

const kubeletConfig = `apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
authentication:
  x509:
    clientCAFile: %s
clusterDNS: [%q]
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

// masterTaint is always there at first, so that no pod slips in. It is lifted from schedulable masters.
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
ConfigurationDirectory=kubernetes/manifests kubernetes/kubelet.conf.d
ExecStart=/usr/bin/kubelet \
  --config=` + kubeletConfigFile + ` \
  --config-dir=` + kubeletConfigFile + `.d \
  --bootstrap-kubeconfig=` + joinKubeconfig + ` \
  --kubeconfig=` + KubeletKubeconfig + ` \
  --node-ip=${NODE_IP}
` + restartAndInstall

// joinUnit holds back a new node's kubelet, which would otherwise retry at ever longer intervals.
const joinUnit = `[Unit]
Description=Wait until this node may ask to join the cluster
DefaultDependencies=no
Conflicts=shutdown.target
ConditionPathExists=!` + KubeletKubeconfig + `

[Service]
Type=oneshot
ExecStart=` + image.NodeProgram + ` await ` + joinKubeconfig + ` ` + kube.SigningRequests + `?limit=1
`

// staleState is deleted at each boot. The kubelet refuses to start if it was written under another policy.
const staleState = "r! /var/lib/kubelet/cpu_manager_state\nr! /var/lib/kubelet/memory_manager_state\n"

func kubeletSettings(controller mcfgv1.ControllerConfigSpec, pool string) []byte {
	settings := fmt.Appendf(nil, kubeletConfig, certFile(clientSigner), controller.ClusterDNSIP)
	if pool == machineconfig.Master {
		settings = fmt.Appendf(settings, masterTaint, kube.RoleLabel(pool))
	}
	return settings
}

func kubelet(settings []byte) ignition.Config {
	return config(
		[]ignition.File{
			machineconfig.File(kubeletConfigFile, 0o644, settings),
			machineconfig.File("/etc/tmpfiles.d/kubelet.conf", 0o644, []byte(staleState)),
		},
		enabled("kubelet.service", kubeletUnit),
		ignition.Unit{Name: joinUnitName, Contents: new(joinUnit)},
	)
}
