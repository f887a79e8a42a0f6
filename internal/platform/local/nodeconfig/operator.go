package nodeconfig

import (
	"fmt"
	"net/netip"
	"slices"

	ignition "github.com/coreos/ignition/v2/config/v3_5/types"

	"slipway/internal/machineconfig"
	"slipway/internal/machineconfig/disk"
	"slipway/internal/platform/local/image"
	"slipway/internal/platform/local/plan"
)

const (
	daemonUnitName     = "machine-config-daemon.service"
	operatorKubeconfig = "/etc/kubernetes/machine-config-operator.kubeconfig"
)

// daemonUnit is served beside the MachineConfig rather than in it, and depends on as
// little as it can, so that it is there to roll back a config that spoils the boot.
const daemonUnit = `[Unit]
Description=Machine config daemon
DefaultDependencies=no
IgnoreOnIsolate=yes
Wants=kubelet-join.service
After=kubelet-join.service
Conflicts=shutdown.target
Before=shutdown.target

[Service]
ExecStart=` + image.NodeProgram + ` daemon
Restart=always
RestartSec=1

[Install]
WantedBy=sysinit.target
`

// reserved are the paths and units that no MachineConfig may have.
var reserved = []string{
	daemonUnitName, "/etc/systemd/system/" + daemonUnitName, "/etc/systemd/system/" + daemonUnitName + ".d",
	joinUnitName, "/etc/systemd/system/" + joinUnitName, "/etc/systemd/system/" + joinUnitName + ".d",
	disk.StateDir, image.NodeProgram, "/etc/slipway", "/etc/kubernetes/pki", "/var/lib/kubelet/pki",
	KubeletKubeconfig, controllerManagerKubeconfig, schedulerKubeconfig, operatorKubeconfig,
}

func operator() ignition.Unit {
	return service{
		name: "machine-config-operator", description: "Machine config controllers and server", needsAPI: true,
		command: []string{fmt.Sprintf("%s operator %s :%d", image.NodeProgram, operatorKubeconfig, plan.ConfigServerPort)},
	}.unit()
}

// HealthChecks are the URLs, by service, that answer on a working node of a config.
func HealthChecks(config machineconfig.Config) map[string]string {
	checks := map[string]string{"the kubelet": "http://127.0.0.1:10248/healthz"}
	if slices.ContainsFunc(config.Ignition.Systemd.Units, func(unit ignition.Unit) bool { return unit.Name == "etcd.service" }) {
		checks["the API server, or its etcd,"] = APIHealth(netip.AddrFrom4([4]byte{127, 0, 0, 1}))
		checks["the controller manager"] = "https://127.0.0.1:10257/healthz"
		checks["the scheduler"] = "https://127.0.0.1:10259/healthz"
		checks["the machine config operator"] = fmt.Sprintf("https://127.0.0.1:%d/healthz", plan.ConfigServerPort)
	}
	return checks
}

// APIHealth is a URL that answers while a master's API server is ready, which it is only with an etcd that has quorum.
func APIHealth(master netip.Addr) string {
	return fmt.Sprintf("https://%s:%d/readyz", master, plan.APIPort)
}
