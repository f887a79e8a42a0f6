package layout

// Metadata is the section "azure" of metadata.json. Only the region is sure to be there.
type Metadata struct {
	ARMEndpoint string `json:"armEndpoint"`
	CloudName   string `json:"cloudName"`
	Region      string `json:"region"`
	// ResourceGroupName is empty unless the user supplied the group.
	ResourceGroupName           string `json:"resourceGroupName"`
	BaseDomainResourceGroupName string `json:"baseDomainResourceGroupName"`
	BaseDomainName              string `json:"baseDomainName"`
	// SubscriptionID is Slipway's addition. It keeps a live cluster from following the user's credentials to another.
	SubscriptionID string `json:"subscriptionID,omitempty"`
}

// Facts is the part of the stored facts that the provisioner reads, since no manifest says it.
type Facts struct {
	SubscriptionID string `json:"subscriptionID"`
	// Disk fills the gallery. It is nil when every pool has a marketplace image.
	Disk *Disk `json:"disk,omitempty"`
}

// Disk is a CoreOS boot disk in a public page blob.
type Disk struct {
	URL     string `json:"url"`
	Release string `json:"release"`
}
