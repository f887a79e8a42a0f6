package render

import (
	"cmp"

	"slipway/internal/installconfig"
	"slipway/internal/platform/azure/layout"
)

// What a machine refers to is worked out here, once for both APIs that describe it.

const encryptionSets = layout.Type("Microsoft.Compute/diskEncryptionSets")

// marketplaceImage is nil for a pool that boots from the cluster's gallery.
func (d design) marketplaceImage(m machines) *installconfig.AzureImage {
	if image, chosen := d.Images[m.Role]; chosen {
		return &image
	}
	return m.choice.Image
}

func (d design) galleryImage(group layout.Group, m machines) string {
	if m.choice.Gen2 {
		return group.GalleryImage(d.names.Gallery, d.names.ImageGen2)
	}
	return group.GalleryImage(d.names.Gallery, d.names.Image)
}

// encryptionSetID is empty for none.
func (d design) encryptionSetID(set *installconfig.AzureEncryptionSet) string {
	if set == nil {
		return ""
	}
	return layout.Group{Subscription: cmp.Or(set.SubscriptionID, d.SubscriptionID), Name: set.ResourceGroup}.Resource(encryptionSets, set.Name)
}

// identityID is empty for none.
func (d design) identityID(m machines) string {
	if m.UsesClusterIdentity() {
		return d.group.Resource(layout.Identities, d.names.Identity)
	}
	for _, own := range m.Identity.UserAssignedIdentities {
		return layout.Group{Subscription: cmp.Or(own.Subscription, d.SubscriptionID), Name: own.ResourceGroup}.Resource(layout.Identities, own.Name)
	}
	return ""
}

// diagnostics returns who keeps the machines' console output and, if it is the user, where.
func (d design) diagnostics(m machines) (keeper installconfig.AzureDiagnosticsType, address string) {
	switch {
	case m.BootDiagnostics == nil && m.Role == installconfig.MasterPool:
		return installconfig.AzureManagedDiagnostics, ""
	case m.BootDiagnostics == nil:
		return installconfig.AzureNoDiagnostics, ""
	case m.BootDiagnostics.Type == installconfig.AzureUserDiagnostics:
		address = "https://" + m.BootDiagnostics.StorageAccountName + ".blob." + d.StorageSuffix
	}
	return m.BootDiagnostics.Type, address
}
