package installconfig

import (
	"fmt"

	"slipway/internal/document"
)

func (l *loader) checkAzureNetwork() {
	const outbound = azurePath + ".outboundType"
	l.foldAzureSubnets()
	azure := l.Platform.Azure
	if azure.VirtualNetwork+azure.ControlPlaneSubnet+azure.ComputeSubnet+azure.NetworkResourceGroupName == "" {
		if azure.OutboundType == AzureUserRouting {
			l.fail(outbound, "UserDefinedRouting needs the routes of an existing network", "name one in virtualNetwork, or remove this")
		}
		l.checkAzureAddresses()
		return
	}
	part := func(name, value string, rule azureName) {
		if value == "" {
			l.fail(azurePath+"."+name, "is missing", "an existing network needs networkResourceGroupName, virtualNetwork and a subnet for each role")
		}
		l.checkOptionalAzureName(azurePath+"."+name, value, rule)
	}
	part("networkResourceGroupName", azure.NetworkResourceGroupName, azureGroupName)
	part("virtualNetwork", azure.VirtualNetwork, azureResourceName)
	part("controlPlaneSubnet", azure.ControlPlaneSubnet, azureResourceName)
	part("computeSubnet", azure.ComputeSubnet, azureResourceName)
	if azure.OutboundType.HasNATGateway() {
		l.fail(outbound, string(azure.OutboundType)+" would change a subnet of the existing network", "attach a NAT gateway yourself, and use UserDefinedRouting")
	}
}

// foldAzureSubnets moves subnets to the two fields that every release knows. Findings will name the entries.
func (l *loader) foldAzureSubnets() {
	azure := l.Platform.Azure
	for i, subnet := range azure.Subnets {
		path := document.Index(azurePath+".subnets", i)
		field, name := azurePath+".computeSubnet", &azure.ComputeSubnet
		if subnet.Role == AzureControlPlaneSubnet {
			field, name = azurePath+".controlPlaneSubnet", &azure.ControlPlaneSubnet
		}
		switch {
		case subnet.Role == "":
			l.fail(path+".role", "is missing", "use "+oneOf(subnet.Role.Values()))
		case l.source.older[field] != "":
			l.fail(path, "a second subnet with the role "+string(subnet.Role)+" "+notYet, notYetFix)
		case *name != "":
			l.fail(path, "has the role that "+field+" fills", "keep one of the two")
		default:
			*name, l.source.older[field] = subnet.Name, path+".name"
		}
	}
	azure.Subnets = nil
}

// checkAzureAddresses checks that each half of a new network has room for its machines.
func (l *loader) checkAzureAddresses() {
	const (
		reserved = 5 // Azure keeps these in every subnet.
		extra    = 2 // The bootstrap machine and the API's load balancer join the masters.
	)
	network := l.Networking.MachineNetwork[0].CIDR
	if !network.Addr().Is4() {
		return
	}
	if room, need := count(32-network.Bits())/2-reserved, max(l.Masters()+extra, l.Workers()); room < need {
		l.fail("networking.machineNetwork[0].cidr",
			fmt.Sprintf("is halved into two subnets with %d usable addresses each, and one needs %d", max(room, 0), need), "use a larger range")
	}
}
