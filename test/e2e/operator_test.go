//go:build e2e && linux

package e2e

import (
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"

	"slipway/internal/machineconfig/nodestate"
)

const (
	sshKey = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA test"

	workerTuning = `apiVersion: machineconfiguration.openshift.io/v1
kind: %s
metadata: {name: tuning}
spec: {machineConfigPoolSelector: {matchLabels: {pools.operator.machineconfiguration.openshift.io/worker: ""}}, %s}
`
	// quietPolicy lets files below /etc/quiet change without a reboot.
	quietPolicy = `{"spec": {"nodeDisruptionPolicy": {"files": [{"path": "/etc/quiet", "actions": [{"type": "None"}]},
		{"path": "/etc/ssh/banner", "actions": [{"type": "Restart", "restart": {"serviceName": "ssh.service"}}]}],
		"units": [{"name": "light.service", "actions": [{"type": "DaemonReload"}, {"type": "Restart", "restart": {"serviceName": "light.service"}}]}]}}}`
)

// newOperatorCluster's workers boot with a file in place of one of the image's, and with a KubeletConfig.
func newOperatorCluster(tb testing.TB) cluster {
	tb.Helper()
	c := newCluster(tb, shape{name: "pools", masters: 1, workers: 2})
	c.write("openshift/50-issue.yaml", machineConfig("50-issue", "worker", withFile("/etc/issue.net", "ours")))
	c.write("openshift/kubelet.yaml", fmt.Sprintf(workerTuning, "KubeletConfig", "kubeletConfig: {maxPods: 33}"))
	c.write("install-config.yaml", c.read("install-config.yaml")+"sshKey: "+sshKey+"\n")
	c.create()
	c.kubectl("patch", "machineconfiguration/cluster", "--type=merge", "-p", quietPolicy)
	return c
}

func TestOperator(t *testing.T) {
	c := newOperatorCluster(t)
	c.run("first configs", testFirstConfigs)
	c.run("files and units", testFilesAndUnits)
	c.run("without a reboot", testWithoutReboot)
	c.run("tunings", testTunings)
	c.run("bad configs", testBadConfigs)
	c.run("roll-back", testRollBack)
	c.run("disruption budget", testDisruptionBudget)
	c.run("killed daemon", testKilledDaemon)
	c.run("drift", testDrift)
	c.run("pause and custom pools", testPauseAndCustomPools)
	c.run("topology", testTopology)
	c.run("a new worker", testNewWorker)
	c.run("a config that stops the operator", testOperatorRollsBack)
	c.run("collection", testCollection)
}

func testFirstConfigs(c cluster) {
	for _, pool := range []string{"master", "worker"} {
		c.equal("the config that "+pool+"-0 booted with", c.ssh(pool+"-0", "sudo grep -o 'rendered-[a-z0-9-]*' /etc/mcs-machine-config-content.json | head -1"), c.awaitPool(pool))
	}
	c.fails(c.client("kubectl", "delete", "mcp/worker"), 1, "edit it instead")
	c.kubectl("wait", "mcp/worker", "--for=condition=Updated")
	c.equal("maxPods", c.nodes("{.status.capacity.pods}"), "110 33 33")
	c.fails(c.command("ssh", "worker-0", "--", "sudo kubectl --kubeconfig /var/lib/kubelet/kubeconfig annotate node/worker-1 a=b"), 1, "Forbidden")
}

func testFilesAndUnits(c cluster) {
	const unit = `config: {ignition: {version: 3.2.0}, storage: {files: [{path: /etc/rolled, mode: 0640, group: {name: core}, contents: {source: "data:,out"}}]},
  systemd: {units: [{name: idle.service, enabled: true, contents: "[Service]\nExecStart=/bin/sleep 1d\n[Install]\nWantedBy=multi-user.target\n"}]}}`
	most := c.mostInFlight(func() { c.roll("worker", func() { c.apply(machineConfig("60-unit", "worker", unit)) }) })
	c.equal("workers away at once", fmt.Sprint(most), "1")
	c.equal("the file and the unit", c.onWorkers("echo $(cat /etc/rolled) $(sudo systemctl is-active idle)"), "out active | out active")

	c.kubectl("patch", "mcp/worker", "--type=merge", "-p", `{"spec": {"maxUnavailable": "100%", "paused": true}}`)
	c.kubectl("delete", "mc/60-unit", "mc/50-issue")
	c.onPool("worker", "the target", func(pool mcfgv1.MachineConfigPool) error {
		if sources := fmt.Sprint(pool.Spec.Configuration.Source); strings.Contains(sources, "50-issue") || !strings.Contains(sources, "generated-kubelet") {
			return errors.New(sources)
		}
		return nil
	})
	most = c.mostInFlight(func() {
		c.kubectl("patch", "mcp/worker", "--type=merge", "-p", `{"spec": {"paused": false}}`)
		c.awaitPool("worker")
	})
	c.equal("workers away at once", fmt.Sprint(most), "2")
	c.equal("what is left", c.onWorkers("find /etc -name rolled -o -name idle.service 2>/dev/null; cat /etc/issue.net"), "Debian GNU/Linux 12 | Debian GNU/Linux 12")
}

