package controller

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"pgregory.net/rapid"

	"slipway/internal/kube"
	"slipway/internal/machineconfig"
	"slipway/internal/machineconfig/nodestate"
	"slipway/internal/testutil"
)

// newNode is Ready, and has the config "old".
func newNode(name string, roles ...string) *corev1.Node {
	node := &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{}, Annotations: nodestate.State{
			nodestate.CurrentConfig: "old", nodestate.DesiredConfig: "old", nodestate.Phase: nodestate.Done,
		}},
		Status: corev1.NodeStatus{Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}}},
	}
	for _, role := range roles {
		node.Labels[kube.RoleLabel(role)] = ""
	}
	return node
}

func names(nodes []*corev1.Node) string {
	var all []string
	for _, node := range nodes {
		all = append(all, node.Name)
	}
	return strings.Join(all, " ")
}

func TestGroup(t *testing.T) {
	var objects []*mcfgv1.MachineConfigPool
	for _, name := range []string{"worker", "infra", "master", "gpu"} {
		objects = append(objects, machineconfig.Pool(name))
	}
	var got []string
	for _, p := range group(objects, []*corev1.Node{
		newNode("m", "master", "worker", "infra"), newNode("w", "worker"), newNode("i", "worker", "infra"), newNode("both", "infra", "gpu"), newNode("none"),
	}) {
		got = append(got, fmt.Sprintf("%s: [%s] %d", p.Name, names(p.nodes), len(p.disputes)))
	}
	if want := []string{"master: [m] 0", "gpu: [] 1", "infra: [i] 1", "worker: [w] 0"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestOrderIsByZoneWithTheLeaderLast(t *testing.T) {
	p := &pool{MachineConfigPool: machineconfig.Pool("worker")}
	p.Spec.Configuration.Name, p.Spec.MaxUnavailable = "new", new(intstr.FromString("100%"))
	for _, placed := range [][2]string{{"leader", "a"}, {"zoneless", ""}, {"in-b", "b"}, {"in-a", "a"}} {
		node := newNode(placed[0])
		node.Labels[corev1.LabelTopologyZone] = placed[1]
		p.nodes = append(p.nodes, node)
	}
	if _, fresh := p.next("leader"); names(fresh) != "in-a in-b zoneless leader" {
		t.Errorf("got %s", names(fresh))
	}
}

// Whatever users and nodes do, a roll-out starts no node beyond its budget or
// after a failure, and once the target is good it ends with the pool updated.
func TestRollOutKeepsItsBudgetAndHeals(t *testing.T) {
	testutil.Property(t, 300, func(t *rapid.T) {
		p := &pool{MachineConfigPool: machineconfig.Pool(rapid.SampledFrom([]string{"master", "worker"}).Draw(t, "pool"))}
		allowed := rapid.Int32Range(0, 3).Draw(t, "maxUnavailable")
		p.Spec.Configuration.Name, p.Spec.MaxUnavailable = "old", new(intstr.FromInt32(allowed))
		if allowed = max(1, allowed); p.Name == "master" {
			allowed = 1
		}
		for i := range rapid.IntRange(1, 6).Draw(t, "nodes") {
			p.nodes = append(p.nodes, newNode(fmt.Sprint(i)))
		}
		control := func(t *rapid.T) {
			failedOnTarget := slices.ContainsFunc(p.nodes, func(node *corev1.Node) bool {
				return stateOf(node).Faulty() && stateOf(node)[nodestate.DesiredConfig] == "bad" && p.target() == "bad"
			})
			redirected, fresh := p.next("")
			for _, node := range append(redirected, fresh...) {
				node.Annotations[nodestate.DesiredConfig] = p.target()
			}
			away := slices.DeleteFunc(slices.Clone(p.nodes), func(node *corev1.Node) bool { return !stateOf(node).InFlight() })
			if len(away) > int(allowed) || len(fresh) > 0 && (failedOnTarget || p.Spec.Paused) {
				t.Fatalf("started %q; away are %q", names(fresh), names(away))
			}
		}
		work := func(node *corev1.Node) {
			switch state := node.Annotations; state[nodestate.DesiredConfig] {
			case "bad":
				state[nodestate.Phase] = nodestate.Degraded
			case "drifting": // It is applied, and only then does a service alter it.
				state[nodestate.Phase], state[nodestate.CurrentConfig] = nodestate.Degraded, "drifting"
			default:
				state[nodestate.Phase], state[nodestate.CurrentConfig] = nodestate.Done, state[nodestate.DesiredConfig]
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"control": control,
			"work":    func(t *rapid.T) { work(rapid.SampledFrom(p.nodes).Draw(t, "node")) },
			"pause":   func(*rapid.T) { p.Spec.Paused = !p.Spec.Paused },
			"retarget": func(t *rapid.T) {
				p.Spec.Configuration.Name = rapid.SampledFrom([]string{"old", "new", "bad", "drifting"}).Draw(t, "target")
			},
		})

		p.Spec.Paused, p.Spec.Configuration.Name = false, rapid.SampledFrom([]string{"old", "new"}).Draw(t, "last target")
		for range 2 * len(p.nodes) {
			control(t)
			for _, node := range p.nodes {
				work(node)
			}
		}
		if p.tally(nil, nil); p.Status.Configuration.Name != p.target() || int(p.Status.ReadyMachineCount) != len(p.nodes) || p.Status.DegradedMachineCount > 0 {
			t.Fatalf("it ended with %+v", p.Status)
		}
	})
}
