package infra

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/streaming"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/storage/armstorage"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/blob"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/blockblob"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/sas"

	"slipway/internal/platform/azure/account"
	"slipway/internal/platform/azure/layout"
	"slipway/internal/platform/cloud"
)

// signatureLifetime is how long the bootstrap machine has to fetch its config, from the moment that it is asked for.
const signatureLifetime = time.Hour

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
		want: model{
			Location: &b.Location, Tags: b.tags(nil), Kind: new(armstorage.KindStorageV2), SKU: &armstorage.SKU{Name: new(armstorage.SKUNameStandardLRS)},
			Properties: &armstorage.AccountProperties{
				MinimumTLSVersion: new(armstorage.MinimumTLSVersionTLS12), EnableHTTPSTrafficOnly: new(true),
				AllowBlobPublicAccess: new(false), AllowCrossTenantReplication: new(false), AllowSharedKeyAccess: new(true),
			},
		},
	})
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

// ignitionBlob is the bootstrap machine's config, which is too large to be its custom data.
type ignitionBlob struct {
	*cloud.Step
	// outdated says that an earlier run stored another config.
	outdated bool
	// stub returns the custom data that leads to it.
	stub func() ([]byte, error)
}

func (b *builder) ignitionBlob(in storage) *ignitionBlob {
	config, stored := b.order.Ignition[cloud.Bootstrap], &ignitionBlob{}
	open := func(ctx context.Context) (*blockblob.Client, error) {
		return b.blobClient(ctx, blobURL(in, layout.IgnitionContainer, layout.IgnitionBlob))
	}
	made := add(b, cloud.Resource[*blockblob.Client]{
		Kind: kindBlob, Name: layout.IgnitionBlob, In: []*cloud.Step{b.container(layout.IgnitionContainer, in)},
		Find: func(ctx context.Context) (*blockblob.Client, bool, error) {
			client, err := open(ctx)
			if err != nil {
				return nil, false, err
			}
			have, err := download(ctx, client.BlobClient())
			found, err := exists(err)
			stored.outdated = found && !bytes.Equal(have, config)
			return client, found && !stored.outdated, err
		},
		Create: func(ctx context.Context) (*blockblob.Client, error) {
			client, err := open(ctx)
			if err == nil {
				_, err = client.Upload(ctx, streaming.NopCloser(bytes.NewReader(config)), nil)
			}
			return client, account.Explain(err)
		},
	})
	stored.Step, stored.stub = made.Step, func() ([]byte, error) {
		address, err := made.Value.BlobClient().GetSASURL(sas.BlobPermissions{Read: true}, time.Now().Add(signatureLifetime), nil)
		if err != nil {
			return nil, err
		}
		return cloud.Stub(address, b.order.Documents)
	}
	return stored
}

func download(ctx context.Context, client *blob.Client) ([]byte, error) {
	reply, err := client.DownloadStream(ctx, nil)
	if err != nil {
		return nil, account.Explain(err)
	}
	defer reply.Body.Close()
	return io.ReadAll(reply.Body)
}

// diskBlob has Azure copy the boot disk into the cluster's account, from where a gallery can take it. The copy outlives a run that is killed.
func (b *builder) diskBlob(in storage) *cloud.Step {
	open := func(ctx context.Context) (*blockblob.Client, error) {
		return b.blobClient(ctx, blobURL(in, layout.DiskContainer, layout.DiskBlob))
	}
	return b.bring(effect{
		kind: kindBlob, name: layout.DiskBlob, in: []*cloud.Step{b.container(layout.DiskContainer, in)},
		find: func(ctx context.Context) (bool, error) {
			client, err := open(ctx)
			if err != nil {
				return false, err
			}
			failure, err := b.awaitCopy(ctx, client.BlobClient())
			found, err := exists(err)
			return found && failure == "", err
		},
		create: func(ctx context.Context) error {
			client, err := open(ctx)
			if err != nil {
				return err
			}
			return b.copyDisk(ctx, client.BlobClient())
		},
	})
}

func (b *builder) copyDisk(ctx context.Context, client *blob.Client) error {
	// A copy is pending already if the reply to a first try was lost.
	if _, err := client.StartCopyFromURL(ctx, b.disk.URL, nil); err != nil && account.Reply(err).Code != "PendingCopyOperation" {
		return account.Explain(err)
	}
	failure, err := b.awaitCopy(ctx, client)
	if failure != "" {
		return fmt.Errorf("the copy of the boot disk ended with: %s", failure)
	}
	return err
}

// awaitCopy returns once no copy into a blob is pending, with the reason if the last one failed.
func (b *builder) awaitCopy(ctx context.Context, client *blob.Client) (failure string, err error) {
	err = cloud.Poll(ctx, func(ctx context.Context) (bool, error) {
		properties, err := client.GetProperties(ctx, nil)
		status := account.Value(properties.CopyStatus)
		if status == blob.CopyStatusTypeFailed || status == blob.CopyStatusTypeAborted {
			failure = string(status) + " " + account.Value(properties.CopyStatusDescription)
		}
		return status != blob.CopyStatusTypePending || b.order.DryRun, account.Explain(err)
	})
	return failure, err
}
