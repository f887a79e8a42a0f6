package render

import (
	"encoding/json"
	"maps"
	"slices"

	configv1 "github.com/openshift/api/config/v1"

	"slipway/internal/installconfig"
	"slipway/internal/platform/azure/layout"
)

func (d design) status() configv1.PlatformStatus {
	status := &configv1.AzurePlatformStatus{
		CloudName: configv1.AzureCloudEnvironment(d.azure.CloudName), ResourceGroupName: d.group.Name, NetworkResourceGroupName: d.networkGroup.Name,
	}
	for _, key := range slices.Sorted(maps.Keys(d.azure.UserTags)) {
		status.ResourceTags = append(status.ResourceTags, configv1.AzureResourceTag{Key: key, Value: d.azure.UserTags[key]})
	}
	return configv1.PlatformStatus{Type: configv1.AzurePlatformType, Azure: status}
}

// dns names the zones in which the ingress operator is to publish the router.
func (d design) dns() configv1.DNSSpec {
	spec := configv1.DNSSpec{PrivateZone: &configv1.DNSZone{ID: d.group.Resource(layout.PrivateZones, d.config.Domain())}}
	if d.config.PublicIngress() {
		group := layout.Group{Subscription: d.SubscriptionID, Name: d.azure.BaseDomainResourceGroupName}
		spec.PublicZone = &configv1.DNSZone{ID: group.Resource(layout.DNSZones, baseDomain(d.config))}
	}
	return spec
}

// controllerConfig is the cloud controller's file. It holds no credential: an operator adds the controller's own.
type controllerConfig struct {
	Cloud          installconfig.AzureCloud `json:"cloud"`
	TenantID       string                   `json:"tenantId"`
	SubscriptionID string                   `json:"subscriptionId"`
	// ManagedIdentity lets the kubelet pull from Azure's registries as its machine.
	ManagedIdentity bool `json:"useManagedIdentityExtension"`

	Group         string `json:"resourceGroup"`
	Location      string `json:"location"`
	VNet          string `json:"vnetName"`
	VNetGroup     string `json:"vnetResourceGroup"`
	Subnet        string `json:"subnetName"`
	SecurityGroup string `json:"securityGroupName"`
	RouteTable    string `json:"routeTableName"`

	VMType           string `json:"vmType"`
	LoadBalancerSKU  string `json:"loadBalancerSku"`
	InstanceMetadata bool   `json:"useInstanceMetadata"`
	Backoff          bool   `json:"cloudProviderBackoff"`
	BackoffSeconds   int    `json:"cloudProviderBackoffDuration"`
	// ExcludeMasters must be written as false, or the controller takes the masters out of the API's pool.
	ExcludeMasters bool `json:"excludeMasterFromStandardLB"`
}

func (d design) providerConfig() (string, error) {
	text, err := json.MarshalIndent(controllerConfig{
		Cloud: d.azure.CloudName, TenantID: d.TenantID, SubscriptionID: d.SubscriptionID,
		ManagedIdentity: slices.ContainsFunc(pools(d.config), installconfig.AzureMachines.UsesClusterIdentity),

		Group: d.group.Name, Location: d.azure.Region, VNet: d.names.VNet, VNetGroup: d.networkGroup.Name,
		Subnet: d.names.WorkerSubnet, SecurityGroup: d.names.SecurityGroup, RouteTable: d.names.RouteTable,

		VMType: "standard", LoadBalancerSKU: "standard", InstanceMetadata: true, Backoff: true, BackoffSeconds: 6,
	}, "", "  ")
	return string(text) + "\n", err
}
