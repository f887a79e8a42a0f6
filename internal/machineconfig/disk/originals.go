package disk

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"

	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"

	"slipway/internal/machineconfig"
)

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
