package nodeconfig

import (
	"errors"
	"slices"

	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway/internal/diag"
	"slipway/internal/document"
	"slipway/internal/machineconfig"
	"slipway/internal/manifests"
	"slipway/internal/platform/local/plan"
)

// ControllerConfigName is that of the cluster's one ControllerConfig.
const ControllerConfigName = "machine-config-controller"

// Inputs are all that decides what nodes get. The host reads them from the
// manifests, and so does the bootstrap node; the operator reads them from the API.
type Inputs struct {
	Plan       plan.Plan
	Controller *mcfgv1.ControllerConfig
	// Cluster holds the users' objects, with the tunings oldest first.
	machineconfig.Cluster
	// Faults are what is already known to be wrong with some of those.
	Faults map[document.Key]diag.List
}

// ReadInputs takes them from an install directory's documents.
func ReadInputs(shape plan.Plan, documents document.Set) (Inputs, diag.List) {
	cluster, findings := machineconfig.ReadCluster(documents)
	cluster.Pools = slices.DeleteFunc(cluster.Pools, func(pool *mcfgv1.MachineConfigPool) bool { return pool.Name == machineconfig.Arbiter })
	proxy, errProxy := manifests.EffectiveProxy(documents)
	trusted, errTrusted := manifests.EffectiveTrustBundle(documents)
	controller := &mcfgv1.ControllerConfig{
		TypeMeta:   metav1.TypeMeta{APIVersion: mcfgv1.GroupVersion.String(), Kind: "ControllerConfig"},
		ObjectMeta: metav1.ObjectMeta{Name: ControllerConfigName},
		Spec: mcfgv1.ControllerConfigSpec{
			ClusterDNSIP: shape.DNSService().String(), IPFamilies: mcfgv1.IPFamiliesIPv4, Proxy: &proxy,
			Images: map[string]string{},
		},
	}
	if trusted != "" { // the schema takes null, but not an empty value
		controller.Spec.AdditionalTrustBundle = []byte(trusted)
	}
	if own := documents.Find(mcfgv1.GroupName, controller.Kind, controller.Name); own != nil {
		controller.Spec = mcfgv1.ControllerConfigSpec{}
		findings = append(findings, own.Decode(controller)...)
	}
	return Inputs{Plan: shape, Controller: controller, Cluster: cluster}, append(findings, diag.From(errors.Join(errProxy, errTrusted))...)
}
