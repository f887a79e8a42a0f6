// Package infra makes and removes a cluster's resources on Azure.
package infra

import (
	"context"
	"fmt"
	"strings"

	"slipway/internal/platform"
	"slipway/internal/platform/azure/account"
	"slipway/internal/platform/azure/layout"
	"slipway/internal/platform/cloud"
)

// Provisioner is the half of the platform that has resources.
type Provisioner struct{}

// maxCustomData is how many bytes Azure passes to a machine.
const maxCustomData = 65535

// Admit implements platform.Provisioner.
func (p Provisioner) Admit(ctx context.Context, order platform.Order) error {
	if _, err := readBlueprint(order.Cluster); err != nil {
		return err
	}
	const longestAddress = 512
	stub, err := cloud.Stub(strings.Repeat("x", longestAddress), order.Documents)
	if err != nil {
		return err
	}
	if size := max(len(stub), len(order.Ignition[master])); size > maxCustomData {
		return fmt.Errorf("a machine's first Ignition config would have %d bytes, and Azure takes %d; "+
			"shorten additionalTrustBundle, or move what you added to master.ign into a MachineConfig", size, maxCustomData)
	}
	// Looking for each resource finds those that contradict the documents.
	if order.Resumed && !order.DryRun {
		order.DryRun = true
		_, err = p.Create(ctx, order)
	}
	return err
}

// Create implements platform.Provisioner.
func (p Provisioner) Create(ctx context.Context, order platform.Order) (platform.Changes, error) {
	plan, err := p.Plan(ctx, order)
	if err != nil {
		return nil, err
	}
	return plan.Run(ctx, order)
}

// builder adds a cluster's resources to a plan.
type builder struct {
	blueprint
	azure *account.Account
	order platform.Order
	plan  *cloud.Plan
	// home is done once the resource group is the cluster's.
	home *cloud.Step
}

// Plan returns the cluster's resources, each waiting only for what it needs.
func (Provisioner) Plan(ctx context.Context, order platform.Order) (*cloud.Plan, error) {
	wanted, err := readBlueprint(order.Cluster)
	if err != nil {
		return nil, err
	}
	azure, err := open(ctx, wanted.AzureEnvironment, wanted.SubscriptionID)
	if err != nil {
		return nil, err
	}
	b := &builder{blueprint: wanted, azure: azure, order: order, plan: &cloud.Plan{}}
	b.home = b.resourceGroup()

	network := b.network()
	balancers, apiAddress := b.loadBalancers(network)
	records := b.privateDNS(network)
	b.publicRecord(apiAddress)

	storage := b.storageAccount()
	b.machines(prerequisites{
		nic:      append(balancers, network),
		boot:     records,
		images:   b.gallery(storage),
		identity: b.identity(),
		storage:  storage,
	})
	return b.plan, nil
}

// open reaches the subscription that a cluster is in, if that is known. In any other, the cluster would seem to be gone.
func open(ctx context.Context, cloudName, subscription string) (*account.Account, error) {
	azure, err := account.Open(ctx, cloudName)
	if err == nil && subscription != "" && !strings.EqualFold(subscription, azure.SubscriptionID) {
		return nil, fmt.Errorf("the cluster is in the subscription %s, but the Azure credentials are for %s; use credentials for the first", subscription, azure.SubscriptionID)
	}
	return azure, err
}

// tags returns those of a resource: the user's, and then ours.
func (b *builder) tags(further map[string]string) layout.Tags {
	tags := layout.Tags{}
	for _, source := range []map[string]string{b.AdditionalTags, further, {
		layout.ClusterTag(b.names.InfraID): layout.Owned,
		cloud.ArchitectureTag:              cloud.FormatArchitecture(layout.Architecture()),
	}} {
		for key, value := range source {
			tags[key] = &value
		}
	}
	return tags
}
