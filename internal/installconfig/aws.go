package installconfig

import "slices"

// AWS configures a cluster on Amazon Web Services.
type AWS struct {
	// Region is where the cluster runs, such as us-east-1.
	Region string `json:"region"`
	// VPC puts the cluster in a network that you already have. By default it gets one of its own.
	VPC AWSVPC `json:"vpc"`
	// HostedZone is the ID of a private Route 53 zone, associated with that VPC,
	// to hold the cluster's records. By default the cluster gets a zone of its own.
	HostedZone string `json:"hostedZone,omitempty"`
	// HostedZoneRole is the ARN of an IAM role to assume for hostedZone, when another account owns it.
	HostedZoneRole string `json:"hostedZoneRole,omitempty"`
	// UserTags go on the resources and machines that are made for the cluster. There may be 25.
	UserTags map[string]string `json:"userTags,omitempty"`
	// PropagateUserTags has the cluster's operators put userTags on what they make too.
	PropagateUserTags bool `json:"propagateUserTags,omitempty"`
	// ServiceEndpoints replace the usual addresses of AWS's services, for the installer and the cluster alike.
	ServiceEndpoints []AWSServiceEndpoint `json:"serviceEndpoints,omitempty"`
	// DefaultMachinePlatform holds the settings of each pool that does not have its own.
	DefaultMachinePlatform *AWSPool `json:"defaultMachinePlatform,omitempty"`
	// LBType is the kind of load balancer in front of the routers: Classic (the default) or NLB.
	LBType AWSLBType `json:"lbType,omitempty"`
	// BestEffortDeleteIgnition lets the installation go on when the bootstrap machine's config cannot be deleted from S3.
	BestEffortDeleteIgnition bool `json:"bestEffortDeleteIgnition,omitempty"`

	onlyDefaults
	deprecatedAWS
}

// deprecatedAWS holds older spellings until Load folds them into today's.
type deprecatedAWS struct {
	// AMIID is the older form of defaultMachinePlatform.amiID.
	AMIID string `json:"amiID,omitempty"`
	// Subnets is the older form of vpc.subnets: a list of IDs.
	Subnets []string `json:"subnets,omitempty"`
	// ExperimentalPropagateUserTags is the older name of propagateUserTags.
	ExperimentalPropagateUserTags *bool `json:"experimentalPropagateUserTags,omitempty"`
	// PreserveBootstrapIgnition is the older name of bestEffortDeleteIgnition.
	PreserveBootstrapIgnition bool `json:"preserveBootstrapIgnition,omitempty"`
}

// AWSServiceEndpoint is the address of one of AWS's services.
type AWSServiceEndpoint struct {
	// Name is the service's, such as ec2, elasticloadbalancing, iam, route53, s3, sts or tagging.
	Name string `json:"name"`
	// URL is https:// and a host, without a path.
	URL string `json:"url"`
}

// AWSVPC is a network that the user already has.
type AWSVPC struct {
	// Subnets are those that the cluster may use, all in one VPC. Without roles, give
	// a private one in each zone and, unless publish is Internal, a public one too.
	Subnets []AWSSubnet `json:"subnets,omitempty"`
}

// AWSSubnet is one of the user's subnets.
type AWSSubnet struct {
	// ID is the subnet's, such as subnet-0a1b2c3d4e5f67890.
	ID string `json:"id"`
	// Roles say what goes in the subnet. Either every subnet has some, or none has.
	Roles []AWSSubnetRole `json:"roles,omitempty"`
}

// AWSSubnetRole is one use of a subnet.
type AWSSubnetRole struct {
	// Type is what goes in the subnet: the nodes, the bootstrap machine or one of the three load balancers.
	Type AWSSubnetUse `json:"type"`
}

// Has reports whether the subnet was given a role.
func (s AWSSubnet) Has(use AWSSubnetUse) bool { return slices.Contains(s.Roles, AWSSubnetRole{use}) }

// Exists reports whether the user brings the VPC.
func (v AWSVPC) Exists() bool { return len(v.Subnets) > 0 }

// HasRoles reports whether the user says what goes in each subnet.
func (v AWSVPC) HasRoles() bool {
	return slices.ContainsFunc(v.Subnets, func(s AWSSubnet) bool { return len(s.Roles) > 0 })
}

// WithRole lists the IDs of the subnets that were given a role, in the user's order.
func (v AWSVPC) WithRole(use AWSSubnetUse) []string {
	var ids []string
	for _, subnet := range v.Subnets {
		if subnet.Has(use) {
			ids = append(ids, subnet.ID)
		}
	}
	return ids
}

// AWSSubnetUse is something that needs a subnet.
type AWSSubnetUse string

// The uses of a subnet.
const (
	ClusterNode            AWSSubnetUse = "ClusterNode"
	BootstrapNode          AWSSubnetUse = "BootstrapNode"
	IngressControllerLB    AWSSubnetUse = "IngressControllerLB"
	ControlPlaneInternalLB AWSSubnetUse = "ControlPlaneInternalLB"
	ControlPlaneExternalLB AWSSubnetUse = "ControlPlaneExternalLB"
	EdgeNode               AWSSubnetUse = "EdgeNode"
)

// Values implements Enum.
func (AWSSubnetUse) Values() []string {
	return names(ClusterNode, BootstrapNode, IngressControllerLB, ControlPlaneInternalLB, ControlPlaneExternalLB, EdgeNode)
}

// AWSSubnetUses lists what this cluster needs subnets for.
func (c *Config) AWSSubnetUses() []AWSSubnetUse {
	uses := []AWSSubnetUse{ClusterNode, BootstrapNode, IngressControllerLB, ControlPlaneInternalLB}
	if c.Publish == PublishExternal {
		uses = append(uses, ControlPlaneExternalLB)
	}
	return uses
}

// AWSLBType is a kind of load balancer.
type AWSLBType string

// The kinds of load balancer. Empty means Classic.
const (
	AWSClassicLB AWSLBType = "Classic"
	AWSNetworkLB AWSLBType = "NLB"
)

// Values implements Enum.
func (AWSLBType) Values() []string { return names(AWSClassicLB, AWSNetworkLB) }
