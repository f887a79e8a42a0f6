package platform

import (
	"context"
	"encoding/json"
	"errors"

	"slipway/internal/manifests"
)

// ErrOffline is what Discover returns for an offline cluster whose stored facts do not answer its install-config.
var ErrOffline = errors.New("the cloud has yet to be asked")

// Cloud is a Platform that has manifests and metadata of its own. Both methods are pure.
type Cloud interface {
	// Manifests renders its share of them from the cluster's facts.
	Manifests(cluster Cluster) (manifests.Cloud, error)
	// Metadata is its section of metadata.json, in openshift-install's format. It has a field
	// "region", and is all that is needed, beside the identity, to find the cluster again.
	Metadata(cluster Cluster) (json.RawMessage, error)
	// Architecture gives the layout in which Create makes each component.
	Architecture() Architecture
}

// Architecture gives the version of each component's layout, such as {"network": 1}.
type Architecture map[string]int

// Catalog is a Cloud that can say what there is to choose from for a new cluster.
type Catalog interface {
	Regions(ctx context.Context) ([]string, error)
	// Domains lists the public DNS zones.
	Domains(ctx context.Context, region string) ([]Domain, error)
}

// Domain is a public DNS zone.
type Domain struct {
	Name string
	// Group is its resource group, on a cloud that has them.
	Group string
}
