package cloud

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway/internal/manifests"
)

// No Cluster API controller ever runs. Its objects are where openshift-install's users know to edit infrastructure.
const (
	ClusterAPINamespace = "openshift-cluster-api-guests"
	// InfraGroup is the API group of each cloud's own kinds.
	InfraGroup = "infrastructure.cluster.x-k8s.io"
	// ControlPlaneLabel marks the machines, with an empty value.
	ControlPlaneLabel = "cluster.x-k8s.io/control-plane"

	clusterAPIVersion = "cluster.x-k8s.io/v1beta1"
)

// Object is a Cluster API object with a spec of type S.
type Object[S any] struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              S `json:"spec"`
}

// NewObject makes one. A cluster's goes in ClusterAPINamespace, and a machine's in none.
func NewObject[S any](apiVersion, kind, namespace, name string, spec S) *Object[S] {
	return &Object[S]{metav1.TypeMeta{APIVersion: apiVersion, Kind: kind}, metav1.ObjectMeta{Namespace: namespace, Name: name}, spec}
}

type clusterSpec struct {
	ClusterNetwork struct {
		APIServerPort int `json:"apiServerPort"`
	} `json:"clusterNetwork"`
	InfrastructureRef corev1.ObjectReference `json:"infrastructureRef"`
}

type hostSpec struct {
	Bootstrap struct {
		DataSecretName string `json:"dataSecretName"`
	} `json:"bootstrap"`
	ClusterName       string                 `json:"clusterName"`
	InfrastructureRef corev1.ObjectReference `json:"infrastructureRef"`
}

func clusterAPI(p Placement, dialect Dialect) []manifests.Manifest {
	infra := dialect.InfraCluster()
	cluster := NewObject(clusterAPIVersion, "Cluster", ClusterAPINamespace, p.InfraID, clusterSpec{})
	cluster.Spec.ClusterNetwork.APIServerPort = 6443
	cluster.Spec.InfrastructureRef = reference(infra.Object, ClusterAPINamespace, p.InfraID)
	all := []manifests.Manifest{
		{Path: "cluster-api/000_capi-namespace.yaml", Object: &corev1.Namespace{
			TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Namespace"}, ObjectMeta: metav1.ObjectMeta{Name: ClusterAPINamespace},
		}},
		{Path: "cluster-api/01_capi-cluster-0.yaml", Object: cluster},
		infra,
	}
	for _, host := range p.Hosts() {
		infraMachine := dialect.InfraMachine(host)
		machine := NewObject(clusterAPIVersion, "Machine", "", host.Name, hostSpec{ClusterName: p.InfraID, InfrastructureRef: reference(infraMachine, "", host.Name)})
		machine.Labels = map[string]string{ControlPlaneLabel: ""}
		machine.Spec.Bootstrap.DataSecretName = p.InfraID + "-" + host.Role
		all = append(all,
			manifests.Manifest{Path: "cluster-api/machines/10_machine_" + host.Name + ".yaml", Object: machine},
			manifests.Manifest{Path: "cluster-api/machines/10_inframachine_" + host.Name + ".yaml", Object: infraMachine})
	}
	return all
}

func reference(to manifests.Object, namespace, name string) corev1.ObjectReference {
	apiVersion, kind := to.GetObjectKind().GroupVersionKind().ToAPIVersionAndKind()
	return corev1.ObjectReference{APIVersion: apiVersion, Kind: kind, Namespace: namespace, Name: name}
}
