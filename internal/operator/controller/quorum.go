package controller

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"

	"slipway/internal/health"
	"slipway/internal/operator/membership"
	"slipway/internal/platform/local/nodeconfig"
)

var prober = health.NewProber(nil)

// checkQuorum returns nil if the control plane can spare a node. It asks the
// other masters themselves: the API shows a node as Ready for a while after it has gone.
func (c cluster) checkQuorum(ctx context.Context, leaving *corev1.Node, nodes []*corev1.Node) error {
	if !membership.IsMaster(leaving) {
		return nil
	}
	for _, node := range nodes {
		if node.Name != leaving.Name && membership.IsMaster(node) && stateOf(node).Drained() {
			return fmt.Errorf("etcd cannot spare it while %s is being updated", node.Name)
		}
	}
	shape, err := c.plan(ctx)
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	for _, master := range shape.MasterNodes() {
		if master.Name != leaving.Name && prober.Check(ctx, nodeconfig.APIHealth(master.Address)) != nil {
			return fmt.Errorf("etcd cannot spare it while %s is not healthy", master.Name)
		}
	}
	return err
}
