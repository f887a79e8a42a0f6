package disk

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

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
