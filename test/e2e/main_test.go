//go:build e2e && linux

// Package e2e tests real local clusters through the built programs. It needs root.
package e2e

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// sandboxed is set, to the directory of the built programs, once the tests run in their own namespaces.
const sandboxed = "SLIPWAY_E2E_PROGRAMS"

// TestMain builds the programs and the node image, and then runs the tests
// again in new namespaces. There they can reach nothing but what they start,
// every process is theirs, and none outlives them.
func TestMain(m *testing.M) {
	if os.Getenv(sandboxed) != "" {
		m.Run()
		return
	}
	if err := runSandboxed(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func runSandboxed() error {
	cache, errCache := os.UserCacheDir()
	programs, errPrograms := os.MkdirTemp("", "slipway-e2e")
	if err := errors.Join(errCache, errPrograms); err != nil {
		return err
	}
	defer os.RemoveAll(programs)
	// One test runs slipway as another user.
	if err := os.Chmod(programs, 0o755); err != nil {
		return err
	}
	environment := append(os.Environ(), "CGO_ENABLED=0", sandboxed+"="+programs, "SLIPWAY_HOME="+filepath.Join(cache, "slipway-e2e"))
	// The shell stays, as the namespace's first process, to reap orphans.
	inNamespaces := []string{"unshare", "--net", "--pid", "--mount-proc", "--kill-child", "sh", "-ec", `ip link set lo up; "$@"; exit`, "sh"}
	for _, args := range [][]string{
		{"go", "build", "-o", programs, "slipway/cmd/..."},
		{filepath.Join(programs, "slipway"), "node-image", "build"},
		append(inNamespaces, os.Args...),
	} {
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Env, cmd.Stdout, cmd.Stderr = environment, os.Stdout, os.Stderr
		if err := cmd.Run(); err != nil {
			return fmt.Errorf("%s: %w", args[0], err)
		}
	}
	return nil
}
