// Package inspect tells from a cluster's live resources on Azure which layout each of its components has.
package inspect

import (
	"context"
	"fmt"

	"slipway/internal/installconfig"
	"slipway/internal/platform"
	"slipway/internal/platform/azure/account"
	"slipway/internal/platform/azure/infra"
	"slipway/internal/platform/azure/layout"
	"slipway/internal/platform/cloud"
)

// Inspector implements platform.Inspector.
type Inspector struct{}

// Inspect only reads.
func (Inspector) Inspect(ctx context.Context, cluster platform.Cluster) (platform.Inspection, error) {
	subscription, group, err := infra.FindGroup(ctx, cluster)
	if err == nil && group == nil {
		group, err = managedGroup(ctx, subscription, cluster.InfraID)
	}
	if err != nil {
		return platform.Inspection{}, err
	}
	if group == nil {
		return platform.Inspection{}, fmt.Errorf("the subscription %s has no resource group of %s", subscription.SubscriptionID, cluster.InfraID)
	}
	live, err := read(ctx, subscription, account.Value(group.Name), cluster.InfraID)
	if err != nil {
		return platform.Inspection{}, fmt.Errorf("cannot read the resource group %s: %w", account.Value(group.Name), err)
	}
	inspection := platform.Inspection{
		InfraID: cluster.InfraID, Platform: string(installconfig.PlatformAzure), Region: account.Value(group.Location),
		Recorded: cloud.ParseArchitecture(layout.Tags(group.Tags).Get(cloud.ArchitectureTag)),
	}
	if isManaged(group) {
		inspection.Service = live.service()
	}
	components := []component{
		{cloud.Network, live.network()},
		{cloud.SecurityGroups, live.securityGroups()},
		{cloud.LoadBalancers, live.loadBalancers()},
		{cloud.NICs, live.interfaces()},
		{cloud.Image, live.images()},
		{cloud.Identity, live.identities()},
	}
	for _, c := range components {
		inspection.Components = append(inspection.Components, c.report(inspection))
	}
	if len(inspection.Recorded) == 0 {
		inspection.Fits = fit(components).String()
	}
	return inspection, nil
}
