// Package capi holds the parts of Cluster API's Azure specs that the provisioner acts on.
package capi

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// The API version and kinds of the objects.
const (
	APIVersion  = "infrastructure.cluster.x-k8s.io/v1beta1"
	ClusterKind = "AzureCluster"
	MachineKind = "AzureMachine"
)

// The roles of subnets.
const (
	ControlPlane = "control-plane"
	Node         = "node"
)

// NoNATGateway is an ID that keeps the workers' subnet from getting a NAT gateway. Any other ID does the same.
const NoNATGateway = "UNKNOWN"

// ClusterSpec describes all but the machines.
type ClusterSpec struct {
	AdditionalTags   map[string]string       `json:"additionalTags,omitempty"`
	AzureEnvironment string                  `json:"azureEnvironment"`
	IdentityRef      *corev1.ObjectReference `json:"identityRef,omitempty"`
	Location         string                  `json:"location"`
	Network          Network                 `json:"networkSpec"`
	ResourceGroup    string                  `json:"resourceGroup"`
	SubscriptionID   string                  `json:"subscriptionID"`

	// Bastion and ControlPlaneEndpoint are empty in openshift-install's files, and must stay so.
	Bastion              struct{} `json:"bastionSpec,omitzero"`
	ControlPlaneEndpoint struct {
		Host string `json:"host"`
		Port int    `json:"port"`
	} `json:"controlPlaneEndpoint,omitzero"`
}

// Network describes the network, with its load balancers and private zone.
type Network struct {
	APIServerLB InternalLB `json:"apiServerLB"`
	// OutboundLB is nil where the user's own routes lead out.
	OutboundLB         *OutboundLB `json:"controlPlaneOutboundLB,omitempty"`
	PrivateDNSZoneName string      `json:"privateDNSZoneName"`
	Subnets            []Subnet    `json:"subnets"`
	VNet               VNet        `json:"vnet"`
}

// Subnet returns the first that has a role, or none.
func (n Network) Subnet(role string) Subnet {
	if i := slices.IndexFunc(n.Subnets, func(subnet Subnet) bool { return subnet.Role == role }); i >= 0 {
		return n.Subnets[i]
	}
	return Subnet{}
}

// SubnetOf names the subnet that a machine joins.
func (n Network) SubnetOf(machine MachineSpec) string {
	return cmp.Or(machine.NIC().SubnetName, n.Subnet(ControlPlane).Name)
}

// Named refers to something by its name. Where that is empty, the layout's applies.
type Named struct {
	Name string `json:"name,omitempty"`
}

// InternalLB is the load balancer of api-int.
type InternalLB struct {
	Name        string `json:"name"`
	BackendPool Named  `json:"backendPool,omitzero"`
	// FrontendIPs has one item.
	FrontendIPs []FrontendIP `json:"frontendIPs"`
	// Type is "Internal".
	Type string `json:"type"`
}

// FrontendIP is a fixed address in the masters' subnet.
type FrontendIP struct {
	Name      string `json:"name"`
	PrivateIP string `json:"privateIP"`
}

// OutboundLB is the public load balancer's way out.
type OutboundLB struct {
	Name        string `json:"name"`
	BackendPool Named  `json:"backendPool,omitzero"`
	// FrontendIPsCount is 1, since the Machine API pairs each frontend with a pool.
	FrontendIPsCount     int   `json:"frontendIPsCount"`
	IdleTimeoutInMinutes int32 `json:"idleTimeoutInMinutes,omitempty"`
}

// VNet is the virtual network.
type VNet struct {
	CIDRBlocks []string `json:"cidrBlocks"`
	// ID and ResourceGroup are set for one that exists, whose subnets are then left as they are.
	ID            string `json:"id,omitempty"`
	ResourceGroup string `json:"resourceGroup,omitempty"`
	Name          string `json:"name,omitempty"`
}

// Exists reports whether the network is the user's.
func (v VNet) Exists() bool { return v.ID != "" }

// Subnet is a part of the virtual network.
type Subnet struct {
	Name       string   `json:"name"`
	Role       string   `json:"role"`
	CIDRBlocks []string `json:"cidrBlocks"`
	// ID is explained at NoNATGateway.
	ID            string        `json:"id,omitempty"`
	NATGateway    NATGateway    `json:"natGateway,omitzero"`
	RouteTable    Named         `json:"routeTable,omitzero"`
	SecurityGroup SecurityGroup `json:"securityGroup"`
}

// NATGateway is a subnet's own way out.
type NATGateway struct {
	Name string `json:"name,omitempty"`
	IP   Named  `json:"ip,omitzero"`
}

// SecurityGroup has the rules of all the subnets that name it.
type SecurityGroup struct {
	Name  string         `json:"name"`
	Rules []SecurityRule `json:"securityRules,omitempty"`
}

// SecurityRule allows or denies some traffic.
type SecurityRule struct {
	Name             string `json:"name"`
	Description      string `json:"description"`
	Action           string `json:"action"`
	Direction        string `json:"direction"`
	Priority         int32  `json:"priority"`
	Protocol         string `json:"protocol"`
	Source           string `json:"source"`
	SourcePorts      string `json:"sourcePorts"`
	Destination      string `json:"destination"`
	DestinationPorts string `json:"destinationPorts"`
}

// SSHPriority is that of the rule which lets SSH reach the bootstrap machine.
const SSHPriority = 220
