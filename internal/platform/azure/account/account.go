// Package account reaches an Azure subscription: credentials, endpoints, retries, and the wording of its errors.
package account

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/arm"
	azcloud "github.com/Azure/azure-sdk-for-go/sdk/azcore/cloud"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/runtime"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resources/armsubscriptions"
)

// The clouds, as an install-config names them.
const (
	Public     = "AzurePublicCloud"
	Government = "AzureUSGovernmentCloud"
)

// CloudOf returns the cloud that a region is in.
func CloudOf(region string) string {
	if strings.HasPrefix(region, "usgov") || strings.HasPrefix(region, "usdod") {
		return Government
	}
	return Public
}

// Account is a subscription, and the means to act in it.
type Account struct {
	Credentials
	// StorageSuffix ends the host names of storage accounts, as in NAME.blob.SUFFIX.
	StorageSuffix string
	// VaultSuffix ends those of key vaults, as in NAME.SUFFIX.
	VaultSuffix string
	// Options suit any of the SDK's clients.
	Options azcore.ClientOptions
	token   azcore.TokenCredential
}

// Open finds the user's credentials for a cloud. It makes a call only if they do not name their subscription.
func Open(ctx context.Context, cloud string) (*Account, error) {
	a := &Account{}
	// The SDK gives up on a Retry-After that exceeds its longest pause.
	a.Options.Retry = policy.RetryOptions{MaxRetries: 6, RetryDelay: 250 * time.Millisecond, MaxRetryDelay: 10 * time.Minute, TryTimeout: 2 * time.Minute}
	switch cloud {
	case Public:
		a.Options.Cloud, a.StorageSuffix, a.VaultSuffix = azcloud.AzurePublic, "core.windows.net", "vault.azure.net"
	case Government:
		a.Options.Cloud, a.StorageSuffix, a.VaultSuffix = azcloud.AzureGovernment, "core.usgovcloudapi.net", "vault.usgovcloudapi.net"
	default:
		return nil, fmt.Errorf("Slipway works in %s and %s, not in %s", Public, Government, cloud)
	}
	credentials, token, err := findCredentials(a.Options)
	if err != nil {
		return nil, err
	}
	a.Credentials, a.token = credentials, &keptToken{source: token}
	if a.SubscriptionID == "" {
		return a, a.chooseSubscription(ctx)
	}
	return a, nil
}

func (a *Account) chooseSubscription(ctx context.Context) error {
	client := must(armsubscriptions.NewClient(a.token, &arm.ClientOptions{ClientOptions: a.Options}))
	all, err := All(ctx, client.NewListPager(nil), func(page armsubscriptions.ClientListResponse) []*armsubscriptions.Subscription { return page.Value })
	switch {
	case err != nil:
		return err
	case len(all) == 0:
		return errors.New("the Azure credentials reach no subscription; give them a role in one")
	case len(all) > 1:
		return fmt.Errorf("the Azure credentials reach %d subscriptions; choose one with %s", len(all), subscriptionVariable)
	}
	a.SubscriptionID, a.TenantID = Value(all[0].SubscriptionID), cmp.Or(a.TenantID, Value(all[0].TenantID))
	return nil
}

// Client makes one of the SDK's clients, as in Client(a, armnetwork.NewInterfacesClient).
func Client[C any](a *Account, constructor func(string, azcore.TokenCredential, *arm.ClientOptions) (C, error)) C {
	return must(constructor(a.SubscriptionID, a.token, &arm.ClientOptions{ClientOptions: a.Options}))
}

// TenantClient makes one of the clients that belong to no subscription.
func TenantClient[C any](a *Account, constructor func(azcore.TokenCredential, *arm.ClientOptions) (C, error)) C {
	return must(constructor(a.token, &arm.ClientOptions{ClientOptions: a.Options}))
}

// must is for constructors, which fail only on a cloud's configuration that is incomplete.
func must[C any](client C, err error) C {
	if err != nil {
		panic(err)
	}
	return client
}

// All gathers the items of every page. Its error is worded by Explain.
func All[Page, T any](ctx context.Context, pager *runtime.Pager[Page], items func(Page) []T) ([]T, error) {
	var all []T
	for pager.More() {
		page, err := pager.NextPage(ctx)
		if err != nil {
			return nil, Explain(err)
		}
		all = append(all, items(page)...)
	}
	return all, nil
}

// Value reads one of the SDK's optional fields.
func Value[T any](field *T) (value T) {
	if field != nil {
		value = *field
	}
	return value
}
