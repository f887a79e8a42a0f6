//go:build e2e && linux

package e2e

import (
	"context"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway/internal/kube"
)

func testMasterRollOut(c cluster) {
	const collection = "/api/v1/namespaces/default/configmaps"
	var acknowledged []string
	attempts := 0
	stop := c.meanwhile(func(ctx context.Context, api *kube.Client) {
		attempts++
		name := fmt.Sprint("write-", attempts)
		if kube.Create(ctx, api, collection, corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: name}}) == nil {
			acknowledged = append(acknowledged, name)
		}
	})
	boots := c.nodes(bootIDs)
	c.kubectl("patch", "mcp/master", "--type=merge", "-p", `{"spec": {"maxUnavailable": 3}}`)
	most := c.mostInFlight(func() {
		c.roll("master", func() { c.apply(machineConfig("60-masters", "master", withFile("/etc/rolled", "out"))) })
	})
	stop()

	c.equal("masters away at once", fmt.Sprint(most), "1")
	for _, boot := range strings.Fields(boots)[:3] {
		if strings.Contains(c.nodes(bootIDs), boot) {
			c.Error("a master did not reboot")
		}
	}
	stored := c.kubectl("get", "configmaps", "-o", "jsonpath={.items[*].metadata.name}") + " "
	for _, name := range acknowledged {
		if !strings.Contains(stored, name+" ") {
			c.Errorf("%s was acknowledged, and is lost", name)
		}
	}
	c.Logf("%d of %d writes were acknowledged", len(acknowledged), attempts)
	if len(acknowledged) < attempts/2 {
		c.Error("too few")
	}
}

// testKilledLeader kills it while it waits to drain a worker, and keeps it down.
func testKilledLeader(c cluster) {
	c.kubectl("delete", "pods", "--all")
	c.guardPods()
	c.roll("worker", func() {
		c.apply(machineConfig("60-leaderless", "worker", withFile("/etc/leaderless", "anyway")))
		c.awaitCondition("worker", "Updating", "cannot be evicted")
		holder := c.kubectl("get", "-n", "openshift-machine-config-operator", "lease/machine-config-controller", "-o", "jsonpath={.spec.holderIdentity}")
		leader, _, _ := strings.Cut(holder, "_")
		c.ssh(leader, "sudo sh -c 'systemctl kill -s KILL machine-config-operator && systemctl stop machine-config-operator'")
		c.Cleanup(func() { c.ssh(leader, "sudo systemctl start machine-config-operator") })
		c.kubectl("delete", "pdb/guard")
	})
	c.equal("the file", c.onWorkers("cat /etc/leaderless"), "anyway | anyway")
}
