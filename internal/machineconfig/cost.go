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

	steps []Step
}

// Step is a command for systemctl: reload or restart with a unit, or daemon-reload without.
type Step struct {
	Verb string `json:"verb"`
	Unit string `json:"unit,omitempty"`
}

// DaemonReload makes systemd read its units again.
var DaemonReload = Step{Verb: "daemon-reload"}

func (s Step) String() string {
	if s == DaemonReload {
		return "reload systemd"
	}
	return s.Verb + " " + s.Unit
}

// effectOfSteps costs a reload at least, if there are any.
func effectOfSteps(cost Cost, steps ...Step) Effect {
	var words []string
	for _, step := range steps {
		cost, words = max(cost, Reload), append(words, step.String())
	}
	return Effect{cost, strings.Join(words, ", "), steps}
}

func impossible(why string) Effect { return Effect{Cost: Impossible, Detail: why} }

const registriesFile = "/etc/containers/registries.conf"

var (
	reboot     = Effect{Cost: Reboot}
	reloadCRIO = effectOfSteps(Reload, Step{"reload", "crio.service"})
)

// defaultFileEffects are OpenShift's, for a file or for all below a directory.
var defaultFileEffects = map[string]Effect{
	"/var/lib/kubelet/config.json":                            {},
	"/etc/nmstate/openshift":                                  {},
	"/etc/containers/policy.json":                             reloadCRIO,
	"/etc/containers/registries.d":                            reloadCRIO,
	"/etc/crio/policies":                                      reloadCRIO,
	"/etc/machine-config-daemon/no-reboot/containers-gpg.pub": reloadCRIO,
	"/etc/pki/ca-trust/source/anchors/openshift-config-user-ca-bundle.crt": effectOfSteps(Reload,
		Step{"restart", "coreos-update-ca-trust.service"}, Step{"restart", "crio.service"}),
}

// effectOf sums up the actions of one entry in a user's policy.
func effectOf(actions []operatorv1.NodeDisruptionPolicySpecAction) Effect {
	var cost Cost
	var steps []Step
	for _, action := range actions {
		switch action.Type {
		case operatorv1.NoneSpecAction:
		case operatorv1.DrainSpecAction:
			cost = max(cost, Drain)
		case operatorv1.ReloadSpecAction:
			steps = append(steps, Step{"reload", string(valueOf(action.Reload).ServiceName)})
		case operatorv1.RestartSpecAction:
			steps = append(steps, Step{"restart", string(valueOf(action.Restart).ServiceName)})
		case operatorv1.DaemonReloadSpecAction:
			steps = append(steps, DaemonReload)
		default:
			return reboot
		}
	}
	return effectOfSteps(cost, steps...)
}

func unitEffect(policy operatorv1.NodeDisruptionPolicyConfig, name string) Effect {
	if i := slices.IndexFunc(policy.Units, func(u operatorv1.NodeDisruptionPolicySpecUnit) bool { return string(u.Name) == name }); i >= 0 {
		return effectOf(policy.Units[i].Actions)
	}
	return reboot
}
