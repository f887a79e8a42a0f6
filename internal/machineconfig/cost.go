package machineconfig

import (
	"slices"
	"strings"

	operatorv1 "github.com/openshift/api/operator/v1"
)

// Cost is how much a change disturbs a node. Greater costs compare greater.
type Cost int

// The costs.
const (
	Nothing Cost = iota
	// Reload covers reloading or restarting a service.
	Reload
	Drain
	// Reboot includes a drain.
	Reboot
	// Impossible is for what only a first boot can apply.
	Impossible
)

func (c Cost) String() string {
	return [...]string{"nothing", "reload", "drain", "reboot", "impossible"}[c]
}

// MarshalText gives the cost's name in JSON.
func (c Cost) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// Effect is what a node must do about one difference.
type Effect struct {
	Cost Cost `json:"cost"`
	// Detail names the services concerned, or says why the change is impossible.
	Detail string `json:"detail,omitempty"`
}

const registriesFile = "/etc/containers/registries.conf"

var (
	reboot     = Effect{Cost: Reboot}
	reloadCRIO = Effect{Reload, "reload crio.service"}
)

// defaultFileEffects are OpenShift's, for a file or for all below a directory.
var defaultFileEffects = map[string]Effect{
	"/var/lib/kubelet/config.json":                            {},
	"/etc/nmstate/openshift":                                  {},
	"/etc/containers/policy.json":                             reloadCRIO,
	"/etc/containers/registries.d":                            reloadCRIO,
	"/etc/crio/policies":                                      reloadCRIO,
	"/etc/machine-config-daemon/no-reboot/containers-gpg.pub": reloadCRIO,
	"/etc/pki/ca-trust/source/anchors/openshift-config-user-ca-bundle.crt": {
		Reload, "restart coreos-update-ca-trust.service, restart crio.service",
	},
}

// effectOf sums up the actions of one entry in a user's policy.
func effectOf(actions []operatorv1.NodeDisruptionPolicySpecAction) Effect {
	var cost Cost
	var steps []string
	for _, action := range actions {
		switch action.Type {
		case operatorv1.NoneSpecAction:
		case operatorv1.DrainSpecAction:
			cost = max(cost, Drain)
		case operatorv1.ReloadSpecAction:
			cost, steps = max(cost, Reload), append(steps, "reload "+string(valueOf(action.Reload).ServiceName))
		case operatorv1.RestartSpecAction:
			cost, steps = max(cost, Reload), append(steps, "restart "+string(valueOf(action.Restart).ServiceName))
		case operatorv1.DaemonReloadSpecAction:
			cost, steps = max(cost, Reload), append(steps, "reload systemd")
		default:
			return reboot
		}
	}
	return Effect{cost, strings.Join(steps, ", ")}
}

func unitEffect(policy operatorv1.NodeDisruptionPolicyConfig, name string) Effect {
	if i := slices.IndexFunc(policy.Units, func(u operatorv1.NodeDisruptionPolicySpecUnit) bool { return string(u.Name) == name }); i >= 0 {
		return effectOf(policy.Units[i].Actions)
	}
	return reboot
}
