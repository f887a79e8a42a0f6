package capi

import (
	"strings"
	"testing"

	"slipway/internal/document"
)

const sound = `apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureCluster
metadata: {name: demo}
spec:
  location: centralus
  resourceGroup: demo-rg
  subscriptionID: S
  bastionSpec: {}
  networkSpec:
    privateDNSZoneName: demo.example.com
    apiServerLB: {name: internal, type: Internal, frontendIPs: [{name: front, privateIP: 10.0.0.100}]}
    controlPlaneOutboundLB: {name: demo, frontendIPsCount: 1}
    vnet: {cidrBlocks: [10.0.0.0/16]}
    subnets:
    - {name: masters, role: control-plane, cidrBlocks: [10.0.0.0/17], securityGroup: {name: nsg, securityRules: [
        {name: apiserver_in, priority: 101, direction: Inbound, protocol: Tcp, source: '*', sourcePorts: '*', destination: '*', destinationPorts: '6443'}]}}
    - {name: workers, role: node, cidrBlocks: [10.0.128.0/17], securityGroup: {name: nsg, securityRules: [
        {name: web, priority: 102, direction: Inbound, protocol: Tcp, source: '*', sourcePorts: '*', destination: '*', destinationPorts: '443'}]}}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureMachine
metadata: {name: demo-master-0}
spec:
  vmSize: Standard_D8s_v3
  identity: None
  image: {id: image}
  osDisk: {osType: Linux, diskSizeGB: 128, managedDisk: {storageAccountType: Premium_LRS}}
  networkInterfaces: [{subnetName: masters}]
`

func TestWhatCannotBeActedOnIsRefused(t *testing.T) {
	const existing = "vnet: {id: /subscriptions/S/resourceGroups/net/providers/Microsoft.Network/virtualNetworks/v, resourceGroup: net, name: v, "
	for _, v := range []struct{ old, replacement, want string }{
		{"", "", ""},
		{"bastionSpec: {}", "bastionSpec: {azureBastion: {name: b}}", "file:8:17: spec.bastionSpec.azureBastion: is not a field that Slipway acts on"},
		{"frontendIPsCount: 1", "frontendIPsCount: 2", "frontendIPsCount: is not a value"},
		{"10.0.0.100", "10.0.200.1", "privateIP: is outside the masters' subnet"},
		{"10.0.128.0/17", "10.0.64.0/18", "subnets[1].cidrBlocks[0]: overlaps"},
		{"10.0.128.0/17", "10.1.0.0/17", "subnets[1].cidrBlocks[0]: is outside the virtual network"},
		{"priority: 102", "priority: 101", "priority: is also that of apiserver_in"},
		{"priority: 102", "priority: 220", "is for SSH"},
		{"name: web", "name: apiserver_in", "differs from an earlier rule"},
		{"vnet: {", existing, "subnets[1].securityGroup.securityRules[0]: is not acted on"},
		{"{id: image}", "{}", "spec.image: does not name one image"},
		{"identity: None", "identity: SystemAssigned", "spec.identity: is not a value"},
		{"identity: None", "allocatePublicIP: true", "is only for the bootstrap machine"},
		{"subnetName: masters", "subnetName: other", "is not among the subnets"},
		{"demo-master-0", strings.Repeat("m", 65), "is longer than the 64 characters"},
	} {
		documents, _ := document.Parse("file", []byte(strings.Replace(sound, v.old, v.replacement, 1)))
		specs, findings := Read(documents)
		if len(specs.Machines) != 1 || len(findings) != min(len(v.want), 1) || !strings.Contains(findings.Error(), v.want) {
			t.Errorf("%s: want %q, got:\n%s", v.replacement, v.want, findings)
		}
	}
}
