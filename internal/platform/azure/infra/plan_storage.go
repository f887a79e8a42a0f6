package infra

import (
	"context"
	"errors"
	"io"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/storage/armstorage"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/blob"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/blockblob"

	"slipway/internal/platform/azure/account"
	"slipway/internal/platform/azure/layout"
	"slipway/internal/platform/cloud"
)

type storage = *cloud.Made[armstorage.Account]

func (b *builder) storageAccount() storage {
	type model = armstorage.Account
	client, name := account.Client(b.azure, armstorage.NewAccountsClient), b.names.StorageAccount
	return ensure(b, resource[model]{
		kind: kindStorage, name: name,
		endpoint: endpoint[model]{
			get: func(ctx context.Context) (model, error) {
				return as[model](client.GetProperties(ctx, b.group.Name, name, nil))
			},
			put: func(ctx context.Context, body model) (operation[model], error) {
				parameters, err := as[armstorage.AccountCreateParameters](body, nil)
				if err != nil {
					return nil, err
				}
				return begun[model](client.BeginCreate(ctx, b.group.Name, name, parameters, nil))
			},
		},
		want: b.wantedStorage(),
		differs: func(have model) string {
			if !strings.EqualFold(keyOf(have), keyOf(b.wantedStorage())) {
				return "it is encrypted with another key than platform.azure.customerManagedKey says"
			}
			return ""
		},
	})
}

func (b *builder) wantedStorage() armstorage.Account {
	want := armstorage.Account{
		Location: &b.Location, Tags: b.tags(nil), Kind: new(armstorage.KindStorageV2), SKU: &armstorage.SKU{Name: new(armstorage.SKUNameStandardLRS)},
		Properties: &armstorage.AccountProperties{
			MinimumTLSVersion: new(armstorage.MinimumTLSVersionTLS12), EnableHTTPSTrafficOnly: new(true),
			AllowBlobPublicAccess: new(false), AllowCrossTenantReplication: new(false), AllowSharedKeyAccess: new(true),
		},
	}
	if key := b.customerKey; key != nil {
		identity := b.besideKey(layout.Identities, key.UserAssignedIdentityKey)
		want.Identity = &armstorage.Identity{
			Type: new(armstorage.IdentityTypeUserAssigned), UserAssignedIdentities: map[string]*armstorage.UserAssignedIdentity{identity: {}},
		}
		want.Properties.Encryption = &armstorage.Encryption{
			KeySource:          new(armstorage.KeySourceMicrosoftKeyvault),
			KeyVaultProperties: &armstorage.KeyVaultProperties{KeyVaultURI: new("https://" + key.KeyVault.Name + "." + b.azure.VaultSuffix), KeyName: &key.KeyVault.KeyName},
			EncryptionIdentity: &armstorage.EncryptionIdentity{EncryptionUserAssignedIdentity: &identity},
			Services:           &armstorage.EncryptionServices{Blob: &armstorage.EncryptionService{Enabled: new(true), KeyType: new(armstorage.KeyTypeAccount)}},
		}
	}
	return want
}

// keyOf names the vault and the key that encrypt an account. Both are empty for Azure's own.
func keyOf(stored armstorage.Account) string {
	key := account.Value(account.Value(account.Value(stored.Properties).Encryption).KeyVaultProperties)
	return strings.TrimSuffix(account.Value(key.KeyVaultURI), "/") + " " + account.Value(key.KeyName)
}

func (b *builder) container(name string, in storage) *cloud.Step {
	client := account.Client(b.azure, armstorage.NewBlobContainersClient)
	return b.bring(effect{
		kind: kindContainer, name: name, in: []*cloud.Step{in.Step},
		find: func(ctx context.Context) (bool, error) {
			_, err := client.Get(ctx, b.group.Name, b.names.StorageAccount, name, nil)
			return exists(err)
		},
		create: func(ctx context.Context) error {
			private := armstorage.BlobContainer{ContainerProperties: &armstorage.ContainerProperties{PublicAccess: new(armstorage.PublicAccessNone)}}
			_, err := client.Create(ctx, b.group.Name, b.names.StorageAccount, name, private, nil)
			return err
		},
	})
}

func blobURL(in storage, container, name string) string {
	return account.Value(account.Value(account.Value(in.Value.Properties).PrimaryEndpoints).Blob) + container + "/" + name
}

// blobClient signs with the account's key, which a Contributor can read. A token would need a role for data as well.
func (b *builder) blobClient(ctx context.Context, url string) (*blockblob.Client, error) {
	reply, err := account.Client(b.azure, armstorage.NewAccountsClient).ListKeys(ctx, b.group.Name, b.names.StorageAccount, nil)
	if err != nil {
		return nil, account.Explain(err)
	}
	if len(reply.Keys) == 0 {
		return nil, errors.New("its storage account has no key")
	}
	key, err := blob.NewSharedKeyCredential(b.names.StorageAccount, account.Value(reply.Keys[0].Value))
	if err != nil {
		return nil, err
	}
	return blockblob.NewClientWithSharedKeyCredential(url, key, &blockblob.ClientOptions{ClientOptions: b.azure.Options})
}

func download(ctx context.Context, client *blob.Client) ([]byte, error) {
	reply, err := client.DownloadStream(ctx, nil)
	if err != nil {
		return nil, account.Explain(err)
	}
	defer reply.Body.Close()
	return io.ReadAll(reply.Body)
}
