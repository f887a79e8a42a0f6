package platform

import "context"

// Inspector is a Provisioner that can tell how a live cluster is laid out, whoever installed it.
type Inspector interface {
	// Inspect goes by live resources and the references between them, and changes nothing. It gets
	// only the identity and the metadata, as Destroy does. It is an error if there is no such cluster.
	Inspect(ctx context.Context, cluster Cluster) (Inspection, error)
}

// ManagedLister is an Inspector that can find the clusters which a managed service runs. A
// Provisioner does not list those, since they are not ours to change.
type ManagedLister interface {
	ListManaged(ctx context.Context, region string) ([]Listing, error)
}

// Inspection says which layout each component of a cluster has.
type Inspection struct {
	InfraID  string `json:"infraID"`
	Platform string `json:"platform"`
	Region   string `json:"region,omitempty"`
	// Service names the managed service that runs the cluster, if one does.
	Service string `json:"service,omitempty"`
	// Recorded is what the cluster's tag says of its layouts. Only Slipway writes one.
	Recorded Architecture `json:"recorded,omitempty"`
	// Fits spans the releases of openshift-install that make all of these layouts, as far as that can be told.
	Fits       string      `json:"fits,omitempty"`
	Components []Component `json:"components"`
}

// Component is one of the parts of a cluster whose layouts have a version.
type Component struct {
	// Name is its key in an Architecture.
	Name string `json:"name"`
	// Layouts has several entries if the component is mixed, and none if the cluster lacks it.
	Layouts []Layout `json:"layouts"`
}

// UnknownLayout is the generation of resources that fit no other.
const UnknownLayout = "unknown"

// Layout is the resources of a component that are of one generation.
type Layout struct {
	// Generation is "slipway-N", or the releases of openshift-install that make this layout, as in
	// "4.5-4.8" or "4.17+", or UnknownLayout.
	Generation string   `json:"generation"`
	Resources  []string `json:"resources"`
	// Difference is nil where they are laid out as Create would do it today.
	Difference *Difference `json:"difference,omitempty"`
}

// Difference is how a layout departs from the current one. Its fields are whole sentences.
type Difference struct {
	What string `json:"what"`
	Risk string `json:"risk"`
	// Steps would align it, in order. There are none if it is best left as it is.
	Steps []string `json:"steps,omitempty"`
}
