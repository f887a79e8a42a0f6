package infra

import "slipway/internal/platform/cloud"

// The kinds of resource, as plans and sweeps name them.
const (
	KindVPC             cloud.Kind = "VPC"
	KindHostnames       cloud.Kind = "DNS setting of VPC"
	KindSubnet          cloud.Kind = "subnet"
	KindInternetGateway cloud.Kind = "internet gateway"
	KindAttachment      cloud.Kind = "attachment of gateway"
	KindAddress         cloud.Kind = "Elastic IP address"
	KindNATGateway      cloud.Kind = "NAT gateway"
	KindRouteTable      cloud.Kind = "route table"
	KindRoute           cloud.Kind = "default route of table"
	KindAssociation     cloud.Kind = "routing of subnet"
	KindEndpoint        cloud.Kind = "VPC endpoint"
	KindSecurityGroup   cloud.Kind = "security group"
	KindRules           cloud.Kind = "rules of security group"

	KindRole        cloud.Kind = "IAM role"
	KindPolicy      cloud.Kind = "IAM policy"
	KindProfile     cloud.Kind = "instance profile"
	KindProfileRole cloud.Kind = "role of instance profile"

	KindLoadBalancer     cloud.Kind = "load balancer"
	KindBalancerSettings cloud.Kind = "settings of load balancer"
	KindTargetGroup      cloud.Kind = "target group"
	KindTargetSettings   cloud.Kind = "settings of target group"
	KindListener         cloud.Kind = "listener"
	KindTarget           cloud.Kind = "target"

	KindZone          cloud.Kind = "hosted zone"
	KindZoneTags      cloud.Kind = "tags of hosted zone"
	KindPrivateRecord cloud.Kind = "private DNS record"
	KindPublicRecord  cloud.Kind = "public DNS record"

	KindBucket       cloud.Kind = "bucket"
	KindBucketTags   cloud.Kind = "tags of bucket"
	KindBucketPolicy cloud.Kind = "policy of bucket"
	KindObject       cloud.Kind = "Ignition config"
	KindImage        cloud.Kind = "image"
	KindInstance     cloud.Kind = "instance"

	// KindMark is the tag by which the cluster marks what it shares.
	KindMark cloud.Kind = "cluster tag on"
)

// The kinds that only others make for a cluster.
const (
	kindClassicBalancer cloud.Kind = "classic load balancer"
	kindInterface       cloud.Kind = "network interface"
	kindVolume          cloud.Kind = "volume"
	kindSnapshot        cloud.Kind = "snapshot"
	kindPlacementGroup  cloud.Kind = "placement group"
	kindEndpointService cloud.Kind = "endpoint service"
	kindPeering         cloud.Kind = "peering connection"
	kindCarrierGateway  cloud.Kind = "carrier gateway"
	kindEgressGateway   cloud.Kind = "egress-only gateway"
	kindNetworkACL      cloud.Kind = "network ACL"
	kindDHCPOptions     cloud.Kind = "DHCP option set"
	kindFileSystem      cloud.Kind = "file system"
	kindAccessPoint     cloud.Kind = "access point"
	kindUser            cloud.Kind = "IAM user"
	kindUnlisted        cloud.Kind = "resource"
	kindShared          cloud.Kind = "shared resource"
)
