package hub

import (
	"math"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// detach frees the hub from our terminal, and gives it the namespaces that
// make its end the end of all the cluster's processes and mounts.
func detach(cmd *exec.Cmd) {
	// A lock or a pipe that we inherited must not be held for the cluster's life. Kernels before 5.11 cannot do this.
	_ = unix.CloseRange(3, math.MaxUint32, unix.CLOSE_RANGE_CLOEXEC)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Cloneflags: syscall.CLONE_NEWPID | syscall.CLONE_NEWNS}
}
