package manifests

import (
	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway/internal/bootstrap"
	"slipway/internal/installconfig"
)

// Pools lists the cluster's machine pools. There is always one for workers, since they can be added later.
func Pools(config *installconfig.Config) []installconfig.MachinePool {
	pools := []installconfig.MachinePool{config.ControlPlane.MachinePool}
	if config.Arbiters() > 0 {
		pools = append(pools, *config.Arbiter)
	}
	return append(pools, config.Compute...)
}

func machinePools(config *installconfig.Config, pointers map[string]Pointer) ([]Manifest, error) {
	empty, err := bootstrap.Marshal(bootstrap.Config())
	if err != nil {
		return nil, err
	}
	withKeys := bootstrap.Config()
	withKeys.Passwd.Users = append(withKeys.Passwd.Users, bootstrap.CoreUser(config.SSHKeys()...))
	keys, err := bootstrap.Marshal(withKeys)
	if err != nil {
		return nil, err
	}

	var all []Manifest
	for _, pool := range Pools(config) {
		role, pointer := pool.Name, pointers[pool.Name]
		all = append(all, userData(role, pointer.JSON))
		if len(config.SSHKeys()) > 0 {
			all = append(all, machineConfig(role, "99-"+role+"-ssh", keys, mcfgv1.MachineConfigSpec{}))
		}
		if config.FIPS {
			all = append(all, machineConfig(role, "99-"+role+"-fips", empty, mcfgv1.MachineConfigSpec{FIPS: true}))
		}
		if pool.Hyperthreading == installconfig.Disabled {
			// The second argument is POWER's spelling of the first.
			spec := mcfgv1.MachineConfigSpec{KernelArguments: []string{"nosmt", "smt-enabled=off"}}
			all = append(all, machineConfig(role, "99-"+role+"-disable-hyperthreading", empty, spec))
		}
		if pointer.Additions != nil {
			additions := machineConfig(role, additionsName(role), pointer.Additions, mcfgv1.MachineConfigSpec{})
			additions.Secret = true
			all = append(all, additions)
		}
	}
	return all, nil
}

// AdditionsPath is the file of the MachineConfig that carries the user's edits to a pool's pointer config.
func AdditionsPath(role string) string { return machineConfigPath(additionsName(role)) }

func additionsName(role string) string { return "99-installer-ignition-" + role }

func machineConfigPath(name string) string {
	return "openshift/99_openshift-machineconfig_" + name + ".yaml"
}

// userData holds what the Machine API boots a pool's new machines with.
func userData(role string, pointer []byte) Manifest {
	return secret("openshift/99_openshift-cluster-api_"+role+"-user-data-secret.yaml", named("openshift-machine-api", role+"-user-data"),
		corev1.SecretTypeOpaque, map[string][]byte{"disableTemplating": []byte("true\n"), "userData": pointer})
}

// MachineConfig makes the manifest of one that holds only an Ignition config.
func MachineConfig(role, name string, ignition []byte) Manifest {
	return machineConfig(role, name, ignition, mcfgv1.MachineConfigSpec{})
}

func machineConfig(role, name string, ignition []byte, spec mcfgv1.MachineConfigSpec) Manifest {
	spec.Config.Raw = ignition
	return Manifest{Path: machineConfigPath(name), Object: &mcfgv1.MachineConfig{
		TypeMeta:   typeMeta(mcfgv1.GroupVersion, "MachineConfig"),
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{mcfgv1.MachineConfigRoleLabelKey: role}},
		Spec:       spec,
	}}
}
