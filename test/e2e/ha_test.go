//go:build e2e && linux

package e2e

import (
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"

	"slipway/internal/machineconfig"
	"slipway/internal/platform"
	"slipway/internal/testutil"
)

const greeting = `apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfig
metadata:
  name: 50-greeting
  labels: {machineconfiguration.openshift.io/role: worker}
spec:
  config:
    ignition: {version: 3.4.0}
    storage:
      files:
      - path: /etc/greeting
        mode: 0644
        contents: {source: "data:,hello%20from%20a%20MachineConfig"}
`

// ownKinds has each object before what it needs.
const ownKinds = `apiVersion: example.test/v1
kind: Boat
metadata: {name: skiff, namespace: harbour}
---
apiVersion: v1
kind: Namespace
metadata: {name: harbour}
---
apiVersion: v1
kind: Namespace
metadata: {name: default, labels: {berth: "7"}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: boats.example.test}
spec:
  group: example.test
  scope: Namespaced
  names: {kind: Boat, plural: boats}
  versions:
  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
`

func TestThreeMastersAndTwoWorkers(t *testing.T) {
	c := newCluster(t, shape{name: "ha", masters: 3, workers: 2})
	c.write("openshift/50-greeting.yaml", greeting)
	c.write("manifests/boats.yaml", ownKinds)
	before := c.host()
	c.create()
	if c.host() == before || len(traces(c.status().InfraID)) < 2 {
		t.Fatal("the search for leftovers does not notice a running cluster")
	}

	c.run("nodes", testNodes)
	c.run("objects", testObjects)
	c.run("oc", testOC)
	c.run("services", testServices)
	c.run("ssh", testSSH)
	c.run("certificates", testCertificates)
	c.run("second create", testSecondCreate)
	c.run("reboot", testReboot)
	c.run("roll-out across masters", testMasterRollOut)
	c.run("killed leader", testKilledLeader)
	c.run("stopped master", testStoppedMaster)
	c.destroyLeaves(before)
}

func (c cluster) nodes(template string) string {
	c.Helper()
	return c.kubectl("get", "nodes", "-o", "jsonpath={range .items[*]}"+template+" {end}")
}

func testNodes(c cluster) {
	c.equal("Ready", c.nodes(`{.metadata.name}={.status.conditions[?(@.type=="Ready")].status}`),
		"master-0=True master-1=True master-2=True worker-0=True worker-1=True")
	c.equal("workers", c.kubectl("get", "nodes", "-l", "node-role.kubernetes.io/worker", "-o", "name"), "node/worker-0\nnode/worker-1")
	c.equal("masters", c.kubectl("get", "nodes", "-l", "node-role.kubernetes.io/master,node-role.kubernetes.io/control-plane", "-o", "name"),
		"node/master-0\nnode/master-1\nnode/master-2")
	const taint = "[node-role.kubernetes.io/master] "
	c.eventually("taints", func() error {
		if got := c.nodes("[{.spec.taints[*].key}]"); got != taint+taint+taint+"[] []" {
			return errors.New(got)
		}
		return nil
	})
	if _, found := c.machines()["bootstrap"]; found {
		c.Error("the bootstrap node is still there")
	}
}

func testObjects(c cluster) {
	get := func(object, field string) string {
		return c.kubectl("get", object, "-A", "-o", "jsonpath={.."+field+"}")
	}
	c.equal("infra ID", get("infrastructures", "infrastructureName"), c.status().InfraID)
	c.equal("topology", get("infrastructures", "controlPlaneTopology"), "HighlyAvailable")
	c.equal("Scheduler", get("schedulers", "mastersSchedulable"), "false")
	c.equal("Network", get("networks", "cidr"), "10.128.0.0/14")
	c.equal("the user's own kind", c.kubectl("get", "boats", "-A", "-o", "name"), "boat.example.test/skiff")
	c.equal("an object that existed", get("namespaces", "berth"), "7")
	c.equal("bootstrap", c.kubectl("get", "-n", "kube-system", "configmap/bootstrap", "-o", "jsonpath={.data}"), `{"status":"complete"}`)
	c.fails(c.client("kubectl", "patch", "scheduler/cluster", "--type=merge", "-p", `{"spec": {"mastersSchedulable": "yes"}}`), 1, "must be of type boolean")

	configs := c.kubectl("get", "machineconfigs", "-o", "json")
	if !strings.Contains(configs, "rendered-master-") || strings.Contains(configs, "PRIVATE") || strings.Contains(configs, "client-key-data") {
		c.Error("the MachineConfigs lack the rendered one, or hold a private key")
	}
}

func testOC(c cluster) {
	testutil.Program(c.TB, "oc")
	c.equal("user", c.must(c.client("oc", "auth", "whoami", "-o", "jsonpath={.status.userInfo.username}")), "system:admin")
	c.eventually("oc explain", func() error {
		text, err := try(c.client("oc", "explain", "machineconfig.spec.config.storage.files.mode"))
		if err == nil && !strings.Contains(text, "mode <integer>") {
			err = errors.New(text)
		}
		return err
	})
	for _, kind := range []string{"machineconfigpool", "controllerconfig", "kubeletconfig", "containerruntimeconfig"} {
		c.eventually("oc explain "+kind, func() error {
			_, err := try(c.client("oc", "explain", kind+".spec"))
			return err
		})
	}
}

