package cli_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func ownerOf(path string) [2]uint32 {
	stat := must(os.Lstat(path)).Sys().(*syscall.Stat_t)
	return [2]uint32{stat.Uid, stat.Gid}
}

func TestRootLeavesADirectoryToItsOwner(t *testing.T) {
	owner := [2]uint32{1234, 5678}
	u := newUser(t, localConfig)
	if err := os.Chown(u.dir, int(owner[0]), int(owner[1])); err != nil {
		t.Skip("only root can give a directory away:", err)
	}
	u.run(0, "create ignition-configs")
	u.replace("install-config.yaml", "demo", "other")
	u.run(0, "create ignition-configs")

	u.check(filepath.WalkDir(u.dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && (ownerOf(path) == owner) == (entry.Name() == "install-config.yaml") {
			t.Errorf("%s belongs to %v", path, ownerOf(path))
		}
		return err
	}))

	elsewhere := filepath.Join(t.TempDir(), "log")
	u.check(os.Remove(u.path(".openshift_install.log")))
	u.check(os.Symlink(elsewhere, u.path(".openshift_install.log")))
	u.run(0, "create manifests")
	if ownerOf(elsewhere) == owner {
		t.Error("the link was followed")
	}
}
