package layout

// Tags are a resource's, by key.
type Tags map[string]string

// The values of ClusterTag.
const (
	Owned  = "owned"
	Shared = "shared"
)

// The keys of tags.
const (
	NameTag = "Name"
	// ClusterTagPrefix and ClusterAPITagPrefix are followed by an infra ID.
	ClusterTagPrefix    = "kubernetes.io/cluster/"
	ClusterAPITagPrefix = "sigs.k8s.io/cluster-api-provider-aws/cluster/"
	// ClusterIDTag is what early operators put on what they made.
	ClusterIDTag = "openshiftClusterID"
	// RoleTag says what a resource is for, in Cluster API's terms.
	RoleTag = "sigs.k8s.io/cluster-api-provider-aws/role"
	// PublicELBTag and InternalELBTag show the cloud controller where a Service's load balancer goes.
	PublicELBTag   = "kubernetes.io/role/elb"
	InternalELBTag = "kubernetes.io/role/internal-elb"
	// DomainTag and ZoneRoleTag, on the security groups, lead to the cluster's DNS records when its directory is lost.
	DomainTag   = "slipway-domain"
	ZoneRoleTag = "slipway-zone-role"
	// BestEffortTag, on the bootstrap's bucket, says that an install goes on if that cannot be deleted.
	BestEffortTag = "slipway-best-effort-delete"
	// UnmanagedTag keeps the cloud controller away from a subnet.
	UnmanagedTag = ClusterTagPrefix + "unmanaged"
)

// ClusterTag is the key by which Kubernetes knows the cluster's resources.
func (n Names) ClusterTag() string { return ClusterTagPrefix + string(n) }

// ClusterAPITag is the key by which Cluster API knows them.
func (n Names) ClusterAPITag() string { return ClusterAPITagPrefix + string(n) }

// Identifiers lists the tags of which any one marks a resource as the cluster's own. The cluster ID may be unknown.
func (n Names) Identifiers(clusterID string) []Tags {
	if clusterID == "" {
		return []Tags{{n.ClusterTag(): Owned}, {n.ClusterAPITag(): Owned}}
	}
	return []Tags{{n.ClusterTag(): Owned}, {ClusterIDTag: clusterID}, {n.ClusterAPITag(): Owned}}
}
