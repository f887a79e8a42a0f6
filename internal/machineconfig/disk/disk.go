// Package disk takes a node's files, units and SSH keys from one rendered
// MachineConfig to another.
//
// Before a path is first written, what the operating system had there is saved.
// Converging on a config is then the same work however far an earlier attempt
// got, and so undoing an update is only converging on the config before it.
package disk

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"strings"

	"slipway/internal/machineconfig"
)

const (
	// StateDir holds the saved originals, the current config and the update in progress.
	StateDir = "/etc/machine-config-daemon/state"
	// FirstConfig is where the config server puts the MachineConfig that a node boots with.
	FirstConfig = "/etc/mcs-machine-config-content.json"
)

// Disk is the directory that is a node's root: "/", except in tests.
type Disk string

func (d Disk) path(path string) string { return filepath.Join(string(d), path) }

// Check finds, without writing, what would keep a config from being applied.
func (d Disk) Check(config machineconfig.Config) error {
	wanted := d.layoutOf(config)
	for _, path := range wanted.paths() {
		if _, err := readEntry(d.path(path)); err != nil || wanted[path].fault != nil {
			return cmp.Or(err, wanted[path].fault)
		}
	}
	if strings.ContainsAny(passwordHash(config), ":\n") {
		return errors.New("the password hash holds a colon or a line break; give the output of mkpasswd alone")
	}
	return nil
}

// Drift reports the first file or unit that is not as a config has it. SSH keys are users' to add to.
func (d Disk) Drift(config machineconfig.Config) error { return d.drift(d.layoutOf(config)) }

// LastingDrift is Drift without the paths that the next config changes or drops. That may be the cure.
func (d Disk) LastingDrift(config, next machineconfig.Config) error {
	wanted, later := d.layoutOf(config), d.layoutOf(next)
	maps.DeleteFunc(wanted, func(path string, now entry) bool { return now.difference(later[path]) != "" })
	return d.drift(wanted)
}

func (d Disk) drift(wanted layout) error {
	delete(wanted, keyFile)
	for _, path := range wanted.paths() {
		found, err := readEntry(d.path(path))
		if err := cmp.Or(err, wanted[path].fault); err != nil {
			return err
		}
		if difference := wanted[path].difference(found); difference != "" {
			return fmt.Errorf("%s %s", path, difference)
		}
	}
	return nil
}

// converge makes the disk hold a config, whatever mix of it and the other it
// holds now. It goes on past a failure, so that an undo does all that it can.
func (d Disk) converge(other, config machineconfig.Config) error {
	wanted := d.layoutOf(config)
	errs := []error{d.disableUnits(other, config)} // while their files still say how
	for _, path := range d.layoutOf(other).paths() {
		if _, kept := wanted[path]; !kept {
			errs = append(errs, d.restoreOriginal(path))
		}
	}
	for _, path := range wanted.paths() {
		err := d.saveOriginal(path)
		if err == nil {
			err = wanted[path].put(d.path(path))
		}
		errs = append(errs, err)
	}
	return errors.Join(append(errs, d.enableUnits(other, config), d.setPassword(other, config))...)
}
