package infra

import (
	"context"
	"errors"
	"fmt"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/dns/armdns"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v8"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/storage/armstorage"

	"slipway/internal/platform"
	"slipway/internal/platform/azure/account"
	"slipway/internal/platform/azure/layout"
	"slipway/internal/platform/cloud"
	"slipway/internal/preflight"
)

// Preflight implements platform.Provisioner.
func (Provisioner) Preflight(ctx context.Context, cluster platform.Cluster) []preflight.Check {
	b := &builder{}
	var err error
	if b.blueprint, err = readBlueprint(cluster); err != nil {
		return []preflight.Check{preflight.Outcome(preflight.Platform, "cluster-api/", "describing the infrastructure", err)}
	}
	if b.azure, err = open(ctx, b.AzureEnvironment, b.SubscriptionID); err == nil {
		// One call shows whether the credentials work at all, which every other check would repeat.
		_, err = getGroup(ctx, b.azure, b.group.Name)
	}
	if err != nil {
		return []preflight.Check{preflight.Outcome(preflight.Platform, "credentials", "reaching the subscription", err)}
	}
	return cloud.CheckAll(ctx, b.checkHome, b.checkPermissions, b.checkQuota, b.checkStorageName, b.checkAddress, b.checkRecords)
}

// unchecked is for what Azure would not tell. That stops nothing, since the cluster may well do without the answer.
func unchecked(kind preflight.Kind, subject, purpose string, err error) []preflight.Check {
	detail := fmt.Sprintf("cannot check the %s: %s", subject, account.Explain(err))
	return []preflight.Check{{Kind: kind, Subject: subject, Purpose: purpose, Status: preflight.Unchecked, Detail: detail}}
}

func (b *builder) checkHome(ctx context.Context) []preflight.Check {
	ours, err := b.checkGroup(ctx)
	if err == nil && b.supplied && !ours {
		_, err = b.claim(ctx)
	}
	if err != nil {
		err = fmt.Errorf("cannot use the resource group %s: %w", b.group.Name, err)
	}
	return []preflight.Check{preflight.Outcome(preflight.Platform, "resource group "+b.group.Name, "holding the cluster", err)}
}

// checkStorageName matters because the name is global, and a long cluster name leaves it one random character.
func (b *builder) checkStorageName(ctx context.Context) []preflight.Check {
	const purpose = "the bootstrap machine's config"
	client, name := account.Client(b.azure, armstorage.NewAccountsClient), b.names.StorageAccount
	subject := "storage account " + name
	_, err := client.GetProperties(ctx, b.group.Name, name, nil)
	if err == nil {
		return []preflight.Check{preflight.Outcome(preflight.Platform, subject, purpose, nil)}
	}
	reply, err := client.CheckNameAvailability(ctx, armstorage.AccountCheckNameAvailabilityParameters{Name: &name, Type: new(string(layout.StorageAccounts))}, nil)
	if err != nil {
		return unchecked(preflight.Platform, subject, purpose, err)
	}
	if !account.Value(reply.NameAvailable) {
		err = fmt.Errorf("the name of the %s is taken; start in a new directory, which gives the cluster another infra ID, or shorten the cluster's name", subject)
	}
	return []preflight.Check{preflight.Outcome(preflight.Platform, subject, purpose, err)}
}

// checkAddress is for an existing network, where something else may have taken the address since the manifests were made.
func (b *builder) checkAddress(ctx context.Context) []preflight.Check {
	const purpose = "the internal load balancer"
	vnet, subject := b.Network.VNet, "address "+b.internalAddress()
	if !vnet.Exists() {
		return nil
	}
	_, err := account.Client(b.azure, armnetwork.NewLoadBalancersClient).Get(ctx, b.group.Name, b.Network.APIServerLB.Name, nil)
	if err == nil {
		return []preflight.Check{preflight.Outcome(preflight.Platform, subject, purpose, nil)}
	}
	reply, err := account.Client(b.azure, armnetwork.NewVirtualNetworksClient).CheckIPAddressAvailability(ctx, vnet.ResourceGroup, vnet.Name, b.internalAddress(), nil)
	if err != nil {
		return unchecked(preflight.Platform, subject, purpose, err)
	}
	if !account.Value(reply.Available) {
		err = fmt.Errorf("the %s is in use in %s; %s", subject, vnet.Name, addressFix)
	}
	return []preflight.Check{preflight.Outcome(preflight.Platform, subject, purpose, err)}
}

func (b *builder) checkRecords(ctx context.Context) (checks []preflight.Check) {
	if b.publicZone == nil {
		return nil
	}
	records, err := b.publicZone.records(ctx, b.azure)
	if account.NotFound(err) {
		err = fmt.Errorf("there is no such zone in the resource group %s; correct baseDomain or platform.azure.baseDomainResourceGroupName", b.publicZone.group)
	}
	if err != nil {
		return []preflight.Check{preflight.Outcome(preflight.DNS, b.publicZone.name, "the cluster's public records", err)}
	}
	hosts := publicHosts(b.domain())
	if b.publicAPI {
		checks = append(checks, b.checkRecord(hosts[0], "the API, for clients", records))
	}
	if b.publicIngress {
		checks = append(checks, b.checkRecord(hosts[1], "routes, the console and login", records))
	}
	return checks
}

func (b *builder) checkRecord(host, purpose string, records []*armdns.RecordSet) preflight.Check {
	var err error
	for _, record := range records {
		if b.publicZone.host(record) == host && !metadataOf(record).OwnedBy(b.names.InfraID) {
			err = errors.New(recordTaken(record, b.names.InfraID))
		}
	}
	return preflight.Outcome(preflight.DNS, host, purpose, err)
}
