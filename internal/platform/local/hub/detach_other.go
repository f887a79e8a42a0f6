//go:build !linux

package hub

import (
	"errors"
	"os/exec"
)

func detach(cmd *exec.Cmd) { cmd.Err = errors.ErrUnsupported }
