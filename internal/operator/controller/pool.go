package controller

import (
	"cmp"
	"fmt"
	"slices"

	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"slipway/internal/kube"
	"slipway/internal/machineconfig"
	"slipway/internal/machineconfig/nodestate"
	"slipway/internal/operator/membership"
)

// pool is a MachineConfigPool with its nodes. Its methods are the rules of a roll-out, and call nothing.
type pool struct {
	*mcfgv1.MachineConfigPool
	nodes []*corev1.Node
	// disputes name the nodes that another custom pool selects too. They are in neither.
	disputes []string
}

// group gives each node to one pool. A master can be in no other than master, and a custom pool outranks worker.
func group(objects []*mcfgv1.MachineConfigPool, nodes []*corev1.Node) []*pool {
	rank := func(p *pool) int { return map[string]int{machineconfig.Master: -1, machineconfig.Worker: 1}[p.Name] }
	var pools []*pool
	selects := map[*pool]func(map[string]string) bool{}
	for _, object := range objects {
		p := &pool{MachineConfigPool: object}
		pools, selects[p] = append(pools, p), machineconfig.HasNode(object)
	}
	slices.SortFunc(pools, func(a, b *pool) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(a.Name, b.Name)) })
	for _, node := range oldestFirst(slices.Clone(nodes)) {
		switch claims := slices.DeleteFunc(slices.Clone(pools), func(p *pool) bool {
			return !selects[p](node.Labels) || membership.IsMaster(node) != (p.Name == machineconfig.Master)
		}); {
		case len(claims) > 1 && rank(claims[0]) == rank(claims[1]):
			dispute := fmt.Sprintf("Node %s is selected by both %s and %s", node.Name, claims[0].Name, claims[1].Name)
			claims[0].disputes, claims[1].disputes = append(claims[0].disputes, dispute), append(claims[1].disputes, dispute)
		case len(claims) > 0:
			claims[0].nodes = append(claims[0].nodes, node)
		}
	}
	return pools
}

func stateOf(node *corev1.Node) nodestate.State { return node.Annotations }

func ready(node *corev1.Node) bool {
	return kube.NodeReady(*node) && !node.Spec.Unschedulable && !slices.ContainsFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool {
		return c.Status == corev1.ConditionTrue && (c.Type == corev1.NodeDiskPressure || c.Type == corev1.NodeNetworkUnavailable)
	})
}

// available nodes are in service and at rest. One with drift is, since the next config may be its cure.
func available(node *corev1.Node) bool {
	state := stateOf(node)
	return ready(node) && state.Known() && !state.InFlight() && state[nodestate.Phase] != nodestate.Working
}

func (p *pool) target() string { return p.Spec.Configuration.Name }

// waiting reports whether a node has yet to be given the target.
func (p *pool) waiting(node *corev1.Node) bool {
	state := stateOf(node)
	return p.target() != "" && !p.Spec.Paused && state.Known() && state[nodestate.DesiredConfig] != p.target()
}

// failure is a node on which the target has failed, or nil.
func (p *pool) failure() *corev1.Node {
	for _, node := range p.nodes {
		if state := stateOf(node); state.Faulty() && state.InFlight() && state[nodestate.DesiredConfig] == p.target() {
			return node
		}
	}
	return nil
}

// budget is how many nodes may be unavailable. For masters it is always one, which etcd can spare.
func (p *pool) budget() int {
	if p.Name == machineconfig.Master {
		return 1
	}
	// The schema admits only what can be scaled.
	budget, _ := intstr.GetScaledValueFromIntOrPercent(intstr.ValueOrDefault(p.Spec.MaxUnavailable, intstr.FromInt32(1)), len(p.nodes), false)
	return max(1, budget)
}

// next returns the nodes to give the target to now. leader is the node that runs this code, and goes last.
//
// Those that are already away on another config get it at no cost to the
// budget. That is how deleting a bad MachineConfig heals the nodes that it has failed on.
func (p *pool) next(leader string) (redirected, fresh []*corev1.Node) {
	capacity := p.budget()
	for _, node := range p.nodes {
		if !available(node) {
			capacity--
		}
		if p.waiting(node) && stateOf(node).InFlight() {
			redirected = append(redirected, node)
		} else if p.waiting(node) && available(node) {
			fresh = append(fresh, node)
		}
	}
	if p.failure() != nil {
		// Only a return to the config that a node has is safe now.
		return slices.DeleteFunc(redirected, func(node *corev1.Node) bool { return stateOf(node)[nodestate.CurrentConfig] != p.target() }), nil
	}
	place := func(node *corev1.Node) string { // one zone at a time; "~" sorts after any label value
		if node.Name == leader {
			return "~~"
		}
		return cmp.Or(node.Labels[corev1.LabelTopologyZone], "~")
	}
	slices.SortStableFunc(fresh, func(a, b *corev1.Node) int { return cmp.Compare(place(a), place(b)) })
	return redirected, fresh[:min(len(fresh), max(0, capacity))]
}
