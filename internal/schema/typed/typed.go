// Package typed lists what is known by a Go type rather than by a schema:
// Kubernetes' own kinds, and the free-form fields of OpenShift's.
package typed

import (
	"reflect"
	"sync"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	certificatesv1 "k8s.io/api/certificates/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	flowcontrolv1 "k8s.io/api/flowcontrol/v1"
	networkingv1 "k8s.io/api/networking/v1"
	nodev1 "k8s.io/api/node/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	storagev1 "k8s.io/api/storage/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	kubeletv1beta1 "k8s.io/kubelet/config/v1beta1"
)

// BuiltIn returns the stable kinds of Kubernetes itself.
var BuiltIn = sync.OnceValue(func() map[schema.GroupVersionKind]reflect.Type {
	groups := runtime.NewSchemeBuilder(
		admissionregistrationv1.AddToScheme, apiextensionsv1.AddToScheme, appsv1.AddToScheme, autoscalingv1.AddToScheme,
		autoscalingv2.AddToScheme, batchv1.AddToScheme, certificatesv1.AddToScheme, coordinationv1.AddToScheme,
		corev1.AddToScheme, discoveryv1.AddToScheme, flowcontrolv1.AddToScheme, networkingv1.AddToScheme,
		nodev1.AddToScheme, policyv1.AddToScheme, rbacv1.AddToScheme, schedulingv1.AddToScheme, storagev1.AddToScheme,
	)
	scheme := runtime.NewScheme()
	utilruntime.Must(groups.AddToScheme(scheme))
	kinds := map[schema.GroupVersionKind]reflect.Type{}
	for kind, t := range scheme.AllKnownTypes() {
		// The rest are lists, options and events of the API itself.
		if reflect.PointerTo(t).Implements(reflect.TypeFor[metav1.Object]()) {
			kinds[kind] = t
		}
	}
	return kinds
})

// KubeletConfiguration is what a KubeletConfig's spec.kubeletConfig holds.
var KubeletConfiguration = reflect.TypeFor[kubeletv1beta1.KubeletConfiguration]()

// ProviderSpecs are what a machine's providerSpec.value holds, by its kind.
var ProviderSpecs = map[string]reflect.Type{
	"AWSMachineProviderConfig":   reflect.TypeFor[machinev1beta1.AWSMachineProviderConfig](),
	"AzureMachineProviderSpec":   reflect.TypeFor[machinev1beta1.AzureMachineProviderSpec](),
	"GCPMachineProviderSpec":     reflect.TypeFor[machinev1beta1.GCPMachineProviderSpec](),
	"VSphereMachineProviderSpec": reflect.TypeFor[machinev1beta1.VSphereMachineProviderSpec](),
}
