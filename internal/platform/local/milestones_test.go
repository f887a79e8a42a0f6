package local

import (
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway/internal/platform/local/hub"
)

func TestOnlyThisBootCounts(t *testing.T) {
	started := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	nodes := []corev1.Node{{ObjectMeta: metav1.ObjectMeta{Name: "worker-0"}, Status: corev1.NodeStatus{
		NodeInfo:   corev1.NodeSystemInfo{BootID: "first"},
		Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}},
	}}}
	var pods []corev1.Pod
	for _, app := range systemApps {
		pods = append(pods, corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{"k8s-app": app}},
			Spec:       corev1.PodSpec{NodeName: "worker-0"},
			Status: corev1.PodStatus{
				Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}},
				ContainerStatuses: []corev1.ContainerStatus{
					{State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: metav1.NewTime(started)}}},
				},
			},
		})
	}
	for want, boot := range map[string]hub.Boot{
		"":                            {ID: "first", Started: started.Add(500 * time.Millisecond)}, // the API drops fractions
		"is stopped":                  {ID: "first", Started: started, Ended: true},
		"is not Ready":                {ID: "second", Started: started},
		"has no ready kube-proxy pod": {ID: "first", Started: started.Add(time.Minute)},
	} {
		if got := problemOf("worker-0", boot, nodes, pods); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
