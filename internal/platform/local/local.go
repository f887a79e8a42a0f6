// Package local runs clusters on this machine, with a system container for each node.
//
// This package is the platform as the rest of Slipway sees it. Of those below it:
//
//	plan        names and addresses, shared by all the others
//	image       builds the nodes' root filesystem
//	nodeconfig  what masters and workers run
//	hub, hubd   the two ends of a cluster's one process on the host
//	nodeinit    a node's first process
//	bootkube    the bootstrap node's program
package local

import (
	"encoding/json"
	"errors"

	ignition "github.com/coreos/ignition/v2/config/v3_2/types"

	"slipway/internal/bootstrap"
	"slipway/internal/manifests"
	"slipway/internal/pki"
	"slipway/internal/platform"
	"slipway/internal/platform/local/image"
	"slipway/internal/platform/local/nodeconfig"
	"slipway/internal/platform/local/plan"
	"slipway/internal/platform/local/seed"
)

// Platform is the local platform.
type Platform struct{}

var _ interface {
	platform.Platform
	platform.Provisioner
	platform.Milestones
} = Platform{}

const bootkubeUnit = `[Unit]
Description=Bootstrap the cluster
ConditionPathExists=!` + seed.Done + `

[Service]
ExecStart=` + image.NodeProgram + ` bootkube
Restart=on-failure
RestartSec=5

[Install]
WantedBy=multi-user.target
`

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

// Bootstrap makes a bootstrap node that runs package bootkube.
func (Platform) Bootstrap(cluster platform.Cluster) (platform.Bootstrap, error) {
	shape, errPlan := planOf(cluster)
	known, errFacts := factsOf(cluster)
	if err := errors.Join(errPlan, errFacts); err != nil {
		return platform.Bootstrap{}, err
	}
	secrets, errSeed := seedOf(cluster, shape, known)
	inside, errInside := nodeconfig.AdminKubeconfig(shape, cluster.PKI, shape.InternalAPI())
	outside, errOutside := nodeconfig.AdminKubeconfig(shape, cluster.PKI, "https://"+known.API.String())

	config := bootstrap.Config()
	config.Storage.Files = []ignition.File{bootstrap.File(seed.File, 0o600, secrets), bootstrap.File(seed.Kubeconfig, 0o600, inside)}
	config.Systemd.Units = []ignition.Unit{bootstrap.Unit("bootkube.service", bootkubeUnit, true)}
	if keys := cluster.Config.SSHKeys(); len(keys) > 0 {
		config.Passwd.Users = []ignition.PasswdUser{bootstrap.CoreUser(keys...)}
	}
	return platform.Bootstrap{Ignition: config, Kubeconfig: outside}, errors.Join(errSeed, errInside, errOutside)
}

func seedOf(cluster platform.Cluster, shape plan.Plan, known facts) ([]byte, error) {
	pullSecret, err := manifests.EffectivePullSecret(cluster.Documents)
	if err != nil {
		return nil, err
	}
	pools := map[plan.Role]seed.Pool{}
	for _, pool := range plan.Pools {
		credentials, err := nodeconfig.Credentials(shape, pool, cluster.PKI, pullSecret)
		if err != nil {
			return nil, err
		}
		pools[pool] = seed.Pool{Token: known.Tokens[pool], Credentials: credentials}
	}
	return json.Marshal(seed.Seed{
		Plan: shape, ConfigServer: cluster.PKI[pki.ConfigServer], Pools: pools,
		RootCA: cluster.PKI.Bundle(pki.RootCA), APIServingCA: cluster.PKI.Bundle(nodeconfig.ServingSigner),
	})
}
