package installconfig

import "net/netip"

// The network plugins that Slipway knows. OpenShift also takes third parties' names.
const (
	OVNKubernetes = "OVNKubernetes"
	// Routed is the local platform's plugin: plain routes between nodes.
	Routed = "Routed"
)

// Networking holds a cluster's address ranges and network plugin.
type Networking struct {
	// NetworkType is the network plugin. The default is OVNKubernetes; the local platform has only Routed.
	NetworkType string `json:"networkType"`
	// MachineNetwork lists the ranges that the nodes' addresses are in.
	// The default is 10.0.0.0/16, or 10.213.0.0/22 on the local platform.
	MachineNetwork []MachineNetworkEntry `json:"machineNetwork"`
	// ClusterNetwork lists the ranges for pods. The default is 10.128.0.0/14 with hostPrefix 23.
	ClusterNetwork []ClusterNetworkEntry `json:"clusterNetwork"`
	// ServiceNetwork lists the ranges for Services, one for each IP family. The default is 172.30.0.0/16.
	ServiceNetwork []netip.Prefix `json:"serviceNetwork"`
	// ClusterNetworkMTU sets the pod network's MTU. It needs AWS.
	ClusterNetworkMTU int `json:"clusterNetworkMTU,omitempty"`
	// OVNKubernetesConfig moves ranges that OVNKubernetes uses internally.
	OVNKubernetesConfig *OVNKubernetesConfig `json:"ovnKubernetesConfig,omitempty"`

	deprecatedNetworking
}

// MachineNetworkEntry is one range of node addresses.
type MachineNetworkEntry struct {
	// CIDR is the range, such as 10.0.0.0/16.
	CIDR netip.Prefix `json:"cidr"`
}

// ClusterNetworkEntry is one range of pod addresses.
type ClusterNetworkEntry struct {
	// CIDR is the range, such as 10.128.0.0/14.
	CIDR netip.Prefix `json:"cidr"`
	// HostPrefix is the prefix length of each node's share of the range: 23 gives a node 512 addresses.
	HostPrefix int `json:"hostPrefix,omitempty"`
	// HostSubnetLength is the older form of hostPrefix: the number of address bits that a node gets.
	HostSubnetLength int `json:"hostSubnetLength,omitempty"`
}

// OVNKubernetesConfig holds settings of the OVNKubernetes plugin.
type OVNKubernetesConfig struct {
	// IPv4 holds the settings for IPv4.
	IPv4 *OVNIPv4Config `json:"ipv4,omitempty"`
}

// OVNIPv4Config holds OVNKubernetes' internal IPv4 ranges.
type OVNIPv4Config struct {
	// InternalJoinSubnet replaces 100.64.0.0/16, for networks that already use it.
	InternalJoinSubnet netip.Prefix `json:"internalJoinSubnet,omitzero"`
}

// deprecatedNetworking holds older spellings until Load folds them into today's.
type deprecatedNetworking struct {
	// Type is the older name of networkType.
	Type string `json:"type,omitempty"`
	// MachineCIDR is the older form of machineNetwork.
	MachineCIDR netip.Prefix `json:"machineCIDR,omitzero"`
	// ServiceCIDR is the older form of serviceNetwork.
	ServiceCIDR netip.Prefix `json:"serviceCIDR,omitzero"`
	// ClusterNetworks is the older name of clusterNetwork.
	ClusterNetworks []ClusterNetworkEntry `json:"clusterNetworks,omitempty"`
}

// JoinSubnet returns the IPv4 join subnet that the file sets for OVNKubernetes, if it sets one.
func (n *Networking) JoinSubnet() (netip.Prefix, bool) {
	if n.OVNKubernetesConfig == nil || n.OVNKubernetesConfig.IPv4 == nil {
		return netip.Prefix{}, false
	}
	subnet := n.OVNKubernetesConfig.IPv4.InternalJoinSubnet
	return subnet, subnet.IsValid()
}
