package bootkube

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	certificatesv1 "k8s.io/api/certificates/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway/internal/kube"
	"slipway/internal/platform/local/plan"
)

// doorkeeper lets the expected nodes into the cluster, and gives them their roles.
type doorkeeper struct {
	api                *kube.Client
	plan               plan.Plan
	mastersSchedulable bool
	refused            map[string]bool
}

// round does what can be done now, and returns nil once every member has joined.
func (d *doorkeeper) round(ctx context.Context) error {
	list, err := kube.Get[corev1.NodeList](ctx, d.api, kube.Nodes)
	if err != nil {
		return err
	}
	registered := map[string]corev1.Node{}
	for _, node := range list.Items {
		registered[node.Name] = node
	}
	serving, err := d.approve(ctx, registered)
	if err != nil {
		return err
	}
	var missing []string
	for _, member := range d.plan.Members() {
		node, found := registered[member.Name]
		if !found || d.assignRole(ctx, member, node) != nil || !serving[member.Name] {
			missing = append(missing, member.Name)
		}
	}
	if len(missing) > 0 {
		return fmt.Errorf("nodes that have not joined: %s", strings.Join(missing, ", "))
	}
	return nil
}

// approve grants the requests that are in order, and returns the nodes that have their serving certificate.
func (d *doorkeeper) approve(ctx context.Context, registered map[string]corev1.Node) (map[string]bool, error) {
	requests, err := kube.Get[certificatesv1.CertificateSigningRequestList](ctx, d.api, kube.SigningRequests)
	if err != nil {
		return nil, err
	}
	serving := map[string]bool{}
	for _, request := range requests.Items {
		node, objection := vet(d.plan, request.Spec)
		forServing := request.Spec.SignerName == certificatesv1.KubeletServingSignerName
		if _, joined := registered[node.Name]; objection == nil && joined && !forServing {
			objection = errors.New("the node has already joined") // every node holds the credential that asks
		}
		switch {
		case len(request.Status.Conditions) > 0:
			serving[node.Name] = serving[node.Name] || objection == nil && len(request.Status.Certificate) > 0
		case objection == nil:
			request.Status.Conditions = []certificatesv1.CertificateSigningRequestCondition{{
				Type: certificatesv1.CertificateApproved, Status: corev1.ConditionTrue,
				Reason: "ExpectedNode", Message: "The bootstrap node expects " + node.Name + ".",
			}}
			if err := kube.Update(ctx, d.api, kube.SigningRequests+"/"+request.Name+"/approval", request); err != nil {
				return nil, err
			}
			slog.Info("Approved a signing request", "node", node.Name, "signer", request.Spec.SignerName)
		case !d.refused[request.Name]:
			d.refused[request.Name] = true
			slog.Warn("Left a signing request pending", "name", request.Name, "reason", objection)
		}
	}
	return serving, nil
}

// assignRole does what a kubelet may not do for its own node.
func (d *doorkeeper) assignRole(ctx context.Context, member plan.Node, node corev1.Node) error {
	if _, assigned := node.Labels[kube.RoleLabel(string(member.Role))]; assigned {
		return nil
	}
	roles := []string{string(member.Role)}
	if member.Role == plan.Master {
		roles = append(roles, "control-plane")
		if d.mastersSchedulable {
			roles = append(roles, string(plan.Worker))
			node.Spec.Taints = slices.DeleteFunc(node.Spec.Taints, func(taint corev1.Taint) bool {
				return taint.Key == kube.RoleLabel(string(plan.Master))
			})
		}
	}
	for _, role := range roles {
		metav1.SetMetaDataLabel(&node.ObjectMeta, kube.RoleLabel(role), "")
	}
	node.Spec.PodCIDR = member.Pods.String()
	return kube.Update(ctx, d.api, kube.Nodes+"/"+node.Name, node)
}
