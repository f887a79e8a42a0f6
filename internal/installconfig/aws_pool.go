package installconfig

import "cmp"

// AWSPool holds the settings of a pool's instances.
type AWSPool struct {
	// Zones are the availability zones that the machines take in turn. The
	// default is those of vpc.subnets, or else all that offer the instance type.
	Zones []string `json:"zones,omitempty"`
	// Type is the instance type. Masters need 4 vCPUs and 16 GiB, and workers 2 and 8. The default
	// is m6i.xlarge, or m6g.xlarge on arm64, and twice that size for a lone master.
	Type string `json:"type,omitempty"`
	// AMIID is the image to boot. The default is the release's CoreOS image for the region.
	AMIID string `json:"amiID,omitempty"`
	// RootVolume describes each machine's disk, which is always encrypted.
	RootVolume AWSVolume `json:"rootVolume,omitzero"`
	// MetadataService configures the instance metadata service.
	MetadataService AWSMetadataService `json:"metadataService,omitzero"`
	// IAMRole names a role of yours for the machines, in place of one that is made for them.
	IAMRole string `json:"iamRole,omitempty"`
	// IAMProfile names an instance profile of yours, with its role. It excludes iamRole.
	IAMProfile string `json:"iamProfile,omitempty"`
	// AdditionalSecurityGroupIDs lists up to 10 more security groups for the machines. It needs vpc.subnets.
	AdditionalSecurityGroupIDs []string `json:"additionalSecurityGroupIDs,omitempty"`
}

// AWSVolume describes an EBS volume.
type AWSVolume struct {
	// Type is the kind of volume. The default is gp3.
	Type AWSVolumeType `json:"type,omitempty"`
	// Size is in GiB. The default is 120.
	Size int `json:"size,omitempty"`
	// IOPS is how many operations a second to provision. io1 and io2 need it, and gp3 allows it.
	IOPS int `json:"iops,omitempty"`
	// KMSKeyARN is the key that encrypts the volume, in place of the account's default.
	// Under defaultMachinePlatform, it encrypts the cluster's persistent volumes too.
	KMSKeyARN string `json:"kmsKeyARN,omitempty"`
}

// AWSVolumeType is a kind of EBS volume that a machine can boot from.
type AWSVolumeType string

// The volume types.
const (
	GP3      AWSVolumeType = "gp3"
	GP2      AWSVolumeType = "gp2"
	IO1      AWSVolumeType = "io1"
	IO2      AWSVolumeType = "io2"
	Magnetic AWSVolumeType = "standard"
)

// Values implements Enum.
func (AWSVolumeType) Values() []string { return names(GP3, GP2, IO1, IO2, Magnetic) }

// AWSMetadataService configures the instance metadata service.
type AWSMetadataService struct {
	// Authentication is Required to allow IMDSv2 alone, or Optional to allow IMDSv1 too.
	Authentication AWSAuthentication `json:"authentication,omitempty"`
}

// AWSAuthentication says whether the metadata service wants a session token.
type AWSAuthentication string

// The choices of authentication.
const (
	AWSTokensRequired AWSAuthentication = "Required"
	AWSTokensOptional AWSAuthentication = "Optional"
)

// Values implements Enum.
func (AWSAuthentication) Values() []string { return names(AWSTokensRequired, AWSTokensOptional) }

// AWSMachines is a pool's settings, completed from defaultMachinePlatform and
// from the defaults that need no cloud. Zones, Type and AMIID may still be empty.
type AWSMachines struct {
	AWSPool
	Origin
	// Role is MasterPool or WorkerPool.
	Role     string
	Replicas int
}

// AWSMachines returns the settings of the masters or of the workers.
func (c *Config) AWSMachines(role string) AWSMachines {
	pool, path := c.ControlPlane.MachinePool, "controlPlane"
	if role == WorkerPool {
		pool, path = c.Compute[0], "compute[0]"
	}
	shared := *cmp.Or(c.Platform.AWS.DefaultMachinePlatform, &AWSPool{})
	if own := pool.Platform.AWS; own != nil && own.IAMRole+own.IAMProfile != "" {
		shared.IAMRole, shared.IAMProfile = "", "" // They are two ways to say one thing.
	}
	m := AWSMachines{Role: role, Replicas: pool.Replicas}
	m.AWSPool, m.Origin = inherit(PlatformAWS, path, pool.Platform.AWS, &shared)
	m.RootVolume.Type, m.RootVolume.Size = cmp.Or(m.RootVolume.Type, GP3), cmp.Or(m.RootVolume.Size, 120)
	return m
}
