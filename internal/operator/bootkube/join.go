package bootkube

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	certificatesv1 "k8s.io/api/certificates/v1"
	corev1 "k8s.io/api/core/v1"

	"slipway/internal/kube"
	"slipway/internal/operator/membership"
	"slipway/internal/platform/local/plan"
)

// doorkeeper lets the expected nodes into the cluster, and gives them their roles.
type doorkeeper struct {
	api                *kube.Client
	plan               plan.Plan
	mastersSchedulable bool
	// awaited are the members that have yet to join.
	awaited []plan.Node
	// refused names the requests that have been logged as such.
	refused map[string]bool
}

func newDoorkeeper(api *kube.Client, cluster plan.Plan, mastersSchedulable bool) *doorkeeper {
	return &doorkeeper{api, cluster, mastersSchedulable, cluster.Members(), map[string]bool{}}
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
	if err := d.approve(ctx, registered); err != nil {
		return err
	}
	var missing []string
	d.awaited = slices.DeleteFunc(d.awaited, func(member plan.Node) bool {
		node, found := registered[member.Name]
		joined := found && d.assignRole(ctx, member, node) == nil && d.api.Check(ctx, kube.KubeletHealth(member.Name)) == nil
		if !joined {
			missing = append(missing, member.Name)
		}
		return joined
	})
	if len(missing) > 0 {
		return fmt.Errorf("nodes that have not joined: %s", strings.Join(missing, ", "))
	}
	return nil
}

// approve grants the pending requests that are in order.
func (d *doorkeeper) approve(ctx context.Context, registered map[string]corev1.Node) error {
	requests, err := kube.Get[certificatesv1.CertificateSigningRequestList](ctx, d.api, kube.SigningRequests)
	if err != nil {
		return err
	}
	for _, request := range requests.Items {
		if !membership.Pending(&request) || d.refused[request.Name] {
			continue
		}
		node, objection := membership.Vet(d.plan, func(name string) bool { return registered[name].Name != "" }, request.Spec)
		if objection != nil {
			d.refused[request.Name] = true
			slog.Warn("Left a signing request pending", "name", request.Name, "reason", objection)
			continue
		}
		membership.Approve(&request, node)
		if err := kube.Update(ctx, d.api, kube.SigningRequests+"/"+request.Name+"/approval", request); err != nil {
			return err
		}
		slog.Info("Approved a signing request", "node", node.Name, "signer", request.Spec.SignerName)
	}
	return nil
}

func (d *doorkeeper) assignRole(ctx context.Context, member plan.Node, node corev1.Node) error {
	if !membership.Assign(&node, member, d.mastersSchedulable) {
		return nil
	}
	return kube.Update(ctx, d.api, kube.Nodes+"/"+node.Name, node)
}
