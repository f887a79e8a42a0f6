package workdir

import (
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"
)

// disk is every way in which a commit changes the file system, so that tests can
// stop one at each step.
type disk interface {
	mkdirAll(path string, mode fs.FileMode) error
	write(path string, data []byte, mode fs.FileMode) error
	sync(path string) error
	rename(from, to string) error
	removeAll(path string) error
}

type osDisk struct{}

func (d osDisk) mkdirAll(path string, mode fs.FileMode) error {
	if exists(path) {
		return nil
	}
	if err := d.mkdirAll(filepath.Dir(path), mode); err != nil {
		return err
	}
	return mkdir(path, mode)
}

func mkdir(path string, mode fs.FileMode) error {
	if err := os.Mkdir(path, mode); err != nil {
		return err
	}
	InheritOwner(path)
	return nil
}

func (osDisk) write(path string, data []byte, mode fs.FileMode) error {
	defer InheritOwner(path)
	return os.WriteFile(path, data, mode)
}

func (osDisk) sync(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return file.Sync()
}

func (osDisk) rename(from, to string) error { return os.Rename(from, to) }

func (osDisk) removeAll(path string) error { return os.RemoveAll(path) }

// syncAll syncs files side by side, which lets the file system serve many of them
// with one flush.
func syncAll(disk disk, paths []string) error {
	var group errgroup.Group
	group.SetLimit(64)
	for _, path := range paths {
		group.Go(func() error { return disk.sync(path) })
	}
	return group.Wait()
}
