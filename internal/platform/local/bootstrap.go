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

// bootkubeUnit starts before the rest of its node, since all other nodes wait for it.
const bootkubeUnit = `[Unit]
Description=Bootstrap the cluster
DefaultDependencies=no
Conflicts=shutdown.target
Before=shutdown.target
ConditionPathExists=!` + seed.Done + `

[Service]
ExecStart=` + image.NodeProgram + ` bootkube
Restart=on-failure
RestartSec=5

[Install]
WantedBy=multi-user.target
`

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
