package render

import (
	"slices"
	"strings"

	machine "github.com/openshift/api/machine/v1beta1"

	"slipway/internal/diag"
	"slipway/internal/document"
	"slipway/internal/platform"
	"slipway/internal/platform/aws/capi"
	"slipway/internal/platform/cloud"
)

// Check finds what in the effective documents cannot work on AWS.
func (r Renderer) Check(cluster platform.Cluster) diag.List {
	_, findings := capi.Read(cluster.Documents)
	return slices.Concat(r.Platform.Check(cluster), findings, checkRegion(cluster), checkWorkerSubnets(cluster))
}

// checkRegion keeps the resources in the region in which metadata.json will say to look for them.
func checkRegion(cluster platform.Cluster) (findings diag.List) {
	want := cluster.Config.Platform.AWS.Region
	for _, object := range cluster.Documents.OfKind(cloud.InfraGroup, capi.ClusterKind) {
		if region := object.Text("spec.region"); region != "" && region != want {
			findings = append(findings, object.Error("spec.region",
				"is not "+want+", as at "+cluster.Config.Locate("platform.aws.region").String(), "change the region there alone"))
		}
	}
	return findings
}

// checkWorkerSubnets finds the MachineSets that name one of the cluster's own subnets that will not be made.
func checkWorkerSubnets(cluster platform.Cluster) (findings diag.List) {
	made := subnetZones(cluster.Documents)
	for _, set := range cluster.Documents.OfKind(machine.GroupName, "MachineSet") {
		subnet := cloud.ClaimAt(set, "spec.template.spec.providerSpec.value."+subnetByName)
		if _, listed := made[subnet.Value]; len(made) > 0 && !listed && strings.HasPrefix(subnet.Value, cluster.InfraID+"-subnet-") {
			findings = append(findings, set.Error(subnet.Field, "is not among the subnets of the "+capi.ClusterKind,
				"name one of those, or add its zone to the pool in install-config.yaml"))
		}
	}
	return findings
}

const subnetByName = "subnet.filters[0].values[0]"

// Vocabulary says where AWS's objects put a machine. An AWSMachine has no zone but its subnet's.
func (Renderer) Vocabulary() cloud.Vocabulary {
	site := cloud.Fields{
		Zone: []string{"placement.availabilityZone"}, Subnet: []string{"subnet.id", subnetByName},
		Type: []string{"instanceType"}, DiskSize: []string{"blockDevices[0].ebs.volumeSize"},
	}
	return cloud.Vocabulary{
		InfraKind: capi.MachineKind,
		Infra: cloud.Fields{
			Subnet: []string{"spec.subnet.id", "spec." + subnetByName}, Type: []string{"spec.instanceType"}, DiskSize: []string{"spec.rootVolume.size"},
		},
		SpecKind: providerKind, Spec: site,
		Domains: "aws", Domain: site,
		SubnetZones: subnetZones,
	}
}

func subnetZones(documents document.Set) map[string]cloud.Claim {
	const list = "spec.network.subnets"
	zones := map[string]cloud.Claim{}
	for _, object := range documents.OfKind(cloud.InfraGroup, capi.ClusterKind) {
		for i := range object.Len(list) {
			if item := document.Index(list, i); object.Text(item+".id") != "" {
				zones[object.Text(item+".id")] = cloud.ClaimAt(object, item+".availabilityZone")
			}
		}
	}
	return zones
}
