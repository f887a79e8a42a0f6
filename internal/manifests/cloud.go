package manifests

import (
	configv1 "github.com/openshift/api/config/v1"

	"slipway/internal/installconfig"
)

const (
	providerConfigName = "cloud-provider-config"
	providerConfigKey  = "config"
)

// Cloud is a cloud's share of the manifests. It is zero on other platforms.
type Cloud struct {
	// Spec and Status go in the Infrastructure object.
	Spec   configv1.PlatformSpec
	Status configv1.PlatformStatus
	// DNS holds the zones. Its base domain is filled in.
	DNS          configv1.DNSSpec
	LoadBalancer configv1.LoadBalancer
	// ProviderConfig is the data of the cloud controller's ConfigMap, with its file under "config".
	ProviderConfig map[string]string
	// Own are the manifests that other platforms lack.
	Own []Manifest
}

func (c Cloud) isSet() bool { return c.Spec.Type != "" }

func (c Cloud) manifests() []Manifest {
	if !c.isSet() {
		return nil
	}
	config := configMap("manifests/cloud-provider-config.yaml", named(configNamespace, providerConfigName), c.ProviderConfig)
	config.Required = true
	return append([]Manifest{config}, c.Own...)
}

// cloudDirect lists what a cloud's machines must reach without a proxy: the metadata service, and each other by name.
func cloudDirect(platform installconfig.Platform) []string {
	const metadataService = "169.254.169.254"
	switch {
	case platform.AWS != nil && platform.AWS.Region == "us-east-1":
		return []string{metadataService, ".ec2.internal"}
	case platform.AWS != nil:
		return []string{metadataService, "." + platform.AWS.Region + ".compute.internal"}
	case platform.Azure != nil && platform.Azure.CloudName != installconfig.AzurePublicCloud:
		// The cluster's network operator adds Azure's host agent outside the public cloud only, and the two lists must match.
		return []string{metadataService, "168.63.129.16"}
	case platform.Azure != nil:
		return []string{metadataService}
	default:
		return nil
	}
}
