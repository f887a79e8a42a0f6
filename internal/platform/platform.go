// Package platform says what a place to run clusters must provide. Each
// package below this one is such a place.
package platform

import (
	"context"
	"encoding/json"

	ignition "github.com/coreos/ignition/v2/config/v3_2/types"

	"slipway/internal/diag"
	"slipway/internal/document"
	"slipway/internal/installconfig"
	"slipway/internal/pki"
	"slipway/internal/release"
)

// TokenKeyPath is where ccoctl's users put the key that is to sign bound service-account tokens.
const TokenKeyPath = "tls/bound-service-account-signing-key.key"

// Identity tells a cluster from all others, even those of the same name.
type Identity struct {
	InfraID   string `json:"infraID"`
	ClusterID string `json:"clusterID"`
}

// Cluster is all that is settled about a cluster. Its fields fill in from top
// to bottom as the assets are made.
type Cluster struct {
	Config *installconfig.Config
	// Release is what the machines are to run. A local cluster has none.
	Release release.Release
	// InPlace says that the only master is its own bootstrap node.
	InPlace bool
	// TokenKey is the text of the user's file at TokenKeyPath, or nil if there is none.
	TokenKey []byte
	// Offline keeps Discover from the network and from credentials.
	Offline bool
	// BootImages returns the release's CoreOS stream metadata, as JSON. It is for Discover, and quick from the second run on.
	BootImages func(context.Context) ([]byte, error)
	Identity
	// Facts is what Discover returned, in the platform's own format.
	Facts json.RawMessage
	// Documents are the effective manifests: ours as the user left them, and the user's own.
	Documents document.Set
	// Metadata is what a Cloud returned under that name, or what openshift-install wrote in its place.
	Metadata json.RawMessage
	// PKI holds the pairs that all platforms share and those that Certificates asked for.
	PKI pki.Set
}

// Platform is the part of a cluster's assets that depends on where it runs.
// Only Discover may look at the world; the other methods are pure.
type Platform interface {
	// Discover gathers the facts that rendering needs. The cluster holds those
	// of the last run, if there was one.
	Discover(ctx context.Context, cluster Cluster) (json.RawMessage, error)
	// ConfigServerToken is what a machine of the pool presents to the config
	// server as a bearer token. It is empty where the server asks for none.
	ConfigServerToken(cluster Cluster, pool string) (string, error)
	// Check finds what in the effective documents cannot work here.
	Check(cluster Cluster) diag.List
	// Certificates lists the keys and certificates that Bootstrap needs.
	Certificates(cluster Cluster) ([]pki.Spec, error)
	// Bootstrap renders the platform's share of the assets that boot a cluster.
	Bootstrap(cluster Cluster) (Bootstrap, error)
}

// SlowKeys is a Platform whose keys take so long to make that they are begun while the manifests are.
type SlowKeys interface {
	// Keys foretells what Certificates will list. The names and key types must be right; a certificate can be issued again.
	Keys(config *installconfig.Config) []pki.Spec
}

// Bootstrap is a platform's share of the assets that boot a cluster.
type Bootstrap struct {
	// Ignition is bootstrap.ign, apart from the manifests.
	Ignition ignition.Config
	// Kubeconfig is the administrator's.
	Kubeconfig []byte
}
