package layout

import "strings"

// The values of a cluster's tag.
const (
	Owned  = "owned"
	Shared = "shared"
)

// The tags by which a resource group leads to the rest of its cluster. The first three are openshift-install's.
const (
	RegionTag          = "openshift_region"
	BaseDomainGroupTag = "openshift_basedomainRG"
	NetworkGroupTag    = "openshift_networkRG"
	// DomainTag holds the cluster's domain.
	DomainTag = "slipway-domain"
	// PublicZoneTag holds the name of the public zone, if the cluster has records in one.
	PublicZoneTag = "slipway-public-zone"
	// OriginTag says who made the group: it is Created or Supplied.
	OriginTag = "slipway-group"
	// GroupNameTag holds the group's own name, which tells it from another that its tags were copied to.
	GroupNameTag = "slipway-group-name"
	// HeldTag, followed by a number, lists digests of what a supplied group held before.
	HeldTag = "slipway-held-"
	// HeldSumTag holds how many of those there are, and a digest of them all.
	HeldSumTag = HeldTag + "sum"
)

// The values of OriginTag.
const (
	Created  = "created"
	Supplied = "supplied"
)

const clusterPrefix = "kubernetes.io_cluster."

// ClusterTag is the key that ties a resource to a cluster.
func ClusterTag(infraID string) string { return clusterPrefix + infraID }

// Tags are a resource's, in the SDK's form. Azure ignores the case of their keys.
type Tags map[string]*string

// Get returns a tag's value, or "".
func (t Tags) Get(key string) string {
	for other, value := range t {
		if strings.EqualFold(other, key) && value != nil {
			return *value
		}
	}
	return ""
}

// Clusters maps the infra ID of each cluster that the tags name, in any installer's spelling, to Owned or Shared.
func (t Tags) Clusters() map[string]string {
	clusters := map[string]string{}
	for key, value := range t {
		if id, named := ClusterOf(key); named && value != nil && (*value == Owned || *value == Shared) && clusters[id] != Shared {
			clusters[id] = *value
		}
	}
	return clusters
}

// OwnedBy reports whether the tags say that a resource is a cluster's own.
func (t Tags) OwnedBy(infraID string) bool { return t.Clusters()[infraID] == Owned }

// ClaimGroup reports whether these tags, on a group of that name, say that it is a cluster's.
func (t Tags) ClaimGroup(name, infraID string) bool {
	recorded := t.Get(GroupNameTag)
	return t.OwnedBy(infraID) && (recorded == "" || strings.EqualFold(recorded, name))
}

// Neighbour returns the first other cluster that owns or uses a resource, or "".
func (t Tags) Neighbour(infraID string) (first string) {
	for id := range t.Clusters() {
		if id != infraID && (first == "" || id < first) {
			first = id
		}
	}
	return first
}

// ClusterOf returns the infra ID in a tag's key, if it has one.
func ClusterOf(key string) (infraID string, named bool) {
	for _, prefix := range []string{clusterPrefix, "kubernetes.io_cluster_", "kubernetes.io-cluster-", "sigs.k8s.io_cluster-api-provider-azure_cluster_"} {
		if id, named := strings.CutPrefix(strings.ToLower(key), prefix); named {
			return id, true
		}
	}
	return "", false
}
