package openshift

import (
	"context"
	"fmt"
	"strings"

	certificatesv1 "k8s.io/api/certificates/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"slipway/internal/kube"
)

const installConfigPath = "/api/v1/namespaces/kube-system/configmaps/cluster-config-v1"

// nodes is how a cluster's machines stand. What could not be read is left empty.
type nodes struct {
	// expected is what the install-config asked for.
	expected int
	ready    int
	notReady []string
	// pending names the kubelets' certificate signing requests that nobody has decided on.
	pending []string
}

// MissingNodes says, a line each, what the cluster lacks of the nodes that its install-config asked for.
func (c Cluster) MissingNodes(ctx context.Context) []string {
	if n := c.readNodes(ctx); n.ready < n.expected || len(n.notReady)+len(n.pending) > 0 {
		return n.summary()
	}
	return nil
}

func (c Cluster) readNodes(ctx context.Context) nodes {
	list, err := kube.Get[corev1.NodeList](ctx, c.API, kube.Nodes)
	if err != nil {
		return nodes{}
	}
	n := nodes{expected: c.expectedNodes(ctx), pending: c.pendingRequests(ctx)}
	for _, node := range list.Items {
		if kube.NodeReady(node) {
			n.ready++
		} else {
			n.notReady = append(n.notReady, node.Name)
		}
	}
	return n
}

// expectedNodes reads the cluster's copy of the install-config, since openshift-install deletes the user's.
func (c Cluster) expectedNodes(ctx context.Context) int {
	type pool struct{ Replicas int }
	var config struct {
		ControlPlane, Arbiter pool
		Compute               []pool
	}
	configMap, err := kube.Get[corev1.ConfigMap](ctx, c.API, installConfigPath)
	if err != nil || yaml.Unmarshal([]byte(configMap.Data["install-config"]), &config) != nil {
		return 0
	}
	expected := config.ControlPlane.Replicas + config.Arbiter.Replicas
	for _, pool := range config.Compute {
		expected += pool.Replicas
	}
	return expected
}

func (c Cluster) pendingRequests(ctx context.Context) []string {
	requests, _ := kube.Get[certificatesv1.CertificateSigningRequestList](ctx, c.API, kube.SigningRequests)
	var pending []string
	for _, request := range requests.Items {
		signer := request.Spec.SignerName
		fromKubelet := signer == certificatesv1.KubeAPIServerClientKubeletSignerName || signer == certificatesv1.KubeletServingSignerName
		if fromKubelet && len(request.Status.Conditions) == 0 {
			pending = append(pending, request.Name)
		}
	}
	return pending
}

func (n nodes) summary() []string {
	var lines []string
	if joined := n.ready + len(n.notReady); n.expected > 0 {
		lines = append(lines, fmt.Sprintf("Nodes: %d expected, %d joined, %d Ready", n.expected, joined, n.ready)+except(n.notReady))
	} else if joined > 0 {
		lines = append(lines, fmt.Sprintf("Nodes: %d joined, %d Ready", joined, n.ready)+except(n.notReady))
	}
	if len(n.pending) > 0 {
		lines = append(lines, fmt.Sprintf(`Pending certificate requests: %s; check that they come from your nodes, and run "oc adm certificate approve NAME"`,
			strings.Join(n.pending, ", ")))
	}
	return lines
}
