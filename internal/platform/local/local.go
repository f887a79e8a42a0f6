// Package local runs clusters on this machine, with a system container for each node.
//
// This package is the platform as the rest of Slipway sees it. Of those below it:
//
//	plan        names and addresses, shared by all the others
//	image       builds the nodes' root filesystem
//	nodeconfig  what masters and workers run
//	seed        what the bootstrap node is told, and hands on to the operator
//	hub, hubd   the two ends of a cluster's one process on the host
//	nodeinit    a node's first process
//
// The hub is made of network, balancer, nameserver, egress and relay. What runs inside the cluster is in internal/operator.
package local

import (
	"slipway/internal/manifests"
	"slipway/internal/pki"
	"slipway/internal/platform"
	"slipway/internal/platform/local/nodeconfig"
	"slipway/internal/platform/local/plan"
)

// Platform is the local platform.
type Platform struct{}

var _ interface {
	platform.Platform
	platform.Provisioner
	platform.Milestones
} = Platform{}

// planOf takes the ranges from the Network manifest, so that edits there take effect.
func planOf(cluster platform.Cluster) (plan.Plan, error) {
	network, err := manifests.EffectiveNetwork(cluster.Documents)
	if err != nil {
		return plan.Plan{}, err
	}
	config := cluster.Config
	return plan.Plan{
		Name: config.Metadata.Name, InfraID: cluster.InfraID, Domain: config.Domain(),
		Masters: config.Masters(), Workers: config.Workers(),
		Machines: config.Networking.MachineNetwork[0].CIDR,
		Pods:     network.ClusterNetwork[0].CIDR, HostPrefix: network.ClusterNetwork[0].HostPrefix,
		Services: network.ServiceNetwork[0],
		Isolated: config.Platform.Local.Isolated,
	}, nil
}

// ConfigServerToken returns the pool's token.
func (Platform) ConfigServerToken(cluster platform.Cluster, pool string) (string, error) {
	known, err := factsOf(cluster)
	return known.Tokens[plan.Role(pool)], err
}

// Certificates lists what the control plane needs.
func (Platform) Certificates(cluster platform.Cluster) ([]pki.Spec, error) {
	shape, err := planOf(cluster)
	if err != nil {
		return nil, err
	}
	return nodeconfig.Certificates(shape), nil
}
