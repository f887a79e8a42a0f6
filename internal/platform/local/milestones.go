package local

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"syscall"
	"time"

	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	corev1 "k8s.io/api/core/v1"

	"slipway/internal/kube"
	"slipway/internal/machineconfig"
	"slipway/internal/platform"
	"slipway/internal/platform/local/hub"
	"slipway/internal/platform/local/plan"
	"slipway/internal/wait"
)

// systemApps are the add-ons, which run a pod on each node.
var systemApps = []string{"kube-proxy", "kube-dns"}

const lookAndResume = `"slipway ssh NODE -- journalctl" shows a node's log, and "slipway create cluster" starts stopped nodes and waits again`

// BootstrapComplete waits for the API, and then for the bootstrap node's report.
func (Platform) BootstrapComplete(cluster platform.Cluster, api *kube.Client) ([]wait.Condition, error) {
	w, err := newWatcher(cluster, api)
	return []wait.Condition{
		w.condition("the Kubernetes API at "+api.Server, w.apiAnswers),
		w.condition("bootstrap to complete", wait.BootstrapComplete(api)),
	}, err
}

// InstallComplete waits until every node is Ready, with its system pods.
func (Platform) InstallComplete(cluster platform.Cluster, api *kube.Client) ([]wait.Condition, error) {
	w, err := newWatcher(cluster, api)
	ready := w.condition("all nodes and system pods to be ready", w.allReady)
	ready.Explain = func(context.Context) []string { return []string{lookAndResume} }
	return []wait.Condition{ready}, err
}

type watcher struct {
	dir  hub.Dir
	plan plan.Plan
	api  *kube.Client
}

func newWatcher(cluster platform.Cluster, api *kube.Client) (watcher, error) {
	dir, err := dirOf(cluster)
	if err != nil {
		return watcher{}, err
	}
	record, err := dir.Load()
	if errors.Is(err, fs.ErrNotExist) {
		err = hub.ErrStopped
	}
	return watcher{dir, record.Plan, api}, err
}

// condition gives up at once when a node has failed, rather than wait for what cannot come.
func (w watcher) condition(goal string, check func(context.Context) error) wait.Condition {
	return wait.Condition{Goal: goal, Limit: 10 * time.Minute, Interval: 100 * time.Millisecond, Check: func(ctx context.Context) error {
		boots, err := w.dir.Boots(ctx)
		if errors.Is(err, hub.ErrStopped) {
			return wait.Hopeless(err)
		}
		for _, node := range w.plan.Nodes() {
			if failure := boots[node.Name].Failure; failure != "" {
				return wait.Hopeless(fmt.Errorf("%s failed: %s\n\"slipway create cluster\" starts it again; if its config is at fault, %s", node.Name, failure, startOver))
			}
		}
		return check(ctx)
	}}
}

// apiAnswers puts the load balancer's way of saying no into words.
func (w watcher) apiAnswers(ctx context.Context) error {
	err := wait.APIAnswers(w.api)(ctx)
	if errors.Is(err, syscall.ECONNRESET) || errors.Is(err, io.EOF) {
		return errors.New("no master's API server is ready")
	}
	return err
}

func (w watcher) allReady(ctx context.Context) error {
	boots, err := w.dir.Boots(ctx)
	if err != nil {
		return err
	}
	if _, bootstrapping := boots[string(plan.Bootstrap)]; bootstrapping {
		if err := wait.BootstrapComplete(w.api)(ctx); err != nil {
			return err
		}
	}
	nodes, err := kube.Get[corev1.NodeList](ctx, w.api, kube.Nodes)
	if err != nil {
		return err
	}
	pods, err := kube.Get[corev1.PodList](ctx, w.api, "/api/v1/namespaces/kube-system/pods?labelSelector=k8s-app+in+("+strings.Join(systemApps, ",")+")")
	if err != nil {
		return err
	}
	var problems []string
	for _, member := range w.plan.Members() {
		if problem := problemOf(member.Name, boots[member.Name], nodes.Items, pods.Items); problem != "" {
			problems = append(problems, member.Name+" "+problem)
		}
	}
	if len(problems) > 0 {
		return errors.New(strings.Join(problems, "; "))
	}
	return cmp.Or(w.servicesReady(ctx), w.poolsKnown(ctx))
}

func (w watcher) servicesReady(ctx context.Context) error {
	for _, member := range w.plan.Members() {
		if err := w.api.Check(ctx, kube.KubeletHealth(member.Name)); err != nil {
			return fmt.Errorf("the kubelet of %s does not answer: %w", member.Name, err)
		}
	}
	for _, master := range w.plan.MasterNodes() {
		if err := w.dir.CheckAPI(ctx, master.Name); err != nil {
			return fmt.Errorf("the API server of %s is not ready: %w", master.Name, err)
		}
	}
	return nil
}

// poolsKnown does not ask that the pools be up to date: a degraded one is no reason to fail a restart.
func (w watcher) poolsKnown(ctx context.Context) error {
	pools, err := kube.Get[mcfgv1.MachineConfigPoolList](ctx, w.api, "/apis/"+mcfgv1.GroupVersion.String()+"/machineconfigpools")
	if slices.ContainsFunc(pools.Items, func(pool mcfgv1.MachineConfigPool) bool {
		degraded := slices.ContainsFunc(pool.Status.Conditions, func(c mcfgv1.MachineConfigPoolCondition) bool {
			return c.Type == mcfgv1.MachineConfigPoolDegraded && c.Status == corev1.ConditionTrue
		})
		return machineconfig.IsBuiltIn(pool.Name) && pool.Status.Configuration.Name == "" && !degraded
	}) {
		return errors.New("the machine config operator has not reported on the pools")
	}
	return err
}

// problemOf says what a node lacks. After a restart, the API goes on showing the
// node and its pods as they last were, so only what was reported in this boot counts.
func problemOf(name string, boot hub.Boot, nodes []corev1.Node, pods []corev1.Pod) string {
	if !boot.Running() {
		return "is stopped"
	}
	if !slices.ContainsFunc(nodes, func(node corev1.Node) bool {
		return node.Name == name && node.Status.NodeInfo.BootID == boot.ID && kube.NodeReady(node)
	}) {
		return "is not Ready"
	}
	for _, app := range systemApps {
		if !slices.ContainsFunc(pods, func(pod corev1.Pod) bool {
			return pod.Spec.NodeName == name && pod.Labels["k8s-app"] == app && readySince(pod, boot.Started)
		}) {
			return "has no ready " + app + " pod"
		}
	}
	return ""
}

func readySince(pod corev1.Pod, boot time.Time) bool {
	return kube.PodReady(pod) && !slices.ContainsFunc(pod.Status.ContainerStatuses, func(container corev1.ContainerStatus) bool {
		running := container.State.Running
		return running == nil || running.StartedAt.Time.Before(boot.Truncate(time.Second))
	})
}
