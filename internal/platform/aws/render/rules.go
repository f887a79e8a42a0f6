package render

import (
	"slipway/internal/platform/aws/capi"
	"slipway/internal/platform/aws/layout"
)

const anywhere = "0.0.0.0/0"

func tcp(purpose string, from, to int32) capi.Ports {
	return capi.Ports{Description: purpose, Protocol: "tcp", FromPort: from, ToPort: to}
}

func udp(purpose string, from, to int32) capi.Ports {
	return capi.Ports{Description: purpose, Protocol: "udp", FromPort: from, ToPort: to}
}

func portless(purpose, protocol string) capi.Ports {
	return capi.Ports{Description: purpose, Protocol: protocol, FromPort: -1, ToPort: -1}
}

func fromGroups(purpose string, port int32, groups ...layout.Group) capi.IngressRule {
	return capi.IngressRule{Ports: tcp(purpose, port, port), SourceGroups: groups}
}

// betweenNodes lists what any node may send to any other.
func betweenNodes() []capi.Ports {
	return []capi.Ports{
		portless("Ping and path MTU discovery", "icmp"),
		tcp("SSH", 22, 22),
		udp("VXLAN tunnels", 4789, 4789),
		udp("Geneve tunnels", 6081, 6081),
		udp("IPsec key exchange", 500, 500),
		udp("IPsec through NAT", 4500, 4500),
		portless("IPsec payloads", "50"),
		tcp("OVN databases", 6441, 6442),
		tcp("Services on the host network", 9000, 9999),
		udp("Services on the host network", 9000, 9999),
		tcp("Node ports", 30000, 32767),
		udp("Node ports", 30000, 32767),
	}
}

// intoMasters lists what else may reach the masters, beyond the API, etcd and the kubelet, which are always open to those who need them.
func (d design) intoMasters() []capi.IngressRule {
	ssh := capi.IngressRule{Ports: tcp(layout.BootstrapSSH, 22, 22), CIDRBlocks: d.machineNetworks()}
	if d.config.PublicAPI() {
		ssh.CIDRBlocks = []string{anywhere}
	}
	return []capi.IngressRule{
		fromGroups("Ignition configs", layout.ConfigServerPort, layout.NodeGroup, layout.ControlPlaneGroup, layout.APIServerLBGroup),
		fromGroups("Controller manager metrics", 10257, layout.ControlPlaneGroup, layout.NodeGroup),
		fromGroups("Scheduler metrics", 10259, layout.ControlPlaneGroup, layout.NodeGroup),
		ssh,
	}
}

func (d design) machineNetworks() []string {
	var ranges []string
	for _, entry := range d.config.Networking.MachineNetwork {
		ranges = append(ranges, entry.CIDR.Masked().String())
	}
	return ranges
}
