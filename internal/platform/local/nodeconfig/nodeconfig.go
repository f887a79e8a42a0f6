// Package nodeconfig says what goes on a local cluster's masters and workers:
// each pool's rendered MachineConfig, and the credentials that are served beside it.
// It is pure. The host uses it to find mistakes early, the bootstrap node to
// serve the first configs, and the operator for all later ones, so all three agree.
package nodeconfig

import (
	"regexp"

	ignition "github.com/coreos/ignition/v2/config/v3_5/types"
	configv1 "github.com/openshift/api/config/v1"
	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	"k8s.io/utils/ptr"

	"slipway/internal/machineconfig"
	"slipway/internal/platform/local/plan"
)

// base makes the MachineConfigs that turn the node image into masters and workers.
func base(cluster plan.Plan, controller mcfgv1.ControllerConfigSpec) []machineconfig.Config {
	runtime := ContainerRuntime(ptr.Deref(controller.Proxy, configv1.ProxyStatus{}), string(controller.AdditionalTrustBundle))
	configs := []machineconfig.Config{machineconfig.New("01-master-control-plane", machineconfig.Master, controlPlane(cluster))}
	for _, pool := range []string{machineconfig.Master, machineconfig.Worker} {
		configs = append(configs,
			machineconfig.New("01-"+pool+"-container-runtime", pool, runtime),
			machineconfig.New("01-"+pool+"-kubelet", pool, kubelet(kubeletSettings(controller, pool))))
	}
	return configs
}

func config(files []ignition.File, units ...ignition.Unit) ignition.Config {
	return ignition.Config{
		Ignition: ignition.Ignition{Version: ignition.MaxVersion.String()},
		Storage:  ignition.Storage{Files: files},
		Systemd:  ignition.Systemd{Units: units},
	}
}

func enabled(name, contents string) ignition.Unit {
	return ignition.Unit{Name: name, Enabled: new(true), Contents: &contents}
}

// generatedName marks our MachineConfigs. It holds the object's name, so that a user's copy of one is not taken for ours.
const generatedName = "slipway/generated"

// Published is a generated or rendered config as the API is to hold it.
func Published(config machineconfig.Config) *mcfgv1.MachineConfig {
	object := config.Object.DeepCopy()
	object.Annotations = map[string]string{generatedName: object.Name, mcfgv1.GroupName + "/generated-by-controller-version": "slipway"}
	return object
}

// IsPublished tells our MachineConfigs from users'.
func IsPublished(object *mcfgv1.MachineConfig) bool {
	return object.Annotations[generatedName] == object.Name || IsRendered(object)
}

var renderedName = regexp.MustCompile(`^rendered-.+-[0-9a-f]{32}$`)

// IsRendered goes by the name, which only a rendering can have come by.
func IsRendered(object *mcfgv1.MachineConfig) bool { return renderedName.MatchString(object.Name) }
