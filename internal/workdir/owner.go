package workdir

import (
	"os"
	"path/filepath"
	"syscall"
)

// InheritOwner gives what root has just created to the owner of the directory that
// holds it, so that a command under sudo leaves a user's directory theirs to work in.
// It does not follow a link. Where the file system refuses, the file stays root's.
func InheritOwner(name string) {
	if os.Geteuid() != 0 {
		return
	}
	// One handle serves both steps, so that the owner is that of the directory in which the change is made.
	dir, err := os.OpenRoot(filepath.Dir(name))
	if err != nil {
		return
	}
	defer dir.Close()
	info, err := dir.Stat(".")
	if err != nil {
		return
	}
	if owner, ok := info.Sys().(*syscall.Stat_t); ok && owner.Uid != 0 {
		_ = dir.Lchown(filepath.Base(name), int(owner.Uid), int(owner.Gid))
	}
}
