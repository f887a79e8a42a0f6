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
	effective.Networking = network.within(config.Networking)
	text, err := effective.Embedded()
	meta := named(metav1.NamespaceSystem, clusterConfigName)
	meta.Annotations = map[string]string{
		"kubernetes.io/description": "The install-config as it was at installation. Later changes to the cluster do not show here.",
	}
	manifest := configMap(ClusterConfigPath, meta, map[string]string{embeddedKey: string(text)})
	manifest.Required, manifest.Secret = true, config.EmbedsProxyLogin()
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
	if yaml.Unmarshal([]byte(data[embeddedKey]), &config) != nil {
		return embeddedNetworking{}, diag.List{source.Error(embeddedField,
			"is no longer an install-config", "undo the edit, and change "+installconfig.FileName+" instead")}
	}
	return embeddedNetworking{config.Networking, source}, nil
}

// checkAgrees finds ranges that were edited in the embedded install-config only, where nothing else follows them.
func (e embeddedNetworking) checkAgrees(config *installconfig.Config, source *document.Object, network Network) diag.List {
	var findings diag.List
	check := func(field string, agrees bool, original diag.Position) {
		if !agrees {
			problem := fmt.Sprintf("its networking.%s differs from the one at %s", field, original)
			findings = append(findings, e.source.Error(embeddedField, problem, "make the change there, and this copy will follow"))
		}
	}
	check("machineNetwork", slices.Equal(e.MachineNetwork, config.Networking.MachineNetwork), config.Locate("networking.machineNetwork"))
	check("clusterNetwork", slices.Equal(e.ClusterNetwork, network.ClusterNetwork), source.Locate("spec.clusterNetwork"))
	check("serviceNetwork", slices.Equal(e.ServiceNetwork, network.ServiceNetwork), source.Locate("spec.serviceNetwork"))
	return findings
}
