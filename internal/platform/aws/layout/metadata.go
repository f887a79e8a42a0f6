package layout

// Metadata is the section "aws" of metadata.json. Only the region is sure to be there.
type Metadata struct {
	Region           string     `json:"region"`
	ServiceEndpoints []Endpoint `json:"serviceEndpoints,omitempty"`
	Identifier       []Tags     `json:"identifier"`
	ClusterDomain    string     `json:"clusterDomain"`
	HostedZoneRole   string     `json:"hostedZoneRole,omitempty"`
}

// Endpoint replaces the address of a service, such as ec2 or elasticloadbalancing.
type Endpoint struct {
	Name string `json:"name"`
	URL  string `json:"url"`
}

// Facts is the part of the stored facts that the provisioner reads, since no manifest says it.
type Facts struct {
	// SourceImage is copied for the machines that name no image. It is nil where the region has its own.
	SourceImage *Image `json:"sourceImage,omitempty"`
}

// Image is a boot image in a region.
type Image struct {
	ID     string `json:"id"`
	Region string `json:"region"`
}
