// Package hub starts, asks and stops the one process that a local cluster has
// on the host. That process is package hubd; what both sides must agree on,
// the cluster's directory and the control API, is here.
package hub

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"slipway/internal/platform/local/image"
	"slipway/internal/platform/local/plan"
)

// Names in a cluster's directory.
const (
	ImageLink     = "image"
	Program       = "slipway-node"
	ControlSocket = "hub.sock"
	KeyFile       = "ssh_key"
	recordFile    = "cluster.json"
	lockFile      = "hub.lock"
	logFile       = "hub.log"
)

// formatVersion is that of the cluster's directory as a whole.
const formatVersion = 1

// Record is what is known of a cluster, even when it is stopped or its install directory is lost.
type Record struct {
	Version    int       `json:"version"`
	Plan       plan.Plan `json:"plan"`
	InstallDir string    `json:"installDir"`
	// Assets is a digest of the Ignition configs that the nodes were made from.
	Assets string `json:"assets"`
}

// Dir is the directory of a cluster on the host. It is named for the infra ID.
type Dir string

// Path joins names to the directory.
func (d Dir) Path(names ...string) string { return filepath.Join(string(d), filepath.Join(names...)) }

// Load reads the cluster's record. Without one, there is no cluster: the error is fs.ErrNotExist.
func (d Dir) Load() (Record, error) {
	var record Record
	data, err := os.ReadFile(d.Path(recordFile))
	if err != nil {
		return record, err
	}
	if json.Unmarshal(data, &record) != nil || record.Version != formatVersion {
		return record, fmt.Errorf(`%s is damaged or from a newer Slipway; upgrade, or run "slipway destroy cluster"`, d.Path(recordFile))
	}
	return record, nil
}

// Create makes the directory, in place of whatever an interrupted create or destroy left.
func (d Dir) Create(ctx context.Context, record Record, nodeImage image.Image) error {
	if err := d.Destroy(ctx); err != nil {
		return err
	}
	if err := os.MkdirAll(string(d), 0o700); err != nil {
		return err
	}
	key, err := NewSSHKey()
	if err != nil {
		return err
	}
	if err := errors.Join(renameio.WriteFile(d.Path(KeyFile), key, 0o600), os.Symlink(string(nodeImage), d.Path(ImageLink))); err != nil {
		return err
	}
	return d.Save(record)
}

// Save replaces the cluster's record.
func (d Dir) Save(record Record) error {
	record.Version = formatVersion
	data, err := json.MarshalIndent(record, "", "  ")
	if err != nil {
		return err
	}
	return renameio.WriteFile(d.Path(recordFile), data, 0o600)
}

// Destroy ends the cluster's processes and removes all that it has on the host.
func (d Dir) Destroy(ctx context.Context) error {
	if _, err := os.Stat(string(d)); errors.Is(err, fs.ErrNotExist) {
		return d.removeCgroups(ctx) // a hub whose directory was deleted ends by itself, and leaves these
	}
	lock, err := d.seize(ctx)
	if err != nil {
		return err
	}
	defer lock.Close()
	if err := d.removeCgroups(ctx); err != nil {
		return err
	}
	// The record goes first, so that half a cluster is never taken for one.
	if err := os.RemoveAll(d.Path(recordFile)); err != nil {
		return err
	}
	return os.RemoveAll(string(d))
}
