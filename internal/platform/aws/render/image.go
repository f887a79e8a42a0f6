package render

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"slipway/internal/diag"
	"slipway/internal/installconfig"
	"slipway/internal/platform"
	"slipway/internal/platform/aws/layout"
	"slipway/internal/platform/cloud"
)

// bootImages is what CoreOS stream metadata lists for one architecture.
type bootImages struct {
	Images struct {
		AWS struct {
			Regions map[string]struct{ Image string }
		}
	}
}

// findImage chooses the image of the pools that name none.
func (f *facts) findImage(ctx context.Context, cluster platform.Cluster) (diag.List, error) {
	if f.ImageOverride = cloud.ImageOverride(f.ImageOverride); f.ImageOverride != "" && !strings.HasPrefix(f.ImageOverride, "ami-") {
		return nil, fmt.Errorf("%s is not the ID of an AMI; set it to one, or to nothing", cloud.ImageVariable)
	}
	f.Image, f.SourceImage = f.ImageOverride, nil
	bare := slices.DeleteFunc(pools(cluster.Config), func(pool installconfig.AWSMachines) bool {
		return pool.AMIID != "" || pool.Role == installconfig.WorkerPool && !cluster.Config.HasMachineAPI()
	})
	if len(bare) == 0 || f.Image != "" {
		return nil, nil
	}
	listed, err := cloud.BootImages[bootImages](ctx, cluster)
	if err != nil {
		return nil, err
	}
	// An image can be copied within a partition only, and the main one's home has them all.
	const source = "us-east-1"
	switch regions := listed.Images.AWS.Regions; {
	case regions[f.Region].Image != "":
		f.Image = regions[f.Region].Image
	case regions[source].Image != "" && layout.PartitionOf(f.Region) == layout.PartitionOf(source):
		f.SourceImage = &layout.Image{ID: regions[source].Image, Region: source}
	default:
		return diag.List{cluster.Config.Fault("platform.aws.defaultMachinePlatform.amiID",
			"is missing, and the release has no boot image that "+f.Region+" can use", "import CoreOS there, and give that image's ID")}, nil
	}
	return nil, nil
}
