//go:build e2e && linux

package e2e

import (
	"fmt"
	"os/exec"

	"slipway/internal/machineconfig"
	"slipway/internal/machineconfig/nodestate"
	"slipway/internal/platform/local/image"
)

func testBadConfigs(c cluster) {
	good, boots := c.awaitPool("worker"), c.nodes(bootIDs)
	untouched := c.nodes("{.metadata.annotations}")
	for spec, reason := range map[string]string{
		`config: {ignition: {version: 2.2.0}, networkd: {units: [{name: a.network, contents: "[Match]"}]}}`:           "MachineConfig 60-bad: spec.config.networkd",
		`config: {ignition: {version: 3.2.0}, storage: {links: [{path: /etc/a, target: /etc/b}]}}`:                    "MachineConfig 60-bad: config.storage.links",
		`config: {ignition: {version: 3.2.0}, systemd: {units: [{name: machine-config-daemon.service, mask: true}]}}`: "MachineConfig 60-bad: spec.config.systemd.units[0]",
	} {
		c.apply(machineConfig("60-bad", "worker", spec))
		c.awaitCondition("worker", "Degraded", reason)
		c.kubectl("delete", "mc/60-bad")
		c.equal("the config", c.awaitPool("worker"), good)
	}
	c.equal("the nodes", c.nodes("{.metadata.annotations}"), untouched)

	// Only a node can know this one, but it does before it is drained.
	drain := c.stateOf("worker-0")[nodestate.DesiredDrain]
	c.apply(machineConfig("60-bad", "worker", withFile("/etc/passwd/below", "x")))
	c.awaitCondition("worker", "NodeDegraded", "/etc/passwd/below")
	c.kubectl("delete", "mc/60-bad")
	c.equal("the config", c.awaitPool("worker"), good)
	c.equal("drains and boots", c.stateOf("worker-0")[nodestate.DesiredDrain]+c.nodes(bootIDs), drain+boots)
	c.kubectl("patch", "mcp/worker", "--type=merge", "-p", `{"spec": {"maxUnavailable": 1}}`)
}

func testRollBack(c cluster) {
	c.kubectl("annotate", "mcp/worker", nodestate.RollBackAfter+"=8s")
	defer c.kubectl("annotate", "mcp/worker", nodestate.RollBackAfter+"-")
	for name, spec := range map[string]string{
		"a broken kubelet": withFile("/etc/kubernetes/kubelet.conf.d/99-broken.conf", "nonsense"),
		"no API":           withFile("/etc/resolv.conf", "nameserver%20127.0.0.1"),
	} {
		good := c.awaitPool("worker")
		most := c.mostInFlight(func() {
			c.apply(machineConfig("60-broken", "worker", spec))
			c.awaitCondition("worker", "NodeDegraded", "rolled back from")
			c.awaitCondition("worker", "Updating", "The roll-out has stopped")
			c.eventually("all nodes back in service", prints("", func() *exec.Cmd { return c.client("kubectl", "get", "nodes", "-o", "jsonpath={..unschedulable}") }))
			c.slipway("wait-for", "install-complete", "--timeout", patience.String())
		})
		c.equal(name+": nodes that got it", fmt.Sprint(most), "1")
		c.equal(name+": the disks", c.onWorkers("ls /etc/kubernetes/kubelet.conf.d; cat /etc/resolv.conf"),
			"01-ctrcfg.conf\nnameserver 10.213.0.1 | 01-ctrcfg.conf\nnameserver 10.213.0.1")
		boots := c.nodes(bootIDs)
		c.kubectl("delete", "mc/60-broken")
		c.equal(name+": healed", c.awaitPool("worker")+c.nodes(bootIDs), good+boots)
	}
}

func testOperatorRollsBack(c cluster) {
	c.kubectl("annotate", "mcp/master", nodestate.RollBackAfter+"=20s")
	good := c.awaitPool("master")
	c.apply(machineConfig("60-headless", "master", `config: {ignition: {version: 3.2.0}, systemd: {units: [{name: machine-config-operator.service, mask: true}]}}`))
	c.awaitCondition("master", "NodeDegraded", "rolled back from")
	c.kubectl("delete", "mc/60-headless")
	c.equal("the config", c.awaitPool("master"), good)
}

// guardPods puts a pod on each worker that a disruption budget will not let go.
func (c cluster) guardPods() {
	c.startPod("guarded-0", "worker-0", "exec sleep 1d")
	c.startPod("guarded-1", "worker-1", "exec sleep 1d")
	c.kubectl("create", "pdb", "guard", "--selector=run", "--min-available=2")
}

func testDisruptionBudget(c cluster) {
	good := c.awaitPool("worker")
	c.guardPods()
	c.apply(machineConfig("60-blocked", "worker", withFile("/etc/blocked", "x")))
	c.awaitCondition("worker", "Updating", "the pod default/guarded-")
	c.kubectl("delete", "mc/60-blocked")
	c.equal("the config", c.awaitPool("worker"), good)
	c.kubectl("get", "pod/guarded-0", "pod/guarded-1")
	c.kubectl("delete", "pdb/guard", "pod/guarded-0", "pod/guarded-1")
}

func testKilledDaemon(c cluster) {
	c.startPod("evicted", "worker-0", "exec sleep 1d")
	// Each eviction brings another of these to the same node.
	c.apply(`apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: stubborn}
spec:
  selector: {matchLabels: {app: stubborn}}
  template:
    metadata: {labels: {app: stubborn}}
    spec: {nodeName: worker-1, terminationGracePeriodSeconds: 1, containers: [{name: idle, image: "` + image.Pause + `"}]}
`)
	defer c.kubectl("delete", "replicaset/stubborn")
	// Each worker's daemon is killed as soon as the file appears.
	const kill = `sudo systemd-run sh -c "until test -e /etc/killed; do sleep 0.002; done; kill -9 $(pgrep -xf '.*slipway-node daemon')"`
	c.onWorkers(kill)
	c.roll("worker", func() {
		c.apply(machineConfig("60-killed", "worker", withFile("/etc/killed", "anyway")))
	})
	c.equal("the file", c.onWorkers("cat /etc/killed"), "anyway | anyway")
	if kills := c.onWorkers("journalctl -u machine-config-daemon | grep -c status=9/KILL || true"); kills == "0 | 0" {
		c.Error("no daemon was killed")
	}
	c.fails(c.client("kubectl", "get", "pod/evicted"), 1, "not found")
}

func testDrift(c cluster) {
	c.ssh("worker-1", "echo meddled | sudo tee /etc/killed")
	c.awaitCondition("worker", "NodeDegraded", "/etc/killed has other contents")
	c.eventually("the event", prints("worker-1", func() *exec.Cmd {
		return c.client("kubectl", "get", "events", "--field-selector=reason=ConfigDriftDetected", "-o", "jsonpath={..involvedObject.name}")
	}))
	c.ssh("worker-1", "sudo touch "+machineconfig.ForceFile)
	c.awaitPool("worker")
	c.equal("the file", c.ssh("worker-1", "cat /etc/killed"), "anyway")

	// Drift in a file also ends when the file leaves the config.
	c.ssh("worker-0", "sudo rm /etc/ssh/banner")
	c.awaitCondition("worker", "NodeDegraded", "/etc/ssh/banner is missing")
	c.kubectl("delete", "mc/60-banner")
	c.awaitPool("worker")
}
