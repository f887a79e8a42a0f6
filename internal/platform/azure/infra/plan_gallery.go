package infra

import (
	"context"
	"slices"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v9"

	"slipway/internal/installconfig"
	"slipway/internal/platform/azure/account"
	"slipway/internal/platform/azure/layout"
	"slipway/internal/platform/cloud"
)

// gallery publishes the boot disk, if any machine is to boot from it. It returns for each definition the step after which one can.
func (b *builder) gallery(in storage) map[string]*cloud.Step {
	if !b.usesGallery() {
		return nil
	}
	client := account.Client(b.azure, armcompute.NewGalleriesClient)
	gallery := ensure(b, resource[armcompute.Gallery]{
		kind: kindGallery, name: b.names.Gallery,
		endpoint: topLevel(b.group.Name, b.names.Gallery, client.Get, client.BeginCreateOrUpdate),
		want:     armcompute.Gallery{Location: &b.Location, Tags: b.tags(nil)},
	}).Step
	disk := b.diskBlob(in)
	versions := map[string]*cloud.Step{}
	publish := func(name string, properties armcompute.GalleryImageProperties) {
		versions[name] = b.imageVersion(name, in, b.imageDefinition(name, properties, gallery), disk)
	}
	architecture := armcompute.ArchitectureArm64
	// Arm machines have no first generation.
	if b.order.Config.ControlPlane.Architecture != installconfig.ARM64 {
		architecture = armcompute.ArchitectureX64
		publish(b.names.Image, armcompute.GalleryImageProperties{
			Architecture: &architecture, HyperVGeneration: new(armcompute.HyperVGenerationV1),
			Identifier: &armcompute.GalleryImageIdentifier{Publisher: new("RedHat"), Offer: new("rhcos"), SKU: new("basic")},
		})
	}
	publish(b.names.ImageGen2, armcompute.GalleryImageProperties{
		Architecture: &architecture, HyperVGeneration: new(armcompute.HyperVGenerationV2), Features: b.imageFeatures(),
		Identifier: &armcompute.GalleryImageIdentifier{Publisher: new("RedHat-gen2"), Offer: new("rhcos-gen2"), SKU: new("gen2")},
	})
	return versions
}

// imageFeatures allows each security type that a machine asks for, and machines with none.
func (b *blueprint) imageFeatures() []*armcompute.GalleryImageFeature {
	var types []armcompute.SecurityTypes
	for _, host := range b.hosts {
		types = append(types, armcompute.SecurityTypes(host.SecurityProfile.SecurityType))
	}
	for _, set := range b.workers {
		types = append(types, armcompute.SecurityTypes(account.Value(set.machine().SecurityProfile).Settings.SecurityType))
	}
	features := []*armcompute.GalleryImageFeature{{Name: new("DiskControllerTypes"), Value: new("SCSI, NVMe")}}
	var security string
	switch trusted, confidential := slices.Contains(types, armcompute.SecurityTypesTrustedLaunch), slices.Contains(types, armcompute.SecurityTypesConfidentialVM); {
	case trusted && confidential:
		security = "TrustedLaunchAndConfidentialVmSupported"
	case trusted:
		security = "TrustedLaunchSupported"
	case confidential:
		security = "ConfidentialVmSupported"
	default:
		return features
	}
	return append(features, &armcompute.GalleryImageFeature{Name: new("SecurityType"), Value: &security})
}

func (b *builder) imageDefinition(name string, properties armcompute.GalleryImageProperties, needs ...*cloud.Step) *cloud.Step {
	type image = armcompute.GalleryImage
	client := account.Client(b.azure, armcompute.NewGalleryImagesClient)
	properties.OSType, properties.OSState = new(armcompute.OperatingSystemTypesLinux), new(armcompute.OperatingSystemStateTypesGeneralized)
	return ensure(b, resource[image]{
		kind: kindImage, name: name, after: needs,
		endpoint: endpoint[image]{
			get: func(ctx context.Context) (image, error) {
				return as[image](client.Get(ctx, b.group.Name, b.names.Gallery, name, nil))
			},
			put: func(ctx context.Context, body image) (operation[image], error) {
				return begun[image](client.BeginCreateOrUpdate(ctx, b.group.Name, b.names.Gallery, name, body, nil))
			},
		},
		want: image{Location: &b.Location, Tags: b.tags(nil), Properties: &properties},
	}).Step
}

func (b *builder) imageVersion(definition string, in storage, needs ...*cloud.Step) *cloud.Step {
	type version = armcompute.GalleryImageVersion
	client, name := account.Client(b.azure, armcompute.NewGalleryImageVersionsClient), layout.ImageVersion(b.disk.Release)
	return ensure(b, resource[version]{
		kind: kindImageVersion, name: definition + "/" + name, after: needs,
		endpoint: endpoint[version]{
			get: func(ctx context.Context) (version, error) {
				return as[version](client.Get(ctx, b.group.Name, b.names.Gallery, definition, name, nil))
			},
			put: func(ctx context.Context, body version) (operation[version], error) {
				return begun[version](client.BeginCreateOrUpdate(ctx, b.group.Name, b.names.Gallery, definition, name, body, nil))
			},
		},
		want: version{Location: &b.Location, Tags: b.tags(nil)},
		prepare: func(_ context.Context, body, _ *version) error {
			source := &armcompute.GalleryDiskImageSource{StorageAccountID: in.Value.ID, URI: new(blobURL(in, layout.DiskContainer, layout.DiskBlob))}
			body.Properties = &armcompute.GalleryImageVersionProperties{
				StorageProfile: &armcompute.GalleryImageVersionStorageProfile{OSDiskImage: &armcompute.GalleryOSDiskImage{Source: source}},
				PublishingProfile: &armcompute.GalleryImageVersionPublishingProfile{
					TargetRegions: []*armcompute.TargetRegion{{Name: &b.Location, RegionalReplicaCount: new(int32(1))}},
				},
			}
			return nil
		},
	}).Step
}
