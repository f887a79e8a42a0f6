package infra

import (
	"slices"
	"strings"
)

// permissions are the IAM actions that serve one purpose.
type permissions struct {
	purpose string
	actions []string
	// needed says whether a cluster has use for them. It is nil for those that preflight does not ask about.
	needed func(*design) bool
}

// destroys reports whether an install can do without them.
func (p permissions) destroys() bool { return strings.HasPrefix(p.purpose, "destroying") }

// allPermissions lists every action that Slipway calls, or that a call of its needs.
func allPermissions() []permissions {
	always := func(*design) bool { return true }
	anyIdentity := func(is func(identity) bool) func(*design) bool {
		return func(d *design) bool { return slices.ContainsFunc(d.identities, is) }
	}
	ownZone := func(d *design) bool { return d.privateZone == "" }
	copiesImage := func(d *design) bool { return d.sourceImage != nil }
	ownRole := anyIdentity(func(id identity) bool { return id.role == "" && id.profile == "" })
	ownProfile := anyIdentity(func(id identity) bool { return id.profile == "" })
	givenIdentity := anyIdentity(func(id identity) bool { return id.role != "" || id.profile != "" })
	return []permissions{
		{"creating any cluster", slices.Concat(
			actions("ec2", `DescribeAvailabilityZones DescribeInstanceTypeOfferings DescribeInstanceTypes DescribeImages DescribeVpcs DescribeSubnets
				DescribeRouteTables DescribeSecurityGroups DescribeInstances DescribeAccountAttributes DescribeInternetGateways
				CreateSecurityGroup AuthorizeSecurityGroupIngress CreateTags RunInstances`),
			actions("elasticloadbalancing", `CreateLoadBalancer CreateTargetGroup CreateListener AddTags RegisterTargets
				ModifyLoadBalancerAttributes ModifyTargetGroupAttributes DescribeLoadBalancers DescribeLoadBalancerAttributes
				DescribeTargetGroups DescribeTargetGroupAttributes DescribeListeners DescribeTargetHealth`),
			actions("iam", "GetRole GetInstanceProfile PassRole TagRole TagInstanceProfile"),
			actions("route53", "GetHostedZone ListHostedZonesByName ListResourceRecordSets ListTagsForResource ChangeTagsForResource ChangeResourceRecordSets GetChange"),
			actions("s3", "CreateBucket ListBucket GetBucketTagging PutBucketTagging GetBucketPolicy PutBucketPolicy PutObject GetObject"),
		), always},
		{"removing the bootstrap machine", slices.Concat(
			actions("ec2", "DescribeAddresses RevokeSecurityGroupIngress TerminateInstances"), actions("elasticloadbalancing", "DeregisterTargets"),
		), always},
		{
			"deleting a bucket", actions("s3", "ListBucketVersions DeleteObject DeleteBucket"),
			func(d *design) bool { return !d.spec.S3Bucket.BestEffortDeleteObjects },
		},
		{"a VPC of its own", actions("ec2", `CreateVpc DescribeVpcAttribute ModifyVpcAttribute CreateSubnet CreateInternetGateway
			AttachInternetGateway AllocateAddress CreateNatGateway DescribeNatGateways CreateRouteTable AssociateRouteTable CreateRoute
			CreateVpcEndpoint DescribeVpcEndpoints`), (*design).ownNetwork},
		{"a hosted zone of its own", actions("route53", "CreateHostedZone"), ownZone},
		{"an account's first load balancer", actions("iam", "CreateServiceLinkedRole"), nil},
		{"a hosted zone in another account", actions("sts", "AssumeRole"), nil},
		{"roles of its own", actions("iam", "CreateRole GetRolePolicy PutRolePolicy"), ownRole},
		{"instance profiles of its own", actions("iam", "CreateInstanceProfile AddRoleToInstanceProfile"), ownProfile},
		{"a region without a boot image", actions("ec2", "CopyImage"), copiesImage},
		// A key's own policy may grant these, which a simulation cannot see.
		{"your own KMS keys", actions("kms", "CreateGrant Decrypt DescribeKey GenerateDataKeyWithoutPlaintext ReEncryptFrom ReEncryptTo"), nil},
		{"destroying any cluster", slices.Concat(
			actions("ec2", `DescribeTags DescribeVolumes DescribeNetworkInterfaces DescribeNetworkAcls DescribeDhcpOptions
				DescribeNatGateways DescribeVpcEndpoints
				DeleteTags DeleteVolume DeleteSnapshot DeleteNetworkInterface RevokeSecurityGroupEgress DeleteSecurityGroup`),
			actions("elasticloadbalancing", "DescribeTags DeleteLoadBalancer DeleteTargetGroup"),
			actions("iam", `ListRoles ListUsers GetUser ListInstanceProfilesForRole ListRolePolicies ListAttachedRolePolicies
				ListAccessKeys ListUserPolicies DeleteAccessKey DeleteUserPolicy DeleteUser`),
			actions("tag", "GetResources"),
		), always},
		{"destroying its VPC", actions("ec2", `DeleteVpcEndpoints DeleteNatGateway ReleaseAddress DisassociateRouteTable DeleteRouteTable
			DeleteSubnet DetachInternetGateway DeleteInternetGateway DeleteVpc`), (*design).ownNetwork},
		{"destroying its hosted zone", actions("route53", "DeleteHostedZone"), ownZone},
		{"destroying its roles", actions("iam", "DeleteRolePolicy DeleteRole"), ownRole},
		{"destroying its instance profiles", actions("iam", "RemoveRoleFromInstanceProfile DeleteInstanceProfile"), ownProfile},
		{"destroying its copy of the image", actions("ec2", "DeregisterImage DescribeSnapshots"), copiesImage},
		{"destroying a cluster that uses your roles or profiles", actions("iam", "UntagRole UntagInstanceProfile"), givenIdentity},
		{"destroying sooner in a large account", []string{"iam:GetAccountAuthorizationDetails", "s3:ListAllMyBuckets"}, nil},
		{"destroying what only some clusters have", slices.Concat(
			actions("ec2", `DescribeSnapshots DisassociateAddress DeleteNetworkAcl DeleteDhcpOptions DescribePlacementGroups DeletePlacementGroup
				DescribeVpcPeeringConnections DeleteVpcPeeringConnection DescribeCarrierGateways DeleteCarrierGateway
				DescribeEgressOnlyInternetGateways DeleteEgressOnlyInternetGateway DescribeVpcEndpointServiceConfigurations
				DescribeVpcEndpointConnections RejectVpcEndpointConnections DeleteVpcEndpointServiceConfigurations`),
			actions("elasticfilesystem", "DescribeFileSystems DescribeMountTargets DescribeAccessPoints DeleteMountTarget DeleteAccessPoint DeleteFileSystem"),
			actions("iam", "DetachRolePolicy ListAttachedUserPolicies DetachUserPolicy ListGroupsForUser RemoveUserFromGroup"),
			actions("route53", "ListHostedZones ListTagsForResources"), actions("s3", "DeleteObjectVersion"), actions("tag", "UntagResources"),
		), nil},
		{"resuming after a machine was stopped, a gateway lost or a subnet added", actions("ec2", "StartInstances ReplaceRoute ModifyVpcEndpoint"), nil},
		{"preflight", slices.Concat(actions("iam", "SimulatePrincipalPolicy"), actions("servicequotas", "GetServiceQuota GetAWSDefaultServiceQuota"), actions("sts", "GetCallerIdentity")), nil},
		{"the form of create install-config, and gather", actions("ec2", "DescribeRegions GetConsoleOutput"), nil},
	}
}

