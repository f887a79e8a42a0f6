//go:build e2e && linux

package e2e

import (
	"bufio"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"slipway/internal/platform/local"
)

// killCreate sends SIGKILL to "create cluster" some time after it has logged a line.
func (c cluster) killCreate(line string, after time.Duration) {
	c.Helper()
	create := c.command("create", "cluster", "--log-level", "debug")
	log, err := create.StderrPipe()
	if err != nil {
		c.Fatal(err)
	}
	if err := create.Start(); err != nil {
		c.Fatal(err)
	}
	for lines := bufio.NewScanner(log); lines.Scan() && !strings.Contains(lines.Text(), line); {
		c.Log(lines.Text())
	}
	time.Sleep(after)
	_ = create.Process.Kill()
	if err := create.Wait(); create.ProcessState.Exited() {
		c.Fatalf("create ended by itself: %v", err)
	}
}

// stopHub signals the cluster's process on the host, and waits for its end.
func (c cluster) stopHub(signal syscall.Signal) {
	c.Helper()
	dir := local.DefaultHome().Cluster(c.status().InfraID)
	if pid, err := dir.PID(); pid == 0 || syscall.Kill(pid, signal) != nil {
		c.Fatalf("cannot signal the hub %d: %v", pid, err)
	}
	c.eventually("the hub's end", func() error {
		if pid, err := dir.PID(); pid != 0 || err != nil {
			return fmt.Errorf("process %d: %w", pid, err)
		}
		return nil
	})
}

func TestDestroyAfterKilledCreate(t *testing.T) {
	for _, moment := range []struct {
		line  string
		after time.Duration
	}{
		{"Finished create ignition-configs", 0},
		{"Finished create ignition-configs", 30 * time.Millisecond},
		{"Finished create ignition-configs", 80 * time.Millisecond},
		{"Starting", 0},
		{"Starting", 300 * time.Millisecond},
		{"for bootstrap to complete", 0},
	} {
		t.Run(fmt.Sprint(moment.line, "+", moment.after), func(t *testing.T) {
			c := newCluster(t, shape{name: "killed", masters: 1, workers: 1})
			c.slipway("create", "manifests")
			before := c.host()
			c.killCreate(moment.line, moment.after)
			c.destroyLeaves(before)
		})
	}
}

func TestResumeAndRestart(t *testing.T) {
	c := newCluster(t, shape{name: "resumed", masters: 1, workers: 1})
	before := c.host()

	// The second kill takes the nodes too, most likely while Ignition is at work.
	c.killCreate("Starting", 0)
	c.killCreate("for the Kubernetes API", 200*time.Millisecond)
	c.stopHub(syscall.SIGKILL)
	c.create()

	c.kubectl("create", "configmap", "kept")
	c.kubectl("delete", "-n", "kube-system", "secret/kubeadmin")
	c.startPod("survivor", "worker-0", "exec sleep 1d")
	restarts := func(c cluster) {
		c.create()
		c.kubectl("get", "configmap/kept")
		c.fails(c.client("kubectl", "get", "-n", "kube-system", "secret/kubeadmin"), 1, "not found")
		c.equal("machines", fmt.Sprint(c.machines()), "map[master-0:running worker-0:running]")
		c.eventually("the pod", prints("survivor", func() *exec.Cmd { return c.inPod("survivor", "hostname") }))
	}
	c.run("after a crash", func(c cluster) {
		c.stopHub(syscall.SIGKILL)
		c.equal("machines", fmt.Sprint(c.machines()), "map[master-0:stopped worker-0:stopped]")
		c.fails(c.command("wait-for", "install-complete"), 6, "not running")
		restarts(c)
	})
	c.run("after a shutdown, with its port taken", func(c cluster) {
		address := strings.TrimPrefix(c.status().API.URL, "https://")
		c.stopHub(syscall.SIGTERM)
		c.eventually("the port", func() error {
			squatter, err := net.Listen("tcp", address)
			if err == nil {
				c.Cleanup(func() { squatter.Close() })
			}
			return err
		})
		restarts(c)
	})
	c.destroyLeaves(before)
}

func TestStepByStep(t *testing.T) {
	c := newCluster(t, shape{name: "steps", masters: 1, workers: 1})
	c.plantSecrets()
	c.killCreate("for the Kubernetes API", 0)
	c.fails(c.command("destroy", "bootstrap"), 1, "still needs its bootstrap machine")
	c.slipway("wait-for", "bootstrap-complete", "--timeout", patience.String())

	ask := func(url string) string {
		return c.ssh("worker-0", "curl -sk -o /dev/null -w '%{http_code}' "+url)
	}
	c.equal("a config without a token", ask("https://api-int.steps.example.test:22623/config/master"), "401")
	c.equal("a config without TLS", ask("http://api-int.steps.example.test:22623/config/master"), "400")
	c.equal("the bootstrap node", c.ssh("bootstrap", "hostname"), "bootstrap")
	c.run("a healthy cluster's bundle", testHealthyBundle)

	c.slipway("destroy", "bootstrap")
	c.slipway("wait-for", "install-complete", "--timeout", patience.String())
	c.create()
	c.equal("machines", fmt.Sprint(c.machines()), "map[master-0:running worker-0:running]")
	c.equal("phase", string(c.status().Phase), "installed")
	if info, err := os.Stat(c.path("worker.ign")); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("worker.ign holds a token, and has %v, %v", info, err)
	}
}
