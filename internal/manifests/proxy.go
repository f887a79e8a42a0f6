package manifests

import (
	"slices"
	"strings"

	configv1 "github.com/openshift/api/config/v1"

	"slipway/internal/document"
	"slipway/internal/installconfig"
)

func proxy(config *installconfig.Config, status configv1.ProxyStatus) Manifest {
	return Manifest{
		Path:     ProxyPath,
		Required: true,
		Secret:   strings.Contains(status.HTTPProxy+status.HTTPSProxy, "@"), // A URL with a password.
		Object:   &configv1.Proxy{TypeMeta: configType("Proxy"), ObjectMeta: singleton, Spec: proxySpec(config), Status: status},
	}
}

func proxySpec(config *installconfig.Config) configv1.ProxySpec {
	var spec configv1.ProxySpec
	if proxy := config.Proxy; proxy != nil {
		spec = configv1.ProxySpec{HTTPProxy: proxy.HTTPProxy, HTTPSProxy: proxy.HTTPSProxy, NoProxy: proxy.NoProxy}
	}
	if config.AdditionalTrustBundle != "" && (config.Proxy != nil || config.AdditionalTrustBundlePolicy == installconfig.TrustAlways) {
		spec.TrustedCA.Name = trustBundleName
	}
	return spec
}

// proxyStatus is what nodes use until the network operator takes over: the
// spec, with everything inside the cluster exempt.
func proxyStatus(config *installconfig.Config, spec configv1.ProxySpec, network Network) configv1.ProxyStatus {
	if spec.HTTPProxy == "" && spec.HTTPSProxy == "" {
		return configv1.ProxyStatus{}
	}
	direct := []string{"localhost", "127.0.0.1", ".svc", ".cluster.local", InternalAPIHost(config)}
	for _, prefix := range network.ServiceNetwork {
		direct = append(direct, prefix.String())
	}
	for _, entry := range network.ClusterNetwork {
		direct = append(direct, entry.CIDR.String())
	}
	for _, entry := range config.Networking.MachineNetwork {
		direct = append(direct, entry.CIDR.String())
	}
	direct = append(direct, cloudDirect(config.Platform)...)
	direct = append(direct, strings.Fields(strings.ReplaceAll(spec.NoProxy, ",", " "))...)
	if slices.Contains(direct, "*") {
		direct = []string{"*"}
	}
	slices.Sort(direct)
	return configv1.ProxyStatus{HTTPProxy: spec.HTTPProxy, HTTPSProxy: spec.HTTPSProxy, NoProxy: strings.Join(slices.Compact(direct), ",")}
}

// EffectiveProxy reads the proxy settings that nodes are to use. They are empty when there is no proxy.
func EffectiveProxy(documents document.Set) (configv1.ProxyStatus, error) {
	var object configv1.Proxy
	_, err := decodeRequired(documents, "Proxy", ProxyPath, &object)
	return object.Status, err
}
