package none

import (
	"cmp"
	"slices"

	ignition "github.com/coreos/ignition/v2/config/v3_2/types"

	"slipway/internal/bootstrap"
	"slipway/internal/bootstrap/openshift"
	"slipway/internal/manifests"
	"slipway/internal/platform"
)

// Bootstrap renders the bootstrap node's programs, and the data that they read.
func (p Platform) Bootstrap(cluster platform.Cluster) (platform.Bootstrap, error) {
	specs, specsErr := p.Certificates(cluster)
	settings, settingsErr := nodeSettings(cluster)
	if err := cmp.Or(specsErr, settingsErr); err != nil {
		return platform.Bootstrap{}, err
	}
	config, configErr := openshift.Config(settings)
	tls, tlsErr := tlsFiles(cluster.PKI, specs)
	tokenKey, tokenKeyErr := tokenKeyFiles(cluster.TokenKey)
	auth, authErr := authFiles(cluster)
	overrides, overridesErr := overrideFiles(cluster.Documents)
	sshKey, sshErr := cluster.PKI[bootstrapSSH].SSHAuthorizedKey()
	admin, adminErr := kubeconfig(cluster, manifests.APIHost(cluster.Config), "admin", adminClient, servingSigners...).YAML()

	config.Storage.Files = slices.Concat(config.Storage.Files, overrides, auth, tls, tokenKey)
	config.Passwd.Users = []ignition.PasswdUser{bootstrap.CoreUser(append(cluster.Config.SSHKeys(), sshKey)...)}
	return platform.Bootstrap{Ignition: config, Kubeconfig: admin}, cmp.Or(configErr, tlsErr, tokenKeyErr, authErr, overridesErr, sshErr, adminErr)
}

// nodeSettings come from the manifests where they can, so that the node pulls images as the cluster will.
func nodeSettings(cluster platform.Cluster) (openshift.Settings, error) {
	facts, factsErr := factsOf(cluster)
	network, networkErr := manifests.EffectiveNetwork(cluster.Documents)
	pullSecret, pullSecretErr := manifests.EffectivePullSecret(cluster.Documents)
	mirrors, mirrorsErr := manifests.EffectiveMirrors(cluster.Documents)
	proxy, proxyErr := manifests.EffectiveProxy(cluster.Documents)
	trusted, trustedErr := manifests.EffectiveTrustBundle(cluster.Documents)
	if err := cmp.Or(factsErr, networkErr, pullSecretErr, mirrorsErr, proxyErr, trustedErr); err != nil {
		return openshift.Settings{}, err
	}
	settings := openshift.Settings{
		ReleaseImage: cluster.Release.Image, Version: cluster.Release.Version,
		APIHost: manifests.APIHost(cluster.Config), InternalAPIHost: manifests.InternalAPIHost(cluster.Config),
		NodeIP: facts.BootstrapNodeIP, IPv6Primary: network.APIServiceIP().Is6(),
		PullSecret: pullSecret, Mirrors: mirrors, Proxy: proxy, TrustBundle: trusted, FIPS: cluster.Config.FIPS,
	}
	if cluster.InPlace {
		settings.InstallationDisk = cluster.Config.BootstrapInPlace.InstallationDisk
	}
	return settings, nil
}