func testServices(c cluster) {
	c.startPod("server", "worker-0", "echo listening; hostname >/tmp/index.html; exec httpd -f -p 8080 -h /tmp")
	c.startPod("client", "worker-1", "exec sleep 1d")
	c.kubectl("expose", "pod/server", "--name=web", "--port=80", "--target-port=8080")
	c.eventually("a Service by name", prints("server", func() *exec.Cmd { return c.inPod("client", "timeout 3 wget -qO- http://web") }))
	c.equal("logs", c.kubectl("logs", "server"), "listening")
}

func testSSH(c cluster) {
	c.equal("on a worker", c.ssh("worker-1", "cat /etc/greeting"), "hello from a MachineConfig")
	c.fails(c.command("ssh", "master-0", "--", "ls", "/etc/greeting"), 2, "No such file")
	c.fails(c.command("ssh", "worker-2"), 1, "it has master-0, master-1, master-2, worker-0, worker-1")
	c.equal("keys on a worker", c.ssh("worker-0", "find /etc/kubernetes -name '*.key'"), "")
	c.equal("failed units", c.ssh("master-0", "sudo systemctl --failed --no-legend"), "")
}

func testCertificates(c cluster) {
	admin, err := base64.StdEncoding.DecodeString(c.kubectl("config", "view", "--raw", "-o", "jsonpath={..client-certificate-data}"))
	if err != nil {
		c.Fatal(err)
	}
	onNode := c.ssh("master-0", "sudo sh -c 'cat /etc/kubernetes/pki/*.crt /var/lib/kubelet/pki/*-current.pem'")
	count := 0
	for block, rest := pem.Decode(append(admin, onNode...)); block != nil; block, rest = pem.Decode(rest) {
		if certificate, err := x509.ParseCertificate(block.Bytes); err == nil {
			if count++; certificate.NotAfter.Before(time.Now().AddDate(9, 11, 0)) {
				c.Errorf("%s expires on %s", certificate.Subject, certificate.NotAfter)
			}
		}
	}
	if count < 15 {
		c.Errorf("found only %d certificates", count)
	}
}

const bootIDs = "{.status.nodeInfo.bootID}"

func testSecondCreate(c cluster) {
	describe := func() string { return fmt.Sprint(c.nodes(bootIDs), c.machines(), c.read("auth/kubeconfig")) }
	before := describe()
	c.create()
	c.equal("the cluster", describe(), before)

	copied := cluster{c.TB, c.path("../copy")}
	c.must(exec.Command("cp", "-a", c.dir, copied.dir))
	c.fails(copied.command("create", "cluster"), 1, "is a copy of")
	c.fails(copied.command("destroy", "cluster"), 1, "is a copy of")

	c.configure(shape{name: "ha", masters: 3, workers: 2, connected: true})
	c.fails(c.command("create", "cluster"), 1, "cannot change")
	c.configure(shape{name: "ha", masters: 3, workers: 2})
}

func testReboot(c cluster) {
	const readBootID = "cat /proc/sys/kernel/random/boot_id"
	first := c.ssh("worker-1", "echo kept >note; "+readBootID)
	_, _ = try(c.command("ssh", "worker-1", "--", "sudo systemctl reboot")) // it may cut the connection
	c.eventually("a new boot", func() error {
		now, err := try(c.command("ssh", "worker-1", "--", readBootID))
		if err == nil && now == first {
			err = errors.New("the boot ID is the same")
		}
		return err
	})
	c.slipway("wait-for", "install-complete", "--timeout", patience.String())
	c.equal("the disk", c.ssh("worker-1", "cat note"), "kept")
}

func testStoppedMaster(c cluster) {
	_, _ = try(c.command("ssh", "master-0", "--", "sudo systemctl poweroff")) // it may cut the connection
	c.eventually("power off", func() error {
		if state := c.machines()["master-0"]; state != platform.Stopped {
			return errors.New(string(state))
		}
		return nil
	})
	for i := range 10 {
		c.kubectl("create", "configmap", fmt.Sprint("while-stopped-", i))
	}
	c.fails(c.command("wait-for", "install-complete", "--timeout", "1s"), 6, "master-0 is stopped")
	// Not even a forced reboot may take a second master.
	c.ssh("master-1", "sudo touch "+machineconfig.ForceFile)
	c.awaitCondition("master", "Updating", "etcd cannot spare it while master-0 is not healthy")

	c.create()
	c.awaitPool("master")
	c.equal("master-0", string(c.machines()["master-0"]), string(platform.Running))
	c.equal("its own API server",
		c.ssh("master-0", "sudo kubectl --kubeconfig /etc/kubernetes/kube-controller-manager.kubeconfig get configmap/while-stopped-9 -o name"),
		"configmap/while-stopped-9")
}
