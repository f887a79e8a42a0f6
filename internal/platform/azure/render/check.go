package render

import (
	"cmp"
	"slices"
	"strings"

	machine "github.com/openshift/api/machine/v1beta1"

	"slipway/internal/diag"
	"slipway/internal/document"
	"slipway/internal/platform"
	"slipway/internal/platform/azure/capi"
	"slipway/internal/platform/azure/layout"
	"slipway/internal/platform/cloud"
)

// Check finds what in the effective documents cannot work on Azure.
func (r Renderer) Check(cluster platform.Cluster) diag.List {
	specs, findings := capi.Read(cluster.Documents)
	return slices.Concat(r.Platform.Check(cluster), findings, checkPlace(cluster), checkJoins(cluster, specs.Cluster), checkPartition(cluster))
}

// checkPlace keeps the resources where metadata.json and the operators will look for them.
func checkPlace(cluster platform.Cluster) (findings diag.List) {
	known, _ := cloud.FactsOf[facts](cluster) // Manifests has read them already.
	azure := cluster.Config.Platform.Azure
	for _, object := range cluster.Documents.OfKind(cloud.InfraGroup, capi.ClusterKind) {
		for _, fixed := range []struct{ field, want, source string }{
			{"spec.location", azure.Region, platformPath + ".region in install-config.yaml"},
			{"spec.azureEnvironment", string(azure.CloudName), platformPath + ".cloudName in install-config.yaml"},
			{"spec.resourceGroup", cmp.Or(azure.ResourceGroupName, layout.For(cluster.InfraID).Group), platformPath + ".resourceGroupName in install-config.yaml"},
			{"spec.networkSpec.privateDNSZoneName", cluster.Config.Domain(), "metadata.name or baseDomain in install-config.yaml"},
			{"spec.subscriptionID", known.SubscriptionID, "your credentials"},
		} {
			if value := object.Text(fixed.field); value != "" && !strings.EqualFold(value, fixed.want) {
				findings = append(findings, object.Error(fixed.field, "is not "+fixed.want+", which the other manifests go by", "undo this, and change "+fixed.source))
			}
		}
	}
	return findings
}

// checkJoins finds the Machines and MachineSets that name a network or subnet of the cluster's own that will not be made.
func checkJoins(cluster platform.Cluster, spec *capi.ClusterSpec) (findings diag.List) {
	if spec == nil {
		return nil
	}
	var subnets []string
	for _, subnet := range spec.Network.Subnets {
		subnets = append(subnets, subnet.Name)
	}
	networks := []string{cmp.Or(spec.Network.VNet.Name, layout.For(cluster.InfraID).VNet)}
	check := func(object *document.Object, field string, made []string) {
		if name := object.Text(field); strings.HasPrefix(name, cluster.InfraID+"-") && !slices.Contains(made, name) {
			findings = append(findings, object.Error(field, "is not in the "+capi.ClusterKind+", so it will not be made", "name "+strings.Join(made, " or ")))
		}
	}
	for _, kind := range []struct{ name, under string }{{"Machine", "spec.providerSpec.value."}, {"MachineSet", "spec.template.spec.providerSpec.value."}} {
		for _, object := range cluster.Documents.OfKind(machine.GroupName, kind.name) {
			check(object, kind.under+"vnet", networks)
			check(object, kind.under+"subnet", subnets)
		}
	}
	return findings
}

// Vocabulary says where Azure's objects put a machine. Its subnets span zones.
func (Renderer) Vocabulary() cloud.Vocabulary {
	site := cloud.Fields{Zone: []string{"zone"}, Subnet: []string{"subnet"}, Type: []string{"vmSize"}, DiskSize: []string{"osDisk.diskSizeGB"}}
	return cloud.Vocabulary{
		InfraKind: capi.MachineKind,
		Infra: cloud.Fields{
			Zone: []string{"spec.failureDomain"}, Subnet: []string{"spec.networkInterfaces[0].subnetName"},
			Type: []string{"spec.vmSize"}, DiskSize: []string{diskSizeField},
		},
		SpecKind: providerKind, Spec: site,
		Domains: "azure", Domain: site,
	}
}
