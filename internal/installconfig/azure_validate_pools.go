package installconfig

import (
	"fmt"
	"slices"
	"strings"

	"slipway/internal/document"
)

// checkAzurePools checks each pool as its machines get it.
func (l *loader) checkAzurePools() {
	masters, workers := l.AzurePools()
	for _, m := range []AzureMachines{masters, workers} {
		l.checkOptionalAzureName(m.Field("type"), m.Type, azureName{`^[\w-]+$`, "a size, such as Standard_D8s_v5"})
		l.checkAzureZones(m)
		l.checkAzureDisk(m)
		l.checkAzureImage(m)
		l.checkAzureDiagnostics(m)
		l.checkAzureSecurity(m)
		l.checkAzureIdentity(m)
	}
}

func (l *loader) checkAzureZones(m AzureMachines) {
	if slices.Equal(m.Zones, []string{""}) {
		return
	}
	for i, zone := range m.Zones {
		switch field := m.Field(document.Index("zones", i)); {
		case !matches(`^[1-9]$`, zone):
			l.fail(field, "is not an Azure zone", `write its number alone, such as "1"`)
		case slices.Index(m.Zones, zone) < i:
			l.fail(field, "repeats zone "+zone, "remove it")
		}
	}
}

func (l *loader) checkAzureDisk(m AzureMachines) {
	const imageSize, largest = 16, 4095
	if size := m.OSDisk.DiskSizeGB; size < imageSize || size > largest {
		l.fail(m.Field("osDisk.diskSizeGB"), "is out of range", fmt.Sprintf("use %d, the size of the boot image, to %d", imageSize, largest))
	}
	if m.Role == MasterPool && m.OSDisk.DiskType == AzureHardDisk {
		l.fail(m.Field("osDisk.diskType"), "Standard_LRS is too slow for the masters' etcd", "give them Premium_LRS or StandardSSD_LRS")
	}
	l.checkAzureEncryptionSet(m.Field("osDisk.diskEncryptionSet"), m.OSDisk.DiskEncryptionSet)
	l.checkAzureEncryptionSet(m.Field("osDisk.securityProfile.diskEncryptionSet"), m.DiskSecurity().DiskEncryptionSet)
	if own := m.own + ".encryptionAtHost"; m.inherited["encryptionAtHost"] && l.isSet(own) {
		l.warn(own, "cannot turn off what defaultMachinePlatform turns on", "turn it on in the other pool instead")
	}
}

func (l *loader) checkAzureEncryptionSet(path string, set *AzureEncryptionSet) {
	if set != nil {
		l.checkOptionalAzureName(path+".subscriptionId", set.SubscriptionID, azureSubscription)
		l.checkAzureName(path+".resourceGroup", set.ResourceGroup, azureGroupName)
		l.checkAzureName(path+".name", set.Name, azureResourceName)
	}
}

func (l *loader) checkAzureImage(m AzureMachines) {
	if image := m.OSImage; image != nil {
		part := azureName{`^[\w.-]+$`, "one part of the image's URN, without colons"}
		l.checkAzureName(m.Field("osImage.publisher"), image.Publisher, part)
		l.checkAzureName(m.Field("osImage.offer"), image.Offer, part)
		l.checkAzureName(m.Field("osImage.sku"), image.SKU, part)
		l.checkAzureName(m.Field("osImage.version"), image.Version, part)
		if strings.EqualFold(image.Version, "latest") {
			l.fail(m.Field("osImage.version"), "would in time be newer than the cluster", `name one that "az vm image list --all" shows`)
		}
	}
}

func (l *loader) checkAzureDiagnostics(m AzureMachines) {
	switch path, diagnostics := m.Field("bootDiagnostics"), m.BootDiagnostics; {
	case diagnostics == nil:
	case diagnostics.Type == "":
		l.fail(path+".type", "is missing", "use "+oneOf(diagnostics.Type.Values()))
	case diagnostics.Type == AzureUserDiagnostics:
		l.checkAzureName(path+".resourceGroup", diagnostics.ResourceGroup, azureGroupName)
		l.checkAzureName(path+".storageAccountName", diagnostics.StorageAccountName, azureAccountName)
	case diagnostics.ResourceGroup+diagnostics.StorageAccountName != "":
		l.fail(path+".type", "is "+string(diagnostics.Type)+", which takes no storage account", "use UserManaged, or remove resourceGroup and storageAccountName")
	}
}

func (l *loader) checkAzureSecurity(m AzureMachines) {
	path, chosen := m.Field("settings"), m.SecurityType()
	if l.unreadable[path+".securityType"] {
		return
	}
	belongs := func(name string, set bool, to AzureSecurityType) {
		switch {
		case set && chosen != to:
			l.fail(m.Field(name), "needs settings.securityType "+string(to), "set that, or remove this")
		case !set && chosen == to:
			l.fail(path+".securityType", string(to)+" needs "+name, "add that")
		}
	}
	belongs("settings.trustedLaunch", m.Settings != nil && m.Settings.TrustedLaunch != nil, AzureTrustedLaunch)
	belongs("settings.confidentialVM", m.Settings != nil && m.Settings.ConfidentialVM != nil, AzureConfidentialVM)
	disk := m.DiskSecurity()
	belongs("osDisk.securityProfile.securityEncryptionType", disk.SecurityEncryptionType != "", AzureConfidentialVM)
	if disk.DiskEncryptionSet != nil && disk.SecurityEncryptionType != AzureDiskAndGuestState {
		l.fail(m.Field("osDisk.securityProfile.diskEncryptionSet"), "needs securityEncryptionType DiskWithVMGuestState", "set that, or remove this")
	}
	if chosen == AzureConfidentialVM {
		l.checkAzureConfidential(m)
	}
}

func (l *loader) checkAzureConfidential(m AzureMachines) {
	uefi := m.Field("settings.confidentialVM.uefiSettings")
	if m.UEFI().VirtualizedTrustedPlatformModule == Disabled {
		l.fail(uefi+".virtualizedTrustedPlatformModule", "cannot be Disabled on a confidential machine", "use Enabled")
	}
	if m.DiskSecurity().SecurityEncryptionType != AzureDiskAndGuestState {
		return
	}
	if m.UEFI().SecureBoot == Disabled {
		l.fail(uefi+".secureBoot", "cannot be Disabled with DiskWithVMGuestState", "use Enabled")
	}
	if m.EncryptionAtHost {
		l.fail(m.Field("encryptionAtHost"), "cannot go with DiskWithVMGuestState", "remove it, or use VMGuestStateOnly")
	}
}

func (l *loader) checkAzureIdentity(m AzureMachines) {
	list, identities := m.Field("identity.userAssignedIdentities"), m.Identity.UserAssignedIdentities
	switch {
	case len(identities) == 0:
	case m.Identity.Type != AzureUserAssigned:
		l.fail(m.Field("identity.type"), "must be UserAssigned to go with userAssignedIdentities", "set that, or remove them")
	case len(identities) > 1:
		l.fail(list+"[1]", "a second identity "+notYet, "keep one, since the cluster gives new machines no more")
	default:
		l.checkOptionalAzureName(list+"[0].subscription", identities[0].Subscription, azureSubscription)
		l.checkAzureName(list+"[0].resourceGroup", identities[0].ResourceGroup, azureGroupName)
		l.checkAzureName(list+"[0].name", identities[0].Name, azureResourceName)
	}
}
