package render

import (
	"context"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v9"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/msi/armmsi"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/storage/armstorage"

	"slipway/internal/installconfig"
	"slipway/internal/platform/azure/account"
)

// findBelongings checks the user's own resources that a pool names. The workers' are not
// needed until the cluster is up, where a slip would show only in a Machine's status.
func (s *survey) findBelongings(ctx context.Context, pool installconfig.AzureMachines) {
	s.findEncryptionSet(ctx, pool.Field("osDisk.diskEncryptionSet"), pool.OSDisk.DiskEncryptionSet, false)
	s.findEncryptionSet(ctx, pool.Field("osDisk.securityProfile.diskEncryptionSet"), pool.DiskSecurity().DiskEncryptionSet, true)
	for _, identity := range pool.Identity.UserAssignedIdentities {
		_, err := account.Client(s.in(identity.Subscription), armmsi.NewUserAssignedIdentitiesClient).Get(ctx, identity.ResourceGroup, identity.Name, nil)
		s.found(err, pool.Field("identity.userAssignedIdentities[0]"), "identity "+identity.Name+" in the resource group "+identity.ResourceGroup)
	}
	if diagnostics := pool.BootDiagnostics; diagnostics != nil && diagnostics.Type == installconfig.AzureUserDiagnostics {
		field, group, name := pool.Field("bootDiagnostics.storageAccountName"), diagnostics.ResourceGroup, diagnostics.StorageAccountName
		reply, err := account.Client(s.account, armstorage.NewAccountsClient).GetProperties(ctx, group, name, nil)
		if s.found(err, field, "storage account "+name+" in the resource group "+group) {
			s.inRegion(reply.Location, field)
		}
	}
}

func (s *survey) findEncryptionSet(ctx context.Context, field string, set *installconfig.AzureEncryptionSet, confidential bool) {
	if set == nil {
		return
	}
	reply, err := account.Client(s.in(set.SubscriptionID), armcompute.NewDiskEncryptionSetsClient).Get(ctx, set.ResourceGroup, set.Name, nil)
	if !s.found(err, field, "disk encryption set "+set.Name+" in the resource group "+set.ResourceGroup) {
		return
	}
	s.inRegion(reply.Location, field)
	const forConfidential = armcompute.DiskEncryptionSetTypeConfidentialVMEncryptedWithCustomerKey
	switch is := account.Value(account.Value(reply.Properties).EncryptionType); {
	case confidential && is != forConfidential:
		s.Fail(field, "is not made for confidential machines", "name a set of the type "+string(forConfidential))
	case !confidential && is == forConfidential:
		s.Fail(field, "is made for confidential machines", "move it under osDisk.securityProfile, or name another")
	}
}
