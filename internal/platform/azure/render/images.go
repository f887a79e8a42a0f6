package render

import (
	"context"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v9"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resources/armresources/v3"

	"slipway/internal/diag"
	"slipway/internal/installconfig"
	"slipway/internal/platform"
	"slipway/internal/platform/azure/account"
	"slipway/internal/platform/azure/layout"
	"slipway/internal/platform/cloud"
)

// bootImages is what CoreOS stream metadata lists for one architecture.
type bootImages struct {
	Extensions struct {
		Disk        layout.Disk `json:"azure-disk"`
		Marketplace struct {
			Azure struct {
				Free struct{ HyperVGen1, HyperVGen2 *installconfig.AzureImage } `json:"no-purchase-plan"`
			}
		}
	} `json:"rhel-coreos-extensions"`
}

// chooseImages settles what the pools that name no image boot: the release's marketplace image if it
// has one that suits, or else a gallery image made from its disk.
func (f *facts) chooseImages(ctx context.Context, cluster platform.Cluster) error {
	f.Images, f.Disk = map[string]installconfig.AzureImage{}, nil
	bare := slices.DeleteFunc(pools(cluster.Config), func(pool installconfig.AzureMachines) bool { return pool.OSImage != nil })
	if len(bare) == 0 {
		return nil
	}
	if err := f.readOverride(); err != nil || f.Disk != nil {
		return err
	}
	listed, err := cloud.BootImages[bootImages](ctx, cluster)
	if err != nil {
		return err
	}
	free := listed.Extensions.Marketplace.Azure.Free
	for _, pool := range bare {
		image := free.HyperVGen1
		if f.pool(pool.Role).Answer.Gen2 {
			image = free.HyperVGen2
		}
		// Only a gallery's definition can declare that an image suits confidential machines.
		published := cluster.Release.Version.Traits().AzureMarketplace && !cluster.Release.OKD() && pool.SecurityType() != installconfig.AzureConfidentialVM
		switch {
		case published && image != nil:
			image.Plan = installconfig.AzureNoPlan
			f.Images[pool.Role] = *image
		case listed.Extensions.Disk.URL != "":
			f.Disk = &listed.Extensions.Disk
		default:
			return diag.List{cluster.Config.Fault(pool.Field("osImage"),
				"is missing, and the release's boot images have none for Azure", "name a marketplace image, or other boot images with --boot-images")}
		}
	}
	return nil
}

// readOverride takes the user's own disk, if there is one.
func (f *facts) readOverride() error {
	if f.DiskOverride = cloud.ImageOverride(f.DiskOverride); f.DiskOverride == "" {
		return nil
	}
	address, err := url.Parse(f.DiskOverride)
	if err != nil || address.Scheme != "https" {
		return fmt.Errorf("%s is not the https address of a VHD; set it to one, or to nothing", cloud.ImageVariable)
	}
	f.Disk = &layout.Disk{URL: f.DiskOverride, Release: path.Base(address.Path)}
	return nil
}

// findImage checks the marketplace image that a pool names, if any.
func (s *survey) findImage(ctx context.Context, pool installconfig.AzureMachines, z size) *installconfig.AzureImage {
	if pool.OSImage == nil {
		return nil
	}
	image, field := *pool.OSImage, pool.Field("osImage")
	reply, err := account.Client(s.account, armcompute.NewVirtualMachineImagesClient).Get(ctx, s.azure.Region, image.Publisher, image.Offer, image.SKU, image.Version, nil)
	if !s.found(err, field, "marketplace image "+urn(image)+" in "+s.azure.Region) {
		return nil
	}
	properties := account.Value(reply.Properties)
	switch generation, processor := string(account.Value(properties.HyperVGeneration)), string(account.Value(properties.Architecture)); {
	case processor != "" && !strings.EqualFold(processor, s.processor()):
		s.Fail(field, fmt.Sprintf("is for %s processors, but the cluster's architecture is %s", processor, s.Config.ControlPlane.Architecture), "choose another SKU")
	case !z.boots(generation):
		s.Fail(field, "is of Hyper-V generation "+generation+", which "+z.name+" cannot boot", "choose another SKU, or another size")
	case generation == "V1" && pool.SecurityType() != "":
		s.Fail(field, "is of Hyper-V generation V1, but "+string(pool.SecurityType())+" needs V2", "choose another SKU")
	}
	switch plan := properties.Plan; {
	case plan == nil && image.Plan != installconfig.AzureNoPlan:
		s.Fail(field+".plan", "must be NoPurchasePlan, since the image has none", "set it so")
	case plan != nil && image.Plan == installconfig.AzureNoPlan:
		s.Fail(field+".plan", "is NoPurchasePlan, but the image has one", "remove it")
	case plan != nil:
		// A machine's plan is made from its image's name, and there Azure minds the letter case.
		if publisher := account.Value(plan.Publisher); strings.EqualFold(publisher, image.Publisher) {
			image.Publisher = publisher
		}
		s.checkTerms(ctx, field, image)
	}
	return &image
}

// checkTerms reads the agreement by its ID, which spares the SDK's module for that one call.
func (s *survey) checkTerms(ctx context.Context, field string, image installconfig.AzureImage) {
	id := fmt.Sprintf("/subscriptions/%s/providers/Microsoft.MarketplaceOrdering/offerTypes/virtualmachine/publishers/%s/offers/%s/plans/%s/agreements/current",
		s.account.SubscriptionID, image.Publisher, image.Offer, image.SKU)
	reply, err := account.Client(s.account, armresources.NewClient).GetByID(ctx, id, "2021-01-01", nil)
	if terms, _ := reply.Properties.(map[string]any); s.found(err, field, "terms of "+urn(image)) && terms["accepted"] != true {
		s.Fail(field, "has terms that the subscription has not accepted", fmt.Sprintf(`read them, and run "az vm image terms accept --urn %s"`, urn(image)))
	}
}

func urn(image installconfig.AzureImage) string {
	return strings.Join([]string{image.Publisher, image.Offer, image.SKU, image.Version}, ":")
}
