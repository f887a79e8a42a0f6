package manifests

import (
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"slipway/internal/diag"
	"slipway/internal/document"
	"slipway/internal/installconfig"
)

const (
	clusterConfigName = "cluster-config-v1"
	embeddedKey       = "install-config"
	embeddedField     = "data." + embeddedKey
)

// clusterConfig embeds the install-config, which operators read, with the effective network in place of its own.
func clusterConfig(config *installconfig.Config, network Network) (Manifest, error) {
	effective := *config
	effective.Networking.NetworkType = network.NetworkType
	effective.Networking.ClusterNetwork = network.ClusterNetwork
	effective.Networking.ServiceNetwork = network.ServiceNetwork
	text, err := effective.Embedded()
	meta := named(metav1.NamespaceSystem, clusterConfigName)
	meta.Annotations = map[string]string{
		"kubernetes.io/description": "The install-config as it was at installation. Later changes to the cluster do not show here.",
	}
	manifest := configMap(ClusterConfigPath, meta, map[string]string{embeddedKey: string(text)})
	manifest.Required = true
	manifest.Secret = config.Proxy != nil && hasCredentials(config.Proxy.HTTPProxy, config.Proxy.HTTPSProxy)
	return manifest, err
}

// embeddedNetworking is the networking section of the effective embedded install-config.
type embeddedNetworking struct {
	installconfig.Networking
	source *document.Object
}

func readEmbeddedNetworking(documents document.Set) (embeddedNetworking, error) {
	source, data, err := configMapData(documents, metav1.NamespaceSystem, clusterConfigName)
	if err != nil {
		return embeddedNetworking{}, err
	}
	if source == nil {
		return embeddedNetworking{}, missing("the ConfigMap "+clusterConfigName, ClusterConfigPath)
	}
	var config struct {
		Networking installconfig.Networking `json:"networking"`
	}
	if yaml.Unmarshal([]byte(data[embeddedKey]), &config) != nil || len(config.Networking.MachineNetwork) == 0 {
		return embeddedNetworking{}, diag.List{source.Error(embeddedField,
			"is not an install-config with a machine network", "undo the edit, and change "+installconfig.FileName+" instead")}
	}
	return embeddedNetworking{config.Networking, source}, nil
}

// checkAgrees finds ranges that were edited in the embedded install-config, where the network plugin does not look.
func (e embeddedNetworking) checkAgrees(source *document.Object, network Network) diag.List {
	var findings diag.List
	check := func(field string, agrees bool) {
		if !agrees {
			problem := fmt.Sprintf("its networking.%s differs from spec.%s at %s", field, field, source.Locate("spec."+field))
			findings = append(findings, e.source.Error(embeddedField, problem, "make them equal, or change "+installconfig.FileName+" instead"))
		}
	}
	check("clusterNetwork", slices.Equal(e.ClusterNetwork, network.ClusterNetwork))
	check("serviceNetwork", slices.Equal(e.ServiceNetwork, network.ServiceNetwork))
	return findings
}
