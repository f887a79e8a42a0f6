// Package capi holds the parts of Cluster API's AWSCluster and AWSMachine that the provisioner
// acts on, under that project's field names, and reads them from the effective documents.
package capi

import "slipway/internal/platform/aws/layout"

// The kinds, and their version.
const (
	APIVersion  = "infrastructure.cluster.x-k8s.io/v1beta2"
	ClusterKind = "AWSCluster"
	MachineKind = "AWSMachine"
)

// ClusterSpec is an AWSCluster's.
type ClusterSpec struct {
	Region         string      `json:"region"`
	AdditionalTags layout.Tags `json:"additionalTags,omitempty"`
	Network        Network     `json:"network"`
	// InternalLB is the one that the nodes use. ExternalLB is nil for a cluster that is not published.
	InternalLB LoadBalancer  `json:"controlPlaneLoadBalancer"`
	ExternalLB *LoadBalancer `json:"secondaryControlPlaneLoadBalancer,omitempty"`
	S3Bucket   Bucket        `json:"s3Bucket"`

	// Bastion and ControlPlaneEndpoint must be left empty.
	Bastion struct {
		Enabled bool `json:"enabled"`
	} `json:"bastion,omitzero"`
	ControlPlaneEndpoint struct {
		Host string `json:"host"`
		Port int32  `json:"port"`
	} `json:"controlPlaneEndpoint,omitzero"`
}

// Network is the VPC and what may enter its machines.
type Network struct {
	VPC     VPC      `json:"vpc"`
	Subnets []Subnet `json:"subnets"`
	CNI     CNI      `json:"cni"`
	// ControlPlaneRules and NodeRules add to the security groups of masters and of all nodes.
	ControlPlaneRules []IngressRule `json:"additionalControlPlaneIngressRules,omitempty"`
	NodeRules         []IngressRule `json:"additionalNodeIngressRules,omitempty"`
	// NodePortSources may reach the node ports.
	NodePortSources []string `json:"nodePortIngressRuleCidrBlocks,omitempty"`
}

// VPC has an ID if it exists already, and else a range.
type VPC struct {
	ID        string `json:"id,omitempty"`
	CIDRBlock string `json:"cidrBlock,omitempty"`
}

// Subnet is one of the VPC's.
type Subnet struct {
	// ID is AWS's in an existing VPC, and else the name to give it.
	ID               string `json:"id"`
	AvailabilityZone string `json:"availabilityZone"`
	CIDRBlock        string `json:"cidrBlock"`
	IsPublic         bool   `json:"isPublic"`
}

// CNI holds the rules by which all nodes may reach each other. They name no source.
type CNI struct {
	Rules []Ports `json:"cniIngressRules,omitempty"`
}

// Ports is a range of them. Both ends are -1 for a protocol that has none.
type Ports struct {
	Description string `json:"description"`
	// Protocol is tcp, udp, icmp, a protocol's number, or -1 for all.
	Protocol string `json:"protocol"`
	FromPort int32  `json:"fromPort"`
	ToPort   int32  `json:"toPort"`
}

// IngressRule opens ports to some sources.
type IngressRule struct {
	Ports          `json:",inline"`
	CIDRBlocks     []string       `json:"cidrBlocks,omitempty"`
	SourceGroupIDs []string       `json:"sourceSecurityGroupIds,omitempty"`
	SourceGroups   []layout.Group `json:"sourceSecurityGroupRoles,omitempty"`
}

// The values of a LoadBalancer's Type and Scheme.
const (
	NLB            = "nlb"
	Internal       = "internal"
	InternetFacing = "internet-facing"
)

// LoadBalancer stands before the API servers.
type LoadBalancer struct {
	Name      string `json:"name"`
	Type      string `json:"loadBalancerType"`
	Scheme    string `json:"scheme"`
	CrossZone bool   `json:"crossZoneLoadBalancing"`
	// Subnets holds values of Subnet.ID. Without any, it takes the first that suits its scheme in each zone.
	Subnets                  []string      `json:"subnets,omitempty"`
	AdditionalSecurityGroups []string      `json:"additionalSecurityGroups,omitempty"`
	IngressRules             []IngressRule `json:"ingressRules,omitempty"`
	HealthCheckProtocol      string        `json:"healthCheckProtocol"`
	HealthCheck              Timing        `json:"healthCheck"`
	AdditionalListeners      []Listener    `json:"additionalListeners,omitempty"`
}

// Timing says how soon a target counts as healthy or not.
type Timing struct {
	IntervalSeconds         int32 `json:"intervalSeconds,omitempty"`
	TimeoutSeconds          int32 `json:"timeoutSeconds,omitempty"`
	ThresholdCount          int32 `json:"thresholdCount,omitempty"`
	UnhealthyThresholdCount int32 `json:"unhealthyThresholdCount,omitempty"`
}

// Listener passes a port on to the same port of the machines.
type Listener struct {
	Port        int32       `json:"port"`
	Protocol    string      `json:"protocol"`
	HealthCheck HealthCheck `json:"healthCheck"`
}

// HealthCheck is a Listener's.
type HealthCheck struct {
	Protocol string `json:"protocol,omitempty"`
	Port     string `json:"port,omitempty"`
	Path     string `json:"path,omitempty"`
	Timing   `json:",inline"`
}

// Bucket holds the bootstrap machine's Ignition config.
type Bucket struct {
	Name string `json:"name"`
	// PresignedURLDuration is written as "1h0m0s".
	PresignedURLDuration string `json:"presignedURLDuration"`
	// BestEffortDeleteObjects makes a failure to remove it after the bootstrap a warning.
	BestEffortDeleteObjects bool `json:"bestEffortDeleteObjects"`
}
