//go:build e2e && linux

package e2e

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"slipway/internal/install"
	"slipway/internal/platform"
	"slipway/internal/platform/local/image"
)

const patience = 2 * time.Minute

// cluster is an install directory, and the tools that a user has for it.
type cluster struct {
	testing.TB
	dir string
}

type shape struct {
	name             string
	masters, workers int
	// connected leaves out "isolated: true".
	connected bool
}

// newCluster writes an install-config. Whatever is made from it is destroyed when the test ends.
func newCluster(tb testing.TB, s shape) cluster {
	tb.Helper()
	c := cluster{tb, filepath.Join(tb.TempDir(), "my cluster")}
	c.configure(s)
	tb.Cleanup(func() { _, _ = try(c.command("destroy", "cluster")) }) // some tests never make one
	return c
}

func (c cluster) configure(s shape) {
	c.write("install-config.yaml", fmt.Sprintf(`apiVersion: v1
metadata: {name: %s}
baseDomain: example.test
controlPlane: {replicas: %d}
compute: [{name: worker, replicas: %d}]
platform: {local: {isolated: %t}}
`, s.name, s.masters, s.workers, !s.connected))
}

// run is a subtest on the same cluster.
func (c cluster) run(name string, test func(cluster)) {
	c.TB.(*testing.T).Run(name, func(t *testing.T) { test(cluster{t, c.dir}) })
}

func (c cluster) path(name string) string { return filepath.Join(c.dir, name) }

func (c cluster) write(name, contents string) {
	c.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(c.path(name)), 0o755), os.WriteFile(c.path(name), []byte(contents), 0o644)); err != nil {
		c.Fatal(err)
	}
}

func (c cluster) read(name string) string {
	c.Helper()
	data, err := os.ReadFile(c.path(name))
	if err != nil {
		c.Fatal(err)
	}
	return string(data)
}

func (c cluster) command(args ...string) *exec.Cmd {
	return exec.Command(filepath.Join(os.Getenv(sandboxed), "slipway"), append([]string{"--dir", c.dir}, args...)...)
}

func (c cluster) client(program string, args ...string) *exec.Cmd {
	flags := []string{"--kubeconfig", c.path("auth/kubeconfig"), "--cache-dir", c.path("../cache")}
	return exec.Command(program, append(flags, args...)...)
}

func (c cluster) slipway(args ...string) string {
	c.Helper()
	return c.must(c.command(args...))
}

func (c cluster) create() {
	c.Helper()
	c.slipway("create", "cluster", "--timeout", patience.String())
}

func (c cluster) kubectl(args ...string) string {
	c.Helper()
	return c.must(c.client("kubectl", args...))
}

func (c cluster) ssh(node, command string) string {
	c.Helper()
	return c.slipway("ssh", node, "--", command)
}

func (c cluster) status() install.Status {
	c.Helper()
	var status install.Status
	if err := json.Unmarshal([]byte(c.slipway("status", "-o", "json")), &status); err != nil {
		c.Fatal(err)
	}
	return status
}

func (c cluster) machines() map[string]platform.MachineState {
	c.Helper()
	states := map[string]platform.MachineState{}
	for _, machine := range c.status().Machines {
		states[machine.Name] = machine.State
	}
	return states
}

// startPod runs a shell script in a pod on a node, and waits until the pod is Ready.
func (c cluster) startPod(name, node, script string) {
	c.Helper()
	c.kubectl("run", name, "--image", image.Busybox, "--overrides",
		fmt.Sprintf(`{"spec": {"nodeName": %q, "terminationGracePeriodSeconds": 0}}`, node), "--", "sh", "-c", script)
	c.kubectl("wait", "--for=condition=Ready", "--timeout", patience.String(), "pod/"+name)
}

func (c cluster) inPod(name, script string) *exec.Cmd {
	return c.client("kubectl", "exec", name, "--", "sh", "-c", script)
}

// try returns a command's standard output. Its error includes the standard error.
func try(cmd *exec.Cmd) (string, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%s", cmd, err, &stderr)
	}
	return strings.TrimSpace(string(stdout)), err
}

func (c cluster) must(cmd *exec.Cmd) string {
	c.Helper()
	stdout, err := try(cmd)
	if err != nil {
		c.Fatal(err)
	}
	return stdout
}

// fails expects an exit code, and a message on standard error.
func (c cluster) fails(cmd *exec.Cmd, code int, message string) {
	c.Helper()
	_, err := try(cmd)
	if cmd.ProcessState.ExitCode() != code || !strings.Contains(strings.TrimPrefix(fmt.Sprint(err), cmd.String()), message) {
		c.Errorf("want exit code %d and %q, got: %v", code, message, err)
	}
}

func (c cluster) equal(what, got, want string) {
	c.Helper()
	if got != want {
		c.Errorf("%s:\ngot:  %s\nwant: %s", what, got, want)
	}
}

func (c cluster) eventually(what string, check func() error) {
	c.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(100 * time.Millisecond) {
		if err := check(); err == nil {
			return
		} else if time.Now().After(deadline) {
			c.Fatalf("%s: %v", what, err)
		}
	}
}

// prints makes a check that a command prints exactly this.
func prints(want string, command func() *exec.Cmd) func() error {
	return func() error {
		got, err := try(command())
		if err == nil && got != want {
			err = fmt.Errorf("got %q, want %q", got, want)
		}
		return err
	}
}