// mintActions let the cloud credential operator make a user for each operator.
func mintActions() []string {
	return actions("iam", "GetUser CreateUser TagUser DeleteUser GetUserPolicy PutUserPolicy DeleteUserPolicy ListAccessKeys CreateAccessKey DeleteAccessKey SimulatePrincipalPolicy")
}

// passthroughActions are what it demands of credentials that it hands on as they are.
func passthroughActions() []string {
	return slices.Concat(
		actions("ec2", "DescribeAvailabilityZones DescribeImages DescribeInstances DescribeSecurityGroups DescribeSubnets DescribeVpcs RunInstances TerminateInstances"),
		actions("elasticloadbalancing", "DescribeLoadBalancers DescribeTargetGroups RegisterInstancesWithLoadBalancer RegisterTargets"),
		actions("iam", "GetUser GetUserPolicy ListAccessKeys SimulatePrincipalPolicy"),
		actions("route53", "ChangeResourceRecordSets ListHostedZones"),
		actions("s3", `AbortMultipartUpload CreateBucket DeleteBucket DeleteObject GetBucketLocation GetBucketTagging GetEncryptionConfiguration
			GetLifecycleConfiguration GetObject ListBucket ListBucketMultipartUploads PutBucketTagging PutEncryptionConfiguration PutLifecycleConfiguration PutObject`),
		actions("tag", "GetResources"))
}
