package cloud

import (
	operatorv1 "github.com/openshift/api/operator/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway/internal/manifests"
)

// DefaultIngress sets up the default router's load balancer, for a cluster that the ingress operator's own choice does not suit.
func DefaultIngress(scope operatorv1.LoadBalancerScope, provider *operatorv1.ProviderLoadBalancerParameters) manifests.Manifest {
	return manifests.Manifest{Path: "manifests/cluster-ingress-default-ingresscontroller.yaml", Object: &operatorv1.IngressController{
		TypeMeta:   metav1.TypeMeta{APIVersion: operatorv1.GroupVersion.String(), Kind: "IngressController"},
		ObjectMeta: metav1.ObjectMeta{Namespace: "openshift-ingress-operator", Name: "default"},
		Spec: operatorv1.IngressControllerSpec{EndpointPublishingStrategy: &operatorv1.EndpointPublishingStrategy{
			Type:         operatorv1.LoadBalancerServiceStrategyType,
			LoadBalancer: &operatorv1.LoadBalancerStrategy{Scope: scope, ProviderParameters: provider, DNSManagementPolicy: operatorv1.ManagedLoadBalancerDNS},
		}},
	}}
}
