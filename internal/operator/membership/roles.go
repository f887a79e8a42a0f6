package membership

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway/internal/kube"
	"slipway/internal/platform/local/plan"
)

var (
	masterLabel = kube.RoleLabel(string(plan.Master))
	workerLabel = kube.RoleLabel(string(plan.Worker))
)

// IsMaster goes by a node's role label.
func IsMaster(node *corev1.Node) bool { return metav1.HasLabel(node.ObjectMeta, masterLabel) }

// Assign gives a node what its kubelet may not give it, and reports whether that changed anything.
// A worker gets its role only once, since users take it away to move the node to another pool.
func Assign(node *corev1.Node, member plan.Node, mastersSchedulable bool) bool {
	before := node.DeepCopy()
	label := func(name string) { metav1.SetMetaDataLabel(&node.ObjectMeta, name, "") }
	if node.Spec.PodCIDR == "" {
		node.Spec.PodCIDR = member.Pods.String()
		label(kube.RoleLabel(string(member.Role)))
	}
	if member.Role == plan.Master {
		label(masterLabel)
		label(kube.RoleLabel("control-plane"))
		SetTaint(node, corev1.Taint{Key: masterLabel, Effect: corev1.TaintEffectNoSchedule}, !mastersSchedulable)
		delete(node.Labels, workerLabel)
		if mastersSchedulable {
			label(workerLabel)
		}
	}
	return !equality.Semantic.DeepEqual(before, node)
}

// SetTaint adds a taint to a node or removes it, and reports whether that changed anything.
func SetTaint(node *corev1.Node, taint corev1.Taint, wanted bool) bool {
	matches := func(other corev1.Taint) bool { return taint.MatchTaint(&other) }
	switch has := slices.ContainsFunc(node.Spec.Taints, matches); {
	case has == wanted:
		return false
	case wanted:
		node.Spec.Taints = append(slices.Clone(node.Spec.Taints), taint)
	default:
		node.Spec.Taints = slices.DeleteFunc(slices.Clone(node.Spec.Taints), matches)
	}
	return true
}
