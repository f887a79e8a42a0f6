package infra

import (
	"cmp"
	"context"
	"errors"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"slipway/internal/platform/aws/account"
	"slipway/internal/platform/aws/layout"
	"slipway/internal/platform/cloud"
)

// bootImage is the steps of an image.
type bootImage struct {
	*cloud.Made[types.Image]
	available *cloud.Step
}

// addImages returns them by the ID that machines name. The copy's is "".
func (b *builder) addImages() map[string]bootImage {
	images := map[string]bootImage{}
	if b.sourceImage != nil {
		images[""] = b.addImageCopy(*b.sourceImage)
	}
	for _, machine := range b.machines {
		if id := machine.AMI.ID; images[id].Made == nil {
			made := given(b, KindImage, id, func(ctx context.Context) (types.Image, bool, error) { return b.image(ctx, id) })
			images[id] = bootImage{made, made.Step}
		}
	}
	return images
}

// image asks by ID, which unlike a filter also finds another account's image that is deprecated.
func (s *site) image(ctx context.Context, id string) (types.Image, bool, error) {
	live, err := s.describeImages(ctx, ec2.DescribeImagesInput{ImageIds: []string{id}})
	if len(live) == 0 {
		return types.Image{}, false, err
	}
	return live[0].is, true, nil
}

func (b *builder) addImageCopy(source layout.Image) bootImage {
	name := b.names.Image()
	tags := merged(b.plainTags(b.names.ImageTag(b.Region)), layout.Tags{"sourceAMI": source.ID, "sourceRegion": source.Region})
	// A client token that outlived this run would keep answering with a copy that failed and was deregistered.
	made := ensure(b, cloud.Resource[types.Image]{
		Kind: KindImage, Name: name,
		Find: lingering(b, func(ctx context.Context) (types.Image, bool, error) {
			live, found, err := byID(ctx, b.images, "name", name)
			return live.is, found, err
		}),
		Create: func(ctx context.Context) (types.Image, error) {
			copied, err := b.EC2.CopyImage(ctx, &ec2.CopyImageInput{
				Name: &name, SourceImageId: &source.ID, SourceRegion: &source.Region, Encrypted: new(true),
				TagSpecifications: tagged(tags, types.ResourceTypeImage, types.ResourceTypeSnapshot),
			}, account.Once)
			if err != nil {
				return types.Image{}, err
			}
			return types.Image{ImageId: copied.ImageId}, nil
		},
	})
	return bootImage{made, b.await(made.Step, func(ctx context.Context) (bool, error) {
		live, found, err := b.image(ctx, *made.Value.ImageId)
		switch {
		case !found:
			return false, cmp.Or(err, errAbsent)
		case !oneOf(live.State, "pending", "available"):
			return false, errors.New(reasonOf(live.StateReason, "it is "+string(live.State)) + "; deregister it, and run the command again")
		}
		made.Value = live
		return live.State == types.ImageStateAvailable, nil
	})}
}

func reasonOf(reason *types.StateReason, otherwise string) string {
	if reason == nil || reason.Message == nil || *reason.Message == "" {
		return otherwise
	}
	return *reason.Message
}
