package hub

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"slipway/internal/wait"
)

const (
	cgroupRoot   = "/sys/fs/cgroup"
	cgroupPrefix = "slipway-"
)

// Cgroup holds those of the cluster's nodes. It is relative, so that nodes stay within the limits of whoever started them.
func (d Dir) Cgroup() string { return cgroupPrefix + filepath.Base(string(d)) }

// removeCgroups deletes the cluster's cgroups from every hierarchy, waiting for their
// processes to end. It looks anew each time, since a node makes more for as long as it runs.
func (d Dir) removeCgroups(ctx context.Context) error {
	for {
		err := d.removeIdleCgroups()
		if !errors.Is(err, syscall.EBUSY) || wait.Sleep(ctx, moment) != nil {
			return err
		}
	}
}

// removeIdleCgroups stops at the first that it cannot remove. They are searched for,
// because where they are depends on who started the hub, and on the cgroup version.
func (d Dir) removeIdleCgroups() error {
	var ours []string
	_ = filepath.WalkDir(cgroupRoot, func(path string, entry fs.DirEntry, err error) error {
		// Other cgroups come and go during the walk, so errors mean nothing.
		if err == nil && entry.IsDir() && strings.Contains(path+"/", "/"+d.Cgroup()+"/") {
			ours = append(ours, path)
		}
		return nil
	})
	for _, cgroup := range slices.Backward(ours) {
		if err := syscall.Rmdir(cgroup); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("cannot remove cgroup %s: %w; run the command again once its processes have ended", cgroup, err)
		}
	}
	return nil
}
