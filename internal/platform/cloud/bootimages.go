package cloud

import (
	"context"
	"encoding/json"
	"fmt"

	"slipway/internal/installconfig"
	"slipway/internal/platform"
)

// BootImages decodes what the release's CoreOS stream metadata lists for the cluster's architecture.
// T holds the fields that a cloud needs of one entry under "architectures".
func BootImages[T any](ctx context.Context, cluster platform.Cluster) (images T, err error) {
	data, err := cluster.BootImages(ctx)
	if err != nil {
		return images, err
	}
	var stream struct{ Architectures map[string]T }
	if json.Unmarshal(data, &stream) != nil {
		return images, fmt.Errorf("the boot images are not listed as CoreOS stream metadata does it; name another file with --boot-images")
	}
	name := string(cluster.Config.ControlPlane.Architecture)
	switch cluster.Config.ControlPlane.Architecture {
	case installconfig.AMD64:
		name = "x86_64"
	case installconfig.ARM64:
		name = "aarch64"
	default:
	}
	images, listed := stream.Architectures[name]
	if !listed {
		return images, fmt.Errorf("there are no boot images for %s; name a release or a --boot-images file that has them", name)
	}
	return images, nil
}
