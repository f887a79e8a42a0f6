package nodeconfig

import (
	"fmt"
	"strings"

	ignition "github.com/coreos/ignition/v2/config/v3_5/types"
	configv1 "github.com/openshift/api/config/v1"

	"slipway/internal/machineconfig"
	"slipway/internal/platform/local/image"
)

const (
	containerdConfigFile = "/etc/containerd/config.toml"
	proxyEnvironment     = "/etc/mco/proxy.env"
	userTrustBundle      = "/usr/local/share/ca-certificates/openshift-config-user-ca-bundle.crt"
)

const containerdConfig = `version = 2

[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "` + image.Pause + `"
# The node is a container itself: it can neither lower OOM scores nor load profiles.
restrict_oom_score_adj = true
disable_apparmor = true

[plugins."io.containerd.grpc.v1.cri".cni]
bin_dir = "/usr/lib/cni"

[plugins."io.containerd.grpc.v1.cri".registry]
config_path = "/etc/containerd/certs.d"

[plugins."io.containerd.grpc.v1.cri".containerd.runtimes.runc]
runtime_type = "io.containerd.runc.v2"
# Nor does it have the host's devices to give.
privileged_without_host_devices = true
`

const containerdUnit = `[Unit]
Description=Container runtime

[Service]
Type=notify
EnvironmentFile=-` + proxyEnvironment + `
ExecStart=/usr/bin/containerd
Delegate=yes
# Pods keep running while containerd restarts.
KillMode=process
TasksMax=infinity
` + restartAndInstall

const trustUnit = `[Unit]
Description=Trust the cluster's additional certificates
Before=containerd.service

[Service]
Type=oneshot
ExecStart=/usr/sbin/update-ca-certificates

[Install]
WantedBy=multi-user.target
`

// restartAndInstall ends the unit of each long-running service.
const restartAndInstall = `Restart=always
RestartSec=2

[Install]
WantedBy=multi-user.target
`

// ContainerRuntime runs containerd, with the proxy and the trusted certificates if there are any.
func ContainerRuntime(proxy configv1.ProxyStatus, trusted string) ignition.Config {
	files := []ignition.File{machineconfig.File(containerdConfigFile, 0o644, []byte(containerdConfig))}
	units := []ignition.Unit{enabled("containerd.service", containerdUnit)}
	if proxy != (configv1.ProxyStatus{}) {
		files = append(files, machineconfig.File(proxyEnvironment, 0o600, fmt.Appendf(nil, "HTTP_PROXY=%s\nHTTPS_PROXY=%s\nNO_PROXY=%s\n",
			quote(proxy.HTTPProxy), quote(proxy.HTTPSProxy), quote(proxy.NoProxy))))
	}
	if trusted != "" {
		files = append(files, machineconfig.File(userTrustBundle, 0o644, []byte(trusted)))
		units = append(units, enabled("update-ca-trust.service", trustUnit))
	}
	return config(files, units...)
}

// quote makes any text one value in an environment file of systemd's.
func quote(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "$", `\$`, "`", "\\`").Replace(text) + `"`
}
