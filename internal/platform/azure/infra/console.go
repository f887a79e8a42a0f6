package infra

import (
	"bytes"
	"context"
	"errors"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/arm"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v9"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/blob"

	"slipway/internal/platform"
	"slipway/internal/platform/azure/account"
)

// Console implements platform.Consoles.
func (Provisioner) Console(ctx context.Context, cluster platform.Cluster, machine platform.Machine) ([]byte, error) {
	t, err := locate(ctx, cluster)
	if err != nil {
		return nil, err
	}
	id, err := arm.ParseResourceID(machine.ID)
	if err != nil {
		return nil, err
	}
	data, err := account.Client(t.azure, armcompute.NewVirtualMachinesClient).RetrieveBootDiagnosticsData(ctx, id.ResourceGroupName, id.Name,
		&armcompute.VirtualMachinesClientRetrieveBootDiagnosticsDataOptions{SasURIExpirationTimeInMinutes: new(int32(10))})
	if err != nil {
		return nil, account.Explain(err)
	}
	if data.SerialConsoleLogBlobURI == nil {
		return nil, errors.New("its boot diagnostics are off")
	}
	client, err := blob.NewClientWithNoCredential(*data.SerialConsoleLogBlobURI, &blob.ClientOptions{ClientOptions: t.azure.Options})
	if err != nil {
		return nil, account.Explain(err)
	}
	log, err := download(ctx, client)
	// The log is a page blob, filled up with zeros.
	return bytes.TrimRight(log, "\x00"), err
}
