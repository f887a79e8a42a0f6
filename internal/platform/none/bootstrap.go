package none

import (
	"cmp"
	"slices"

	ignition "github.com/coreos/ignition/v2/config/v3_2/types"

	"slipway/internal/bootstrap"
	"slipway/internal/document"
	"slipway/internal/manifests"
	"slipway/internal/platform"
)

// Bootstrap renders the data that a release's bootstrap programs read.
func (p Platform) Bootstrap(cluster platform.Cluster) (platform.Bootstrap, error) {
	specs, err := p.Certificates(cluster)
	if err != nil {
		return platform.Bootstrap{}, err
	}
	tls, tlsErr := tlsFiles(cluster.PKI, specs)
	auth, authErr := authFiles(cluster)
	overrides, overridesErr := overrideFiles(cluster.Documents)
	registry, registryErr := registryFiles(cluster.Documents)
	sshKey, sshErr := cluster.PKI[bootstrapSSH].SSHAuthorizedKey()
	admin, adminErr := kubeconfig(cluster, manifests.APIHost(cluster.Config), "admin", adminClient, servingSigners...).YAML()

	config := bootstrap.Config()
	config.Storage.Files = slices.Concat(registry, overrides, auth, tls)
	config.Passwd.Users = []ignition.PasswdUser{bootstrap.CoreUser(append(cluster.Config.SSHKeys(), sshKey)...)}
	return platform.Bootstrap{
		Ignition:   config,
		Kubeconfig: admin,
		Warning: "This bootstrap.ign cannot boot an OpenShift release yet: " +
			"it holds the manifests, certificates and credentials, but not the programs that start the control plane.",
	}, cmp.Or(tlsErr, authErr, overridesErr, registryErr, sshErr, adminErr)
}

// registryFiles lets the bootstrap node pull images with the credentials and trust that the cluster will have.
func registryFiles(documents document.Set) ([]ignition.File, error) {
	pullSecret, err := manifests.EffectivePullSecret(documents)
	if err != nil {
		return nil, err
	}
	trusted, err := manifests.EffectiveTrustBundle(documents)
	return []ignition.File{
		bootstrap.File("/root/.docker/config.json", 0o600, pullSecret),
		bootstrap.File("/etc/pki/ca-trust/source/anchors/ca.crt", 0o600, []byte(trusted)),
	}, err
}