func testWithoutReboot(c cluster) {
	boots := c.nodes(bootIDs)
	const countKeys = "grep -rh ' test$' .ssh | wc -l"
	c.equal("keys from the install-config", c.onWorkers(countKeys), "1 | 1")
	c.roll("worker", func() { c.kubectl("delete", "mc/99-worker-ssh") })
	c.equal("keys", c.onWorkers(countKeys), "0 | 0")
	c.roll("worker", func() {
		c.apply(machineConfig("60-key", "worker", `config: {ignition: {version: 3.2.0}, passwd: {users: [{name: core, passwordHash: "$6$dummy", sshAuthorizedKeys: [`+sshKey+`]}]}}`))
	})
	c.equal("keys", c.onWorkers(countKeys), "1 | 1")
	c.equal("the password", c.ssh("worker-0", "sudo getent shadow core | cut -d: -f2"), "$6$dummy")
	c.roll("worker", func() { c.kubectl("delete", "mc/60-key") })
	c.equal("keys", c.onWorkers(countKeys), "0 | 0")

	const sshd = "sudo systemctl show ssh --value -p MainPID"
	before := c.ssh("worker-0", sshd)
	c.roll("worker", func() { c.apply(machineConfig("60-banner", "worker", withFile("/etc/ssh/banner", "ahoy"))) })
	if c.ssh("worker-0", sshd) == before {
		c.Error("sshd was not restarted")
	}

	c.roll("worker", func() {
		c.apply(machineConfig("60-light", "worker", `config: {ignition: {version: 3.2.0}, systemd: {units: [{name: light.service, contents: "[Service]\nExecStart=/bin/sleep 2d\n"}]}}`))
	})
	const light = "pgrep -cxf '/bin/sleep 2d' || true"
	c.equal("the unit's processes", c.onWorkers(light), "1 | 1")
	c.roll("worker", func() { c.kubectl("delete", "mc/60-light") })
	c.equal("the unit's processes", c.onWorkers(light), "0 | 0")

	c.roll("worker", func() { c.apply(machineConfig("60-kernel", "worker", "kernelArguments: [nosmt]")) })
	c.awaitCondition("worker", "NotApplied", "kernelArguments")
	c.equal("on the node", c.stateOf("worker-0")[nodestate.NotApplied], "kernelArguments")
	c.roll("worker", func() { c.kubectl("delete", "mc/60-kernel") })
	c.equal("boots", c.nodes(bootIDs), boots)
}

func testTunings(c cluster) {
	c.apply(fmt.Sprintf(workerTuning, "KubeletConfig", "kubeletConfig: {maxPod: 42}"))
	c.awaitCondition("worker", "RenderDegraded", "KubeletConfig tuning: spec.kubeletConfig.maxPod")
	c.kubectl("wait", "kubeletconfig/tuning", "--for=condition=Failure=False")

	before := c.stateOf("worker-0")[nodestate.CurrentConfig]
	c.apply(fmt.Sprintf(workerTuning, "ContainerRuntimeConfig", "containerRuntimeConfig: {logLevel: debug, pidsLimit: 99}"))
	c.apply(fmt.Sprintf(workerTuning, "KubeletConfig", "kubeletConfig: {maxPods: 42}"))
	c.awaitPool("worker", before)
	c.kubectl("wait", "kubeletconfig/tuning", "ctrcfg/tuning", "--for=condition=Success")
	c.equal("maxPods", c.nodes("{.status.capacity.pods}"), "110 42 42")
	c.ssh("worker-0", "journalctl -b -u containerd | grep -q level=debug")
	if settings := c.kubectl("get", "--raw", "/api/v1/nodes/worker-0/proxy/configz"); !strings.Contains(settings, `"podPidsLimit":99`) {
		c.Errorf("the kubelet has %s", settings)
	}
}

