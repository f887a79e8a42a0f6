package image

import (
	"os/exec"
	"syscall"
)

// confine gives a command its own process and mount namespaces and, when there
// is a root to run in, a network namespace too.
func confine(cmd *exec.Cmd, root string) {
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Chroot:       root,
		Cloneflags:   syscall.CLONE_NEWPID,
		Unshareflags: syscall.CLONE_NEWNS,
		Pdeathsig:    syscall.SIGKILL,
	}
	if root != "" {
		cmd.SysProcAttr.Cloneflags |= syscall.CLONE_NEWNET
	}
}
