//go:build !linux

package image

import (
	"errors"
	"os/exec"
)

func confine(cmd *exec.Cmd, _ string) { cmd.Err = errors.ErrUnsupported }
