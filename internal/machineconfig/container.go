package machineconfig

import (
	"slices"

	"github.com/coreos/ignition/v2/config/v3_5/types"

	"slipway/internal/diag"
)

// HostSettings names the fields in use that set the kernel or the operating
// system. A node that is a container shares the one and cannot replace the other.
func (c Config) HostSettings() []string {
	spec, arguments := c.Object.Spec, c.Ignition.KernelArguments
	var names []string
	for _, setting := range []struct {
		name string
		used bool
	}{
		{"kernelArguments", len(spec.KernelArguments) > 0},
		{"config.kernelArguments", len(arguments.ShouldExist)+len(arguments.ShouldNotExist) > 0},
		{"kernelType", spec.KernelType != "" && spec.KernelType != KernelDefault},
		{"extensions", len(spec.Extensions) > 0},
		{"osImageURL", spec.OSImageURL != ""},
	} {
		if setting.used {
			names = append(names, setting.name)
		}
	}
	return names
}

// WithoutHostSettings is the config as a container gets it.
func (c Config) WithoutHostSettings() Config {
	ignition := c.Ignition
	ignition.KernelArguments = types.KernelArguments{}
	contained := fromIgnition(ignition)
	contained.Object.ObjectMeta, contained.Object.Spec.FIPS = c.Object.ObjectMeta, c.Object.Spec.FIPS
	return contained
}

var volatileDirs = []string{"/dev", "/proc", "/run", "/sys", "/tmp", "/var/run"}

// CheckContained finds what a node that is a container cannot take. Host
// settings are only warnings, so that one config can serve real machines too.
// reserved are the paths, and the units, that the platform keeps for itself.
func (c Config) CheckContained(reserved ...string) diag.List {
	const problem = "cannot be applied to local nodes, which are containers"
	var findings diag.List
	for _, name := range c.HostSettings() {
		findings = append(findings, c.warningAt("spec."+name, problem, "remove it"))
	}
	refuse := func(field string, used bool, problem string) {
		if used {
			findings = append(findings, c.errorAt(field, problem, "remove it"))
		}
	}
	storage := c.written.Storage
	refuse("spec.fips", c.Object.Spec.FIPS, problem)
	refuse(configField+".storage.disks", len(storage.Disks) > 0, problem)
	refuse(configField+".storage.raid", len(storage.Raid) > 0, problem)
	refuse(configField+".storage.luks", len(storage.Luks) > 0, problem)
	refuse(configField+".storage.filesystems", len(storage.Filesystems) > 0, problem)

	const taken = "belongs to the node's credentials or to its machine config daemon"
	lists := keyedLists(c.written)
	for _, list := range []string{filesList, directoriesList, linksList} {
		for i, path := range lists[list] {
			refuse(itemField(list, i), withinAny(path, reserved), taken)
			refuse(itemField(list, i), withinAny(path, volatileDirs), "is in a directory that does not outlast a boot")
		}
	}
	for i, unit := range c.written.Systemd.Units {
		refuse(itemField(unitsList, i), slices.Contains(reserved, unit.Name), taken)
	}
	return findings
}
