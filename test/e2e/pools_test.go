//go:build e2e && linux

package e2e

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	corev1 "k8s.io/api/core/v1"

	"slipway/internal/kube"
	"slipway/internal/machineconfig/nodestate"
)

// machineConfig is a manifest, from the fields of its spec in YAML's flow style.
func machineConfig(name, role, spec string) string {
	return fmt.Sprintf(`apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfig
metadata: {name: %s, labels: {machineconfiguration.openshift.io/role: %s}}
spec: {%s}
`, name, role, spec)
}

// withFile is a spec of one file.
func withFile(path, contents string) string {
	return fmt.Sprintf(`config: {ignition: {version: 3.2.0}, storage: {files: [{path: %s, contents: {source: "data:,%s"}}]}}`, path, contents)
}

func (c cluster) apply(manifest string) {
	c.Helper()
	apply := c.client("kubectl", "apply", "-f", "-")
	apply.Stdin = strings.NewReader(manifest)
	c.must(apply)
}

func (c cluster) api() *kube.Client {
	c.Helper()
	api, err := kube.Open(c.path("auth/kubeconfig"))
	if err != nil {
		c.Fatal(err)
	}
	return api
}

// onPool waits until a check of a pool passes.
func (c cluster) onPool(name, what string, check func(mcfgv1.MachineConfigPool) error) {
	c.Helper()
	api := c.api()
	c.eventually(what+" of the pool "+name, func() error {
		pool, err := kube.Get[mcfgv1.MachineConfigPool](c.Context(), api, "/apis/machineconfiguration.openshift.io/v1/machineconfigpools/"+name)
		if err == nil && check(pool) != nil {
			err = fmt.Errorf("%w, with %+v", check(pool), pool.Status.Conditions)
		}
		return err
	})
}

func holds(pool mcfgv1.MachineConfigPool, kind mcfgv1.MachineConfigPoolConditionType, message string) bool {
	return slices.ContainsFunc(pool.Status.Conditions, func(c mcfgv1.MachineConfigPoolCondition) bool {
		return c.Type == kind && c.Status == corev1.ConditionTrue && strings.Contains(c.Message, message)
	})
}

func (c cluster) awaitCondition(name string, kind mcfgv1.MachineConfigPoolConditionType, message string) {
	c.Helper()
	c.onPool(name, string(kind), func(pool mcfgv1.MachineConfigPool) error {
		if !holds(pool, kind, message) {
			return errors.New("it does not say " + message)
		}
		return nil
	})
}

// awaitPool waits until a pool is updated and in order, on a config that is none of those given. It returns that config.
func (c cluster) awaitPool(name string, not ...string) (config string) {
	c.Helper()
	c.onPool(name, "the update", func(pool mcfgv1.MachineConfigPool) error {
		config = pool.Spec.Configuration.Name
		if slices.Contains(not, config) || !holds(pool, "Updated", config) || holds(pool, "Degraded", "") {
			return errors.New("it is not over")
		}
		return nil
	})
	return config
}

// roll makes a change and waits until a pool has it.
func (c cluster) roll(pool string, change func()) {
	c.Helper()
	before := c.awaitPool(pool)
	change()
	c.awaitPool(pool, before)
}

// meanwhile calls step again and again, until the function that it returns is called.
func (c cluster) meanwhile(step func(context.Context, *kube.Client)) (stop func()) {
	api := c.api()
	ctx, cancel := context.WithCancel(c.Context())
	var running sync.WaitGroup
	running.Go(func() {
		for ; ctx.Err() == nil; time.Sleep(50 * time.Millisecond) {
			step(ctx, api)
		}
	})
	return func() { cancel(); running.Wait() }
}

// mostInFlight runs a roll-out, and returns the most nodes that it had away from their config at once.
func (c cluster) mostInFlight(rollOut func()) (most int) {
	stop := c.meanwhile(func(ctx context.Context, api *kube.Client) {
		nodes, _ := kube.Get[corev1.NodeList](ctx, api, kube.Nodes)
		most = max(most, len(slices.DeleteFunc(nodes.Items, func(node corev1.Node) bool { return !nodestate.State(node.Annotations).InFlight() })))
	})
	rollOut()
	stop()
	return most
}

func (c cluster) stateOf(node string) nodestate.State {
	c.Helper()
	object, err := kube.Get[corev1.Node](c.Context(), c.api(), kube.Nodes+"/"+node)
	if err != nil {
		c.Fatal(err)
	}
	return object.Annotations
}

// onWorkers runs a command on both, and joins what it prints.
func (c cluster) onWorkers(command string) string {
	c.Helper()
	return c.ssh("worker-0", command) + " | " + c.ssh("worker-1", command)
}
