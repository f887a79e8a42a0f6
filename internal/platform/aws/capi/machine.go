package capi

import "slipway/internal/platform/aws/layout"

// BootstrapLabel marks the bootstrap machine, with an empty value.
const BootstrapLabel = "install.openshift.io/bootstrap"

// The values of Ignition's fields.
const (
	IgnitionVersion = "3.2"
	// InBucket is the bootstrap machine's storage type, and InUserData a master's.
	InBucket   = "ClusterObjectStore"
	InUserData = "UnencryptedUserData"
)

// MachineSpec is an AWSMachine's.
type MachineSpec struct {
	InstanceType string `json:"instanceType"`
	// AMI has no ID where the image is to be copied from another region.
	AMI                      ByID            `json:"ami"`
	Subnet                   SubnetReference `json:"subnet"`
	PublicIP                 bool            `json:"publicIP"`
	IAMInstanceProfile       string          `json:"iamInstanceProfile"`
	AdditionalSecurityGroups []ByID          `json:"additionalSecurityGroups,omitempty"`
	AdditionalTags           layout.Tags     `json:"additionalTags,omitempty"`
	RootVolume               Volume          `json:"rootVolume"`
	NonRootVolumes           []Volume        `json:"nonRootVolumes,omitempty"`
	MetadataOptions          MetadataOptions `json:"instanceMetadataOptions"`
	SSHKeyName               string          `json:"sshKeyName"`
	Tenancy                  string          `json:"tenancy,omitempty"`
	PlacementGroupName       string          `json:"placementGroupName,omitempty"`
	Ignition                 Ignition        `json:"ignition"`

	// UncompressedUserData must be true, and CloudInit empty.
	UncompressedUserData bool     `json:"uncompressedUserData"`
	CloudInit            struct{} `json:"cloudInit,omitzero"`
}

// ByID refers to something that exists.
type ByID struct {
	ID string `json:"id,omitempty"`
}

// SubnetReference picks one of the AWSCluster's subnets.
type SubnetReference struct {
	ID      string   `json:"id,omitempty"`
	Filters []Filter `json:"filters,omitempty"`
}

// NameFilter is the one filter that is understood.
const NameFilter = "tag:Name"

// Filter is one of EC2's.
type Filter struct {
	Name   string   `json:"name"`
	Values []string `json:"values"`
}

// Key returns the value of Subnet.ID that it refers to, or "" if it is not of a form that is understood.
func (r SubnetReference) Key() string {
	if r.ID == "" && len(r.Filters) == 1 && r.Filters[0].Name == NameFilter && len(r.Filters[0].Values) == 1 {
		return r.Filters[0].Values[0]
	}
	if len(r.Filters) > 0 {
		return ""
	}
	return r.ID
}

// Volume is an EBS volume. Its size is in GiB.
type Volume struct {
	// DeviceName is for those other than the root volume.
	DeviceName    string `json:"deviceName,omitempty"`
	Size          int32  `json:"size"`
	Type          string `json:"type,omitempty"`
	IOPS          int32  `json:"iops,omitempty"`
	Throughput    int32  `json:"throughput,omitempty"`
	Encrypted     bool   `json:"encrypted"`
	EncryptionKey string `json:"encryptionKey,omitempty"`
}

// MetadataOptions sets up the instance metadata service.
type MetadataOptions struct {
	HTTPEndpoint string `json:"httpEndpoint,omitempty"`
	// HTTPTokens is "optional" or "required".
	HTTPTokens string `json:"httpTokens,omitempty"`
	HopLimit   int32  `json:"httpPutResponseHopLimit,omitempty"`
}

// Ignition says how a machine gets its config.
type Ignition struct {
	Version     string `json:"version"`
	StorageType string `json:"storageType"`
	// Proxy and TLS must be left empty: the cluster's Proxy and trust bundle say both.
	Proxy struct{} `json:"proxy,omitzero"`
	TLS   struct{} `json:"tls,omitzero"`
}
