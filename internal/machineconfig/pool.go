package machineconfig

import (
	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
)

// The pools that a cluster creates by itself.
const (
	Master  = "master"
	Worker  = "worker"
	Arbiter = "arbiter"
)

// IsBuiltIn reports whether a cluster creates a pool of this name by itself.
func IsBuiltIn(pool string) bool { return pool == Master || pool == Worker || pool == Arbiter }

// Pool returns the usual definition of a pool: it selects the MachineConfigs of
// its own role and, if it is a custom pool, the workers' too.
func Pool(name string) *mcfgv1.MachineConfigPool {
	pool := &mcfgv1.MachineConfigPool{
		TypeMeta:   metav1.TypeMeta{APIVersion: mcfgv1.GroupVersion.String(), Kind: "MachineConfigPool"},
		ObjectMeta: metav1.ObjectMeta{Name: name},
	}
	pool.Spec.NodeSelector = &metav1.LabelSelector{MatchLabels: map[string]string{"node-role.kubernetes.io/" + name: ""}}
	if !IsBuiltIn(name) {
		pool.Spec.MachineConfigSelector = &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{
			{Key: RoleLabel, Operator: metav1.LabelSelectorOpIn, Values: []string{Worker, name}},
		}}
		return pool
	}
	pool.Labels = map[string]string{mcfgv1.GroupName + "/mco-built-in": "", "pools.operator." + mcfgv1.GroupName + "/" + name: ""}
	pool.Spec.MachineConfigSelector = &metav1.LabelSelector{MatchLabels: map[string]string{RoleLabel: name}}
	return pool
}

// matcher is the operator's reading of a label selector: one that is empty or
// malformed selects nothing, where Kubernetes would have an empty one select all.
func matcher(selector *metav1.LabelSelector) labels.Selector {
	parsed, err := metav1.LabelSelectorAsSelector(selector)
	if err != nil || parsed.Empty() {
		return labels.Nothing()
	}
	return parsed
}

// HasNode returns a test of whether a pool's selector matches a node's labels.
func HasNode(pool *mcfgv1.MachineConfigPool) func(nodeLabels map[string]string) bool {
	selector := matcher(pool.Spec.NodeSelector)
	return func(nodeLabels map[string]string) bool { return selector.Matches(labels.Set(nodeLabels)) }
}

// Select returns the configs that a pool's selector matches.
func Select(pool *mcfgv1.MachineConfigPool, configs []Config) []Config {
	selector := matcher(pool.Spec.MachineConfigSelector)
	var selected []Config
	for i := range configs { // A Config is large, and most may be other pools'.
		if selector.Matches(labels.Set(configs[i].Object.Labels)) {
			selected = append(selected, configs[i])
		}
	}
	return selected
}
