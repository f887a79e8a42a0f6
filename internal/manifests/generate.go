package manifests

import (
	"slices"

	"slipway/internal/installconfig"
	"slipway/internal/pki"
	"slipway/internal/release"
)

// The files that a release's bootstrap programs open by name.
const (
	ClusterConfigPath  = "manifests/cluster-config.yaml"
	ClusterVersionPath = "manifests/cvo-overrides.yaml"
	DNSPath            = "manifests/cluster-dns-02-config.yml"
	FeatureGatePath    = "openshift/99_feature-gate.yaml"
	InfrastructurePath = "manifests/cluster-infrastructure-02-config.yml"
	NetworkPath        = "manifests/cluster-network-02-config.yml"
	ProxyPath          = "manifests/cluster-proxy-01-config.yaml"
	PullSecretPath     = "manifests/openshift-config-secret-pull-secret.yaml"
	TrustBundlePath    = "manifests/user-ca-bundle-config.yaml"
)

// Input is all that the manifests are made from.
type Input struct {
	Config    *installconfig.Config
	InfraID   string
	ClusterID string
	Release   release.Release
	Installer Installer
	// PKI holds the shared pairs.
	PKI           pki.Set
	KubeadminHash []byte
	// Pointers holds each pool's pointer config.
	Pointers map[string]Pointer
	Derived  Derived
	Cloud    Cloud
}

// Installer says what made the manifests, for the cluster's telemetry.
type Installer struct{ Version, Invoker string }

// Pointer is a pool's effective pointer config.
type Pointer struct {
	JSON []byte
	// Additions is an Ignition config of what the user put on the machines through it, if anything.
	Additions []byte
}

// Generate makes the manifests.
func Generate(in Input) ([]Manifest, error) {
	embedded, err := clusterConfig(in.Config, in.Derived.Network)
	if err != nil {
		return nil, err
	}
	certificates, err := configServerCertificates(in.PKI)
	if err != nil {
		return nil, err
	}
	pools, err := machinePools(in.Config, in.Pointers)
	if err != nil {
		return nil, err
	}
	always := []Manifest{
		embedded,
		clusterVersion(in.Config, in.ClusterID, in.Release),
		dns(in.Config, in.Cloud),
		featureGate(in.Config),
		infrastructure(in.Config, in.InfraID, in.Derived.InfrastructureTopology, in.Cloud),
		ingress(in.Config, in.Cloud),
		network(in.Config),
		proxy(in.Config, in.Derived.Proxy),
		scheduler(in.Config),
		cloudConfig(),
		installerRecord(in.Installer),
		kubeadmin(in.KubeadminHash),
	}
	return slices.Concat(
		always, certificates, pools, in.Cloud.manifests(),
		pullSecret(in.Config), trustBundle(in.Config), mirrors(in.Config), networkOperator(in.Config), fencing(in.Config),
	), nil
}