func testPauseAndCustomPools(c cluster) {
	c.apply(machineConfig("60-infra", "infra", withFile("/etc/quiet/infra", "yes")) + `---
apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfigPool
metadata: {name: infra}
spec:
  paused: true
  nodeSelector: {matchLabels: {node-role.kubernetes.io/infra: ""}}
  machineConfigSelector: {matchExpressions: [{key: machineconfiguration.openshift.io/role, operator: In, values: [worker, infra]}]}
`)
	c.kubectl("label", "node/worker-1", "node-role.kubernetes.io/infra=")
	counts := func() *exec.Cmd {
		return c.client("kubectl", "get", "mcp", "-o", "jsonpath={range .items[*]}{.metadata.name}={.status.updatedMachineCount}/{.status.machineCount} {end}")
	}
	c.eventually("paused", prints("infra=0/1 master=1/1 worker=1/1", counts))
	c.equal("while paused", c.onWorkers("cat /etc/quiet/infra 2>/dev/null; true"), " | ")
	c.kubectl("patch", "mcp/infra", "--type=merge", "-p", `{"spec": {"paused": false}}`)
	c.eventually("updated", prints("infra=1/1 master=1/1 worker=1/1", counts))
	c.equal("in the pool", c.onWorkers("cat /etc/quiet/infra 2>/dev/null; true"), " | yes")

	// The pool inherits the workers' tuning, and must not be rendered without it.
	c.apply(fmt.Sprintf(workerTuning, "KubeletConfig", "kubeletConfig: {maxPod: 42}"))
	c.awaitCondition("infra", "RenderDegraded", "KubeletConfig tuning")
	c.apply(fmt.Sprintf(workerTuning, "KubeletConfig", "kubeletConfig: {maxPods: 42}"))
	c.awaitPool("infra")
	c.kubectl("delete", "mcp/infra")
	c.eventually("back", prints("master=1/1 worker=2/2", counts))
}

func testTopology(c cluster) {
	expect := func(topology, workers, masterTaints string) {
		c.Helper()
		get := func(args ...string) func() *exec.Cmd {
			return func() *exec.Cmd { return c.client("kubectl", append([]string{"get"}, args...)...) }
		}
		c.eventually("topology", prints(topology, get("infrastructure/cluster", "-o", "jsonpath={.status.infrastructureTopology}")))
		c.eventually("workers", prints(workers, get("nodes", "-l", "node-role.kubernetes.io/worker", "-o", "jsonpath={.items[*].metadata.name}")))
		c.eventually("taints", prints(masterTaints, get("node/master-0", "-o", "jsonpath={.spec.taints[*].key}")))
	}
	schedulable := func(value bool) {
		c.kubectl("patch", "scheduler/cluster", "--type=merge", "-p", fmt.Sprintf(`{"spec": {"mastersSchedulable": %t}}`, value))
	}
	c.kubectl("delete", "node/worker-1")
	expect("SingleReplica", "worker-0", "node-role.kubernetes.io/master")
	schedulable(true)
	expect("HighlyAvailable", "master-0 worker-0", "")
	schedulable(false)
	expect("SingleReplica", "worker-0", "node-role.kubernetes.io/master")
	c.ssh("worker-1", "sudo systemctl restart kubelet")
	expect("HighlyAvailable", "worker-0 worker-1", "node-role.kubernetes.io/master")
}

func testNewWorker(c cluster) {
	config := c.awaitPool("worker")
	c.configure(shape{name: "pools", masters: 1, workers: 3})
	c.create()
	c.equal("its file from after the install", c.ssh("worker-2", "cat /etc/killed"), "anyway")
	c.equal("its config", c.awaitPool("worker")+c.stateOf("worker-2")[nodestate.CurrentConfig], config+config)
	c.equal("its role", c.kubectl("get", "nodes", "-l", "node-role.kubernetes.io/worker", "-o", "jsonpath={.items[*].metadata.name}"), "worker-0 worker-1 worker-2")

	_, token, _ := strings.Cut(c.read("worker.ign"), "Bearer ")
	token, _, _ = strings.Cut(token, `"`)
	const ask = "curl -sk -o /dev/null -w '%{http_code}' https://api-int.pools.example.test:22623/config/master"
	c.equal("without a token", c.ssh("worker-2", ask), "401")
	c.equal("with another pool's", c.ssh("worker-2", ask+" -H 'Authorization: Bearer "+token+"'"), "403")

	c.configure(shape{name: "pools", masters: 1, workers: 2})
	c.fails(c.command("create", "cluster"), 1, "cannot change")
}

func testCollection(c cluster) {
	want := c.awaitPool("master") + " " + c.awaitPool("worker")
	c.eventually("rendered configs", func() error {
		names := strings.Fields(c.kubectl("get", "mc", "-o", "jsonpath={.items[*].metadata.name}"))
		if got := strings.Join(slices.DeleteFunc(names, func(name string) bool { return !strings.HasPrefix(name, "rendered-") }), " "); got != want {
			return errors.New(got)
		}
		return nil
	})
}
