package image

import (
	"bytes"
	"context"
	"fmt"
	"log/slog"
	"os/exec"
	"path/filepath"
	"strings"
)

// quotedLines is how much of a failed program's output goes into the error.
const quotedLines = 8

// run executes a program of the image inside it, without a network.
func (i Image) run(ctx context.Context, program string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env = "/", []string{"PATH=/usr/sbin:/usr/bin"}
	confine(cmd, string(i))
	return output(cmd)
}

// runApart executes a program of the host so that none of its mounts or children can outlive us.
func runApart(cmd *exec.Cmd) (string, error) {
	confine(cmd, "")
	return output(cmd)
}

// output returns what a program printed. If it fails, the error quotes its last lines.
func output(cmd *exec.Cmd) (string, error) {
	printed, err := cmd.CombinedOutput()
	if err != nil {
		slog.Debug("Output of " + cmd.String() + ":\n" + string(printed))
		return "", fmt.Errorf("%s failed (%w):\n%s", filepath.Base(cmd.Path), err, LastLines(printed))
	}
	return string(printed), nil
}

// LastLines is the end of a program's output, where its reason for failing is.
func LastLines(output []byte) string {
	lines := strings.Split(string(bytes.TrimSpace(output)), "\n")
	return strings.Join(lines[max(0, len(lines)-quotedLines):], "\n")
}
