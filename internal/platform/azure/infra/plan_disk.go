package infra

import (
	"context"
	"fmt"

	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/blob"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/blockblob"

	"slipway/internal/platform/azure/account"
	"slipway/internal/platform/azure/layout"
	"slipway/internal/platform/cloud"
)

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
