//go:build linux

package main

import (
	"fmt"

	"github.com/coreos/ignition/v2/config/v3_2"
	ignition "github.com/coreos/ignition/v2/config/v3_2/types"
	configv1 "github.com/openshift/api/config/v1"

	"slipway/internal/bootstrap"
	"slipway/internal/machineconfig"
	"slipway/internal/platform/local/nodeconfig"
	"slipway/internal/platform/local/plan"
)

const (
	token          = "abcdef.0123456789abcdef"
	certificateKey = "00000000000000000000000000000000000000000000000000000000000000ff"
	configFile     = "/etc/kubeadm/config.yaml"
)

// The settings beyond kubeadm's defaults are those without which nothing runs in a container.
const initConfig = `apiVersion: kubeadm.k8s.io/v1beta4
kind: InitConfiguration
bootstrapTokens: [{token: ` + token + `}]
certificateKey: "` + certificateKey + `"
patches: {directory: /etc/kubeadm/patches}
---
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
kubernetesVersion: ` + version + `
imageRepository: ` + repository + `
controlPlaneEndpoint: %s:6443
apiServer: {certSANs: [127.0.0.1]}
etcd: {local: {imageTag: ` + version + `}}
dns: {imageTag: ` + version + `}
networking: {serviceSubnet: %s}
---
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
cgroupDriver: cgroupfs
oomScoreAdj: 0
failSwapOn: false
imageGCHighThresholdPercent: 100
evictionHard: {nodefs.available: 0%%, nodefs.inodesFree: 0%%, imagefs.available: 0%%}
---
apiVersion: kubeproxy.config.k8s.io/v1alpha1
kind: KubeProxyConfiguration
mode: nftables
clusterCIDR: %s
oomScoreAdj: 0
conntrack: {maxPerCore: 0, tcpEstablishedTimeout: 0s, tcpCloseWaitTimeout: 0s}
`

const joinConfig = `apiVersion: kubeadm.k8s.io/v1beta4
kind: JoinConfiguration
discovery:
  bootstrapToken: {apiServerEndpoint: "%s:6443", token: ` + token + `, unsafeSkipCAVerification: true}
patches: {directory: /etc/kubeadm/patches}
`

const joinAsMaster = `controlPlane: {certificateKey: "` + certificateKey + `"}`

// etcdPatch runs the same etcd as Slipway does.
const etcdPatch = `[{"op": "add", "path": "/spec/containers/0/command/0", "value": "slipway-node"}]`

const kubeletUnit = `[Service]
EnvironmentFile=-/var/lib/kubelet/kubeadm-flags.env
ExecStart=/usr/bin/kubelet --config=/var/lib/kubelet/config.yaml --kubeconfig=/etc/kubernetes/kubelet.conf \
  --bootstrap-kubeconfig=/etc/kubernetes/bootstrap-kubelet.conf $KUBELET_KUBEADM_ARGS
Restart=always
RestartSec=2
`

// kubeadmIgnition gives a node Slipway's container runtime, and what kubeadm needs.
func kubeadmIgnition(cluster plan.Plan, node plan.Node) ([]byte, error) {
	settings := fmt.Appendf(nil, joinConfig, cluster.InternalAPIHost())
	if node == cluster.MasterNodes()[0] {
		settings = fmt.Appendf(nil, initConfig, cluster.InternalAPIHost(), cluster.Services, cluster.Pods)
	} else if node.Role == plan.Master {
		settings = append(settings, joinAsMaster...)
	}
	config := bootstrap.Config()
	config.Storage.Files = []ignition.File{
		bootstrap.File(configFile, 0o600, settings),
		bootstrap.File("/etc/kubeadm/patches/etcd+json.json", 0o644, []byte(etcdPatch)),
	}
	config.Systemd.Units = []ignition.Unit{bootstrap.Unit("kubelet.service", kubeletUnit, false)}

	encoded, err := machineconfig.Encode(nodeconfig.ContainerRuntime(configv1.ProxyStatus{}, ""), ignition.MaxVersion)
	if err != nil {
		return nil, err
	}
	runtime, _, err := v3_2.Parse(encoded)
	if err != nil {
		return nil, err
	}
	return bootstrap.Marshal(v3_2.Merge(runtime, config))
}
