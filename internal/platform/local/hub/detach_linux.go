package hub

import (
	"os/exec"
	"syscall"
)

// detach frees the hub from our terminal, and gives it the namespaces that
// make its end the end of all the cluster's processes and mounts.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Cloneflags: syscall.CLONE_NEWPID | syscall.CLONE_NEWNS}
}
