// Package disk takes a node's files, units and SSH keys from one rendered
// MachineConfig to another.
//
// Before a path is first written, what the operating system had there is saved.
// Converging on a config is then the same work however far an earlier attempt
// got, and so undoing an update is only converging on the config before it.
package disk

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"

	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"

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
		return errors.New("the password hash holds a colon or a line break")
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

// SaveOriginals is for a first boot, before Ignition writes the paths of a MachineConfig, which is given as JSON.
func (d Disk) SaveOriginals(object []byte) error {
	var stored mcfgv1.MachineConfig
	if err := json.Unmarshal(object, &stored); err != nil {
		return err
	}
	config, _ := machineconfig.FromObject(&stored) // it was checked when it was rendered
	for _, path := range d.layoutOf(config).paths() {
		if _, err := readEntry(d.path(path)); err != nil {
			continue // What is in the way is for Ignition to replace, or to report.
		}
		if err := d.saveOriginal(path); err != nil {
			return err
		}
	}
	return nil
}

func originalOf(path string) string { return fmt.Sprintf("originals/%x", sha256.Sum256([]byte(path))) }

func (d Disk) saveOriginal(path string) error {
	if _, err := os.Stat(d.statePath(originalOf(path))); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	original, err := readEntry(d.path(path))
	if err != nil {
		return err
	}
	return save(d, originalOf(path), &original)
}

// restoreOriginal leaves alone a path without one: it was never written, or has been restored.
func (d Disk) restoreOriginal(path string) error {
	original, err := load[entry](d, originalOf(path))
	if original == nil {
		return err
	}
	if err := original.put(d.path(path)); err != nil {
		return err
	}
	return save[entry](d, originalOf(path), nil)
}

func (d Disk) statePath(name string) string { return d.path(filepath.Join(StateDir, name)) }

// save stores a record in StateDir or, given nil, deletes it.
func save[T any](d Disk, name string, record *T) error {
	var stored entry
	if record != nil {
		data, err := json.Marshal(record)
		if err != nil {
			return err
		}
		stored = entry{Exists: true, Data: data, Mode: 0o600}
	}
	return stored.put(d.statePath(name))
}

// load returns nil when there is no such record.
func load[T any](d Disk, name string) (*T, error) {
	data, err := os.ReadFile(d.statePath(name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	record := new(T)
	if err := cmp.Or(err, json.Unmarshal(data, record)); err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", d.statePath(name), err)
	}
	return record, nil
}
