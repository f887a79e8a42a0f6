package kube

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// Paths of collections.
const (
	Nodes           = "/api/v1/nodes"
	SigningRequests = "/apis/certificates.k8s.io/v1/certificatesigningrequests"
)

// KubeletHealth is a path that can be read only once a node's kubelet has its serving certificate.
func KubeletHealth(node string) string { return Nodes + "/" + node + "/proxy/healthz" }

// RoleLabel is the label that gives a node a role.
func RoleLabel(role string) string { return "node-role.kubernetes.io/" + role }

// NodeReady reports whether a node's kubelet says that it can run pods.
func NodeReady(node corev1.Node) bool {
	return slices.ContainsFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool {
		return c.Type == corev1.NodeReady && c.Status == corev1.ConditionTrue
	})
}

// PodReady reports whether a pod receives its Services' traffic.
func PodReady(pod corev1.Pod) bool {
	return slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
	})
}
