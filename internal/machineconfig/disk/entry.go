package disk

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/google/renameio/v2"
)

// entry is what is at a path: a file, a link or nothing.
type entry struct {
	Exists bool        `json:"exists"`
	Link   string      `json:"link,omitempty"`
	Data   []byte      `json:"data,omitempty"`
	Mode   fs.FileMode `json:"mode,omitempty"`
	UID    int         `json:"uid,omitempty"`
	GID    int         `json:"gid,omitempty"`

	// anyData is for a file that a config asks for without saying what it holds.
	anyData bool
	// fault says why a config's file cannot be made on this node, such as for want of its owner.
	fault error
}

const modeBits = fs.ModePerm | fs.ModeSetuid | fs.ModeSetgid | fs.ModeSticky

func readEntry(path string) (entry, error) {
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return entry{}, nil
	case errors.Is(err, syscall.ENOTDIR):
		return entry{}, fmt.Errorf("%s cannot be written, because a file stands where a directory above it should be; choose another path", path)
	case err != nil:
		return entry{}, err
	case info.Mode().Type() == fs.ModeSymlink:
		target, err := os.Readlink(path)
		return entry{Exists: true, Link: target}, err
	case !info.Mode().IsRegular():
		return entry{}, fmt.Errorf("%s cannot be written, because it is a directory or a device; choose another path", path)
	}
	owner := info.Sys().(*syscall.Stat_t)
	data, err := os.ReadFile(path)
	return entry{Exists: true, Data: data, Mode: info.Mode() & modeBits, UID: int(owner.Uid), GID: int(owner.Gid)}, err
}

// difference says how what was found is not this entry, or is empty. It leaves owners aside.
func (e entry) difference(found entry) string {
	switch {
	case e.Exists && !found.Exists:
		return "is missing"
	case e.Exists != found.Exists, e.Link != found.Link, !e.anyData && !bytes.Equal(e.Data, found.Data):
		return "has other contents"
	case e.Mode != found.Mode:
		return fmt.Sprintf("has the mode %#o, not %#o", found.Mode.Perm(), e.Mode.Perm())
	default:
		return ""
	}
}

// beforeWrite is where tests cut an update short.
var beforeWrite = func() {}

// put makes a path hold the entry, in one step that survives a power cut.
func (e entry) put(path string) error {
	if e.fault != nil {
		return e.fault
	}
	found, err := readEntry(path)
	if err != nil || e.difference(found) == "" && e.UID == found.UID && e.GID == found.GID {
		return err
	}
	beforeWrite()
	if e.anyData {
		e.Data = found.Data
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	switch {
	case !e.Exists:
		err = os.Remove(path)
	case e.Link != "":
		err = renameio.Symlink(e.Link, path)
	default:
		err = e.writeFile(path)
	}
	if err != nil {
		return err
	}
	return syncDir(filepath.Dir(path))
}

func (e entry) writeFile(path string) error {
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)))
	if err != nil {
		return err
	}
	defer func() { _ = file.Cleanup() }() // it has work to do only after an error
	_, err = file.Write(e.Data)
	if err := errors.Join(err, file.Chown(e.UID, e.GID), file.Chmod(e.Mode)); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}

func syncDir(path string) error {
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	defer dir.Close()
	return dir.Sync()
}
