package cloud

import (
	"fmt"

	machinev1 "github.com/openshift/api/machine/v1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"slipway/internal/installconfig"
	"slipway/internal/manifests"
)

// MachineAPINamespace holds a cluster's Machines.
const MachineAPINamespace = "openshift-machine-api"

const (
	clusterLabel    = "machine.openshift.io/cluster-api-cluster"
	roleLabel       = "machine.openshift.io/cluster-api-machine-role"
	typeLabel       = "machine.openshift.io/cluster-api-machine-type"
	machineSetLabel = "machine.openshift.io/cluster-api-machineset"
)

// Dialect puts a placement in one cloud's terms.
type Dialect interface {
	// ProviderSpec describes a master or a worker in a zone, for the Machine API.
	ProviderSpec(role, zone string) runtime.Object
	// MasterTemplate describes a master in any of the zones, and the failure domains that complete it, if it needs any.
	MasterTemplate(zones []string) (runtime.Object, *machinev1.FailureDomains)
	// MachineSetName names the workers of a zone.
	MachineSetName(zone string) string
	// InfraCluster and InfraMachine are Cluster API's descriptions, from which the provisioner works.
	InfraCluster() manifests.Manifest
	InfraMachine(host Host) manifests.Object
}

// Manifests renders every object that says where a machine goes.
func (p Placement) Manifests(dialect Dialect) []manifests.Manifest {
	all := clusterAPI(p, dialect)
	if p.NoMachineAPI {
		return all
	}
	for i, master := range p.Hosts()[1:] {
		all = append(all, p.master(i, master, dialect))
	}
	for i := range p.Workers.Zones {
		all = append(all, p.machineSet(i, dialect))
	}
	// The operator looks after three or five masters, and refuses a set of any other size.
	if p.Masters.Replicas == 3 || p.Masters.Replicas == 5 {
		all = append(all, p.controlPlaneMachineSet(dialect))
	}
	return all
}

func (p Placement) labels(role string) map[string]string {
	return map[string]string{clusterLabel: p.InfraID, roleLabel: role, typeLabel: role}
}

func (p Placement) meta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: MachineAPINamespace, Name: name, Labels: map[string]string{clusterLabel: p.InfraID}}
}

func machineSpec(provider runtime.Object) machinev1beta1.MachineSpec {
	return machinev1beta1.MachineSpec{ProviderSpec: machinev1beta1.ProviderSpec{Value: &runtime.RawExtension{Object: provider}}}
}

func (p Placement) master(i int, host Host, dialect Dialect) manifests.Manifest {
	machine := &machinev1beta1.Machine{
		TypeMeta:   metav1.TypeMeta{APIVersion: machinev1beta1.GroupVersion.String(), Kind: "Machine"},
		ObjectMeta: p.meta(host.Name),
		Spec:       machineSpec(dialect.ProviderSpec(host.Role, host.Zone)),
	}
	machine.Labels = p.labels(host.Role)
	return manifests.Manifest{Path: fmt.Sprintf("openshift/99_openshift-cluster-api_master-machines-%d.yaml", i), Object: machine}
}

func (p Placement) machineSet(i int, dialect Dialect) manifests.Manifest {
	zone := p.Workers.Zones[i]
	name := dialect.MachineSetName(zone)
	labels := p.labels(installconfig.WorkerPool)
	labels[machineSetLabel] = name
	return manifests.Manifest{Path: fmt.Sprintf("openshift/99_openshift-cluster-api_worker-machineset-%d.yaml", i), Object: &machinev1beta1.MachineSet{
		TypeMeta:   metav1.TypeMeta{APIVersion: machinev1beta1.GroupVersion.String(), Kind: "MachineSet"},
		ObjectMeta: p.meta(name),
		Spec: machinev1beta1.MachineSetSpec{
			Replicas: new(int32(p.Workers.share(i))),
			Selector: metav1.LabelSelector{MatchLabels: map[string]string{clusterLabel: p.InfraID, machineSetLabel: name}},
			Template: machinev1beta1.MachineTemplateSpec{
				ObjectMeta: machinev1beta1.ObjectMeta{Labels: labels},
				Spec:       machineSpec(dialect.ProviderSpec(installconfig.WorkerPool, zone)),
			},
		},
	}}
}

func (p Placement) controlPlaneMachineSet(dialect Dialect) manifests.Manifest {
	template, domains := dialect.MasterTemplate(p.Masters.Zones)
	labels := p.labels(installconfig.MasterPool)
	return manifests.Manifest{Path: "openshift/99_openshift-machine-api_master-control-plane-machine-set.yaml", Object: &machinev1.ControlPlaneMachineSet{
		TypeMeta:   metav1.TypeMeta{APIVersion: machinev1.GroupVersion.String(), Kind: "ControlPlaneMachineSet"},
		ObjectMeta: p.meta("cluster"),
		Spec: machinev1.ControlPlaneMachineSetSpec{
			State: machinev1.ControlPlaneMachineSetStateActive, Replicas: new(int32(p.Masters.Replicas)),
			Selector: metav1.LabelSelector{MatchLabels: labels},
			Template: machinev1.ControlPlaneMachineSetTemplate{
				MachineType: machinev1.OpenShiftMachineV1Beta1MachineType,
				OpenShiftMachineV1Beta1Machine: &machinev1.OpenShiftMachineV1Beta1MachineTemplate{
					FailureDomains: domains,
					ObjectMeta:     machinev1.ControlPlaneMachineSetTemplateObjectMeta{Labels: labels},
					Spec:           machineSpec(template),
				},
			},
		},
	}}
}
