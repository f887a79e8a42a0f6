package install

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"slipway/internal/installconfig"
	"slipway/internal/platform"
	"slipway/internal/table"
)

// Clusters are those found on a platform.
type Clusters []platform.Listing

// ListClusters asks a platform, so it also finds clusters whose install directory is lost.
// With an error, it still returns those that it could read.
func ListClusters(ctx context.Context, name installconfig.PlatformName, region string) (Clusters, error) {
	provisioner, err := provisionerOf(name)
	if err != nil {
		return nil, err
	}
	listings, err := provisioner.List(ctx, region)
	if err != nil && len(listings) == 0 {
		return nil, err
	}
	return append(Clusters{}, listings...), err
}

// Provisioners names the platforms on which Slipway makes the machines.
func Provisioners() []string {
	var names []string
	for name := range platforms {
		if _, err := provisionerOf(name); err == nil {
			names = append(names, string(name))
		}
	}
	slices.Sort(names)
	return names
}

func (c Clusters) String() string {
	if len(c) == 0 {
		return "There are no clusters."
	}
	rows := []string{"NAME\tINFRA ID\tPLATFORM\tRUNNING\tINSTALL DIRECTORY"}
	if c[0].Region != "" {
		rows[0] = "NAME\tINFRA ID\tPLATFORM\tRUNNING\tREGION"
	}
	for _, cluster := range c {
		rows = append(rows, fmt.Sprintf("%s\t%s\t%s\t%d/%d\t%s",
			cluster.Name, cluster.InfraID, cluster.Platform, cluster.Running, cluster.Machines, cmp.Or(cluster.Region, cluster.InstallDir)))
	}
	return table.Align(rows)
}
