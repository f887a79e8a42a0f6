// Package seed is what the host tells a local cluster's bootstrap node, in bootstrap.ign, besides the manifests.
package seed

import (
	ignition "github.com/coreos/ignition/v2/config/v3_5/types"

	"slipway/internal/pki"
	"slipway/internal/platform/local/plan"
)

// Paths on the bootstrap node. All but File are as on an OpenShift one.
const (
	Dir        = "/opt/openshift"
	File       = Dir + "/slipway-seed.json"
	Kubeconfig = Dir + "/auth/kubeconfig"
	// Done exists once the bootstrap is complete.
	Done = Dir + "/.bootkube.done"
)

// Seed is the contents of File.
type Seed struct {
	Plan         plan.Plan `json:"plan"`
	ConfigServer pki.Pair  `json:"configServer"`
	// RootCA signed that pair, and APIServingCA the API servers'.
	RootCA       []byte             `json:"rootCA"`
	APIServingCA []byte             `json:"apiServingCA"`
	Pools        map[plan.Role]Pool `json:"pools"`
}

// Pool holds the secrets of a pool.
type Pool struct {
	// Token is what its machines present to the config server.
	Token string `json:"token"`
	// Credentials are merged into its rendered config.
	Credentials ignition.Config `json:"credentials"`
}
