package disk

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"os/exec"
	"reflect"
	"strings"

	"github.com/coreos/ignition/v2/config/util"
	"github.com/coreos/ignition/v2/config/v3_5/types"
	"k8s.io/utils/ptr"

	"slipway/internal/machineconfig"
)

// ignitionPresets enabled units at the first boot, and would go on outranking the system's own presets.
const ignitionPresets = "/etc/systemd/system-preset/20-ignition.preset"

func unitsOf(config machineconfig.Config) map[string]types.Unit {
	units := map[string]types.Unit{}
	for _, unit := range config.Ignition.Systemd.Units {
		units[unit.Name] = unit
	}
	return units
}

// disableUnits removes the links of units that the other config enabled and this one changes.
func (d Disk) disableUnits(other, config machineconfig.Config) error {
	wanted := unitsOf(config)
	var errs []error
	for name, unit := range unitsOf(other) {
		if util.IsTrue(unit.Enabled) && !reflect.DeepEqual(unit, wanted[name]) {
			errs = append(errs, d.systemctl("disable", name))
		}
	}
	return errors.Join(errs...)
}

// enableUnits does as the config says, and as the system would for units that only the other config decided.
func (d Disk) enableUnits(other, config machineconfig.Config) error {
	wanted := unitsOf(config)
	errs := []error{entry{}.put(d.path(ignitionPresets))}
	for name, unit := range unitsOf(other) {
		if unit.Enabled != nil && wanted[name].Enabled == nil {
			errs = append(errs, d.systemctl("preset", name))
		}
	}
	for name, enabled := range d.misenabled(config) {
		verb := "disable"
		if enabled {
			verb = "enable"
		}
		errs = append(errs, d.systemctl(verb, name))
	}
	return errors.Join(errs...)
}

// EnablementDrift reports a unit that is enabled when the config disables it, or the reverse. It is slower than Drift.
func (d Disk) EnablementDrift(config machineconfig.Config) error {
	for name, enabled := range d.misenabled(config) {
		return fmt.Errorf("%s does not have enabled: %t", name, enabled)
	}
	return nil
}

// misenabled yields each unit whose state is the opposite of the config's, with the config's.
func (d Disk) misenabled(config machineconfig.Config) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		for _, unit := range config.Ignition.Systemd.Units {
			if unit.Enabled == nil {
				continue
			}
			opposite := "enabled"
			if *unit.Enabled {
				opposite = "disabled"
			}
			if d.unitState(unit.Name) == opposite && !yield(unit.Name, *unit.Enabled) {
				return
			}
		}
	}
}

// unitState is such as "enabled", "disabled", "static" or "masked". It is empty for a unit that does not exist.
func (d Disk) unitState(name string) string {
	state, _ := exec.Command("systemctl", "--root", string(d), "is-enabled", "--", name).Output() // it fails for most states
	return strings.TrimSuffix(strings.TrimSpace(string(state)), "not-found")
}

// HasUnit reports whether a unit is there and is not masked.
func (d Disk) HasUnit(name string) bool {
	state := d.unitState(name)
	return state != "" && state != "masked"
}

// systemctl works on the files alone, so that it also can before systemd runs. It skips a unit that the disk does not have.
func (d Disk) systemctl(verb, name string) error {
	if !d.HasUnit(name) {
		return nil
	}
	beforeWrite()
	return Run(exec.Command("systemctl", "--root", string(d), verb, "--", name))
}

func passwordHash(config machineconfig.Config) string {
	const locked = "*"
	return ptr.Deref(coreUser(config).PasswordHash, locked)
}

func (d Disk) setPassword(other, config machineconfig.Config) error {
	if passwordHash(config) == passwordHash(other) {
		return nil
	}
	change := exec.Command("chpasswd", "--root", string(d), "--encrypted")
	change.Stdin = strings.NewReader("core:" + passwordHash(config) + "\n") // an argument would show in the host's process list
	return Run(change)
}

// Run executes a command. Its error has what the command printed.
func Run(cmd *exec.Cmd) error {
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s failed (%w): %s", cmd.Args[0], err, bytes.TrimSpace(output))
	}
	return nil
}
