package infra

import (
	"bytes"
	"context"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/streaming"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/blockblob"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/sas"

	"slipway/internal/platform/azure/layout"
	"slipway/internal/platform/cloud"
)

// signatureLifetime is how long the bootstrap machine has to fetch its config, from the moment that it is asked for.
const signatureLifetime = time.Hour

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
			return insist(ctx, func() (*blockblob.Client, error) {
				client, err := open(ctx)
				if err == nil {
					_, err = client.Upload(ctx, streaming.NopCloser(bytes.NewReader(config)), nil)
				}
				return client, err
			})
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
