package render

import (
	"cmp"
	"maps"
	"slices"

	configv1 "github.com/openshift/api/config/v1"
	operatorv1 "github.com/openshift/api/operator/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway/internal/installconfig"
	"slipway/internal/manifests"
	"slipway/internal/platform/aws/layout"
	"slipway/internal/platform/cloud"
)

func (d design) endpoints() []configv1.AWSServiceEndpoint {
	var endpoints []configv1.AWSServiceEndpoint
	for _, endpoint := range d.aws.ServiceEndpoints {
		endpoints = append(endpoints, configv1.AWSServiceEndpoint(endpoint))
	}
	return endpoints
}

func (d design) status() configv1.PlatformStatus {
	status := &configv1.AWSPlatformStatus{Region: d.Region, ServiceEndpoints: d.endpoints()}
	// The config operator keeps this copy sorted.
	slices.SortFunc(status.ServiceEndpoints, func(a, b configv1.AWSServiceEndpoint) int { return cmp.Compare(a.Name, b.Name) })
	if d.aws.PropagateUserTags {
		for _, key := range slices.Sorted(maps.Keys(d.aws.UserTags)) {
			status.ResourceTags = append(status.ResourceTags, configv1.AWSResourceTag{Key: key, Value: d.aws.UserTags[key]})
		}
	}
	return configv1.PlatformStatus{Type: configv1.AWSPlatformType, AWS: status}
}

func (d design) dns() configv1.DNSSpec {
	spec := configv1.DNSSpec{PrivateZone: &configv1.DNSZone{ID: d.aws.HostedZone}}
	if d.aws.HostedZone == "" {
		spec.PrivateZone.Tags = map[string]string{layout.NameTag: d.names.PrivateZone(), d.names.ClusterTag(): layout.Owned}
	}
	if d.aws.HostedZoneRole != "" {
		spec.Platform = configv1.DNSPlatformSpec{Type: configv1.AWSPlatformType, AWS: &configv1.AWSDNSSpec{PrivateZoneIAMRole: d.aws.HostedZoneRole}}
	}
	if d.config.PublicAPI() {
		spec.PublicZone = &configv1.DNSZone{ID: d.PublicZone.Answer}
	}
	return spec
}

func (d design) routerBalancer() configv1.LoadBalancer {
	kind := configv1.AWSLBType(cmp.Or(d.aws.LBType, installconfig.AWSClassicLB))
	return configv1.LoadBalancer{Platform: configv1.IngressPlatformSpec{Type: configv1.AWSPlatformType, AWS: &configv1.AWSIngressSpec{Type: kind}}}
}

// ingressController is needed unless the routers face the internet from subnets of the cluster's own choosing.
func (d design) ingressController() []manifests.Manifest {
	scope := operatorv1.InternalLoadBalancer
	if d.config.PublicAPI() {
		scope = operatorv1.ExternalLoadBalancer
	}
	switch {
	case d.aws.VPC.HasRoles():
		return []manifests.Manifest{cloud.DefaultIngress(scope, d.routerSubnets())}
	case !d.config.PublicAPI():
		return []manifests.Manifest{cloud.DefaultIngress(scope, nil)}
	default:
		return nil
	}
}

func (d design) routerSubnets() *operatorv1.ProviderLoadBalancerParameters {
	subnets := &operatorv1.AWSSubnets{}
	for _, id := range d.aws.VPC.WithRole(installconfig.IngressControllerLB) {
		subnets.IDs = append(subnets.IDs, operatorv1.AWSSubnetID(id))
	}
	balancer := operatorv1.AWSLoadBalancerParameters{
		Type: operatorv1.AWSClassicLoadBalancer, ClassicLoadBalancerParameters: &operatorv1.AWSClassicLoadBalancerParameters{Subnets: subnets},
	}
	if d.aws.LBType == installconfig.AWSNetworkLB {
		balancer = operatorv1.AWSLoadBalancerParameters{
			Type: operatorv1.AWSNetworkLoadBalancer, NetworkLoadBalancerParameters: &operatorv1.AWSNetworkLoadBalancerParameters{Subnets: subnets},
		}
	}
	return &operatorv1.ProviderLoadBalancerParameters{Type: operatorv1.AWSLoadBalancerProvider, AWS: &balancer}
}

// storageDriver has the key that all machines share encrypt persistent volumes too.
func (d design) storageDriver() []manifests.Manifest {
	shared := d.aws.DefaultMachinePlatform
	if shared == nil || shared.RootVolume.KMSKeyARN == "" || !d.config.HasCapability(configv1.ClusterVersionCapabilityStorage) {
		return nil
	}
	return []manifests.Manifest{{Path: "manifests/cluster-csi-driver-config.yaml", Object: &operatorv1.ClusterCSIDriver{
		TypeMeta:   metav1.TypeMeta{APIVersion: operatorv1.GroupVersion.String(), Kind: "ClusterCSIDriver"},
		ObjectMeta: metav1.ObjectMeta{Name: string(operatorv1.AWSEBSCSIDriver)},
		Spec: operatorv1.ClusterCSIDriverSpec{
			OperatorSpec: operatorv1.OperatorSpec{ManagementState: operatorv1.Managed},
			DriverConfig: operatorv1.CSIDriverConfigSpec{
				DriverType: operatorv1.AWSDriverType, AWS: &operatorv1.AWSCSIDriverConfigSpec{KMSKeyARN: shared.RootVolume.KMSKeyARN},
			},
		},
	}}}
}
