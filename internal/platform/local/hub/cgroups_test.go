package hub

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

func TestDestroyRemovesCgroupsThatAreMadeMeanwhile(t *testing.T) {
	dir := Dir(filepath.Join(t.TempDir(), fmt.Sprint("gone-", os.Getpid())))
	hierarchy := filepath.Join(cgroupRoot, "pids")
	if _, err := os.Stat(hierarchy); err != nil {
		hierarchy = cgroupRoot // version 2
	}
	cgroup := filepath.Join(hierarchy, dir.Cgroup())
	if err := os.Mkdir(cgroup, 0o755); err != nil {
		t.Skip("cannot make a cgroup:", err)
	}
	t.Cleanup(func() { os.Remove(cgroup + "/late"); os.Remove(cgroup) })
	node := exec.Command("sh", "-ec", "read go; sleep 0.2; mkdir late")
	node.Dir = cgroup
	begin, err := node.StdinPipe()
	if err := errors.Join(err, node.Start()); err != nil {
		t.Fatal(err)
	}
	errJoin := os.WriteFile(cgroup+"/cgroup.procs", fmt.Append(nil, node.Process.Pid), 0)
	fmt.Fprintln(begin)

	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	defer cancel()
	if err := errors.Join(errJoin, dir.Destroy(ctx), node.Wait()); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(cgroup); err == nil {
		t.Error("the cgroup is still there")
	}
}
