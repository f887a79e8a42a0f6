package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"
)

// installConfig is for three masters and three workers of the user's own, so neither program needs a network.
const installConfig = `apiVersion: v1
baseDomain: example.com
metadata: {name: bench}
platform: {none: {}}
pullSecret: '{"auths":{"registry.example.com":{"auth":"ZHVtbXk6ZHVtbXk="}}}'
sshKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAABAgMEBQYHCAkKCwwNDg8QERITFBUWFxgZGhscHR4f
`

const releaseImage = "registry.example.com/ocp-release:4.19.0-x86_64"

// measure returns a scenario's wall-clock time, and the peak of its resident memory in bytes.
func (s scenario) measure(program string) (time.Duration, int64, error) {
	dir, err := os.MkdirTemp("", "slipway-bench-")
	if err != nil {
		return 0, 0, err
	}
	defer os.RemoveAll(dir)
	if err := os.WriteFile(filepath.Join(dir, "install-config.yaml"), []byte(installConfig), 0o600); err != nil {
		return 0, 0, err
	}
	if s.before != "" {
		if _, err := run(program, s.before, dir); err != nil {
			return 0, 0, err
		}
	}
	started := time.Now()
	peak, err := run(program, s.command, dir)
	elapsed := time.Since(started)
	if err == nil && s.writes != "" {
		_, err = os.Stat(filepath.Join(dir, s.writes))
	}
	return elapsed, peak, err
}

func run(program, command, dir string) (peakBytes int64, err error) {
	cmd := exec.Command(program, append(strings.Fields(command), "--dir", dir)...)
	// A home of its own keeps one run from leaving anything for the next.
	cmd.Env = []string{"HOME=" + dir, "OPENSHIFT_INSTALL_RELEASE_IMAGE_OVERRIDE=" + releaseImage}
	if output, err := cmd.CombinedOutput(); err != nil {
		return 0, fmt.Errorf("%s: %w\n%s", cmd, err, output)
	}
	peak := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	return peak, nil
}
