package install

import (
	"context"
	"fmt"

	"slipway/internal/installconfig"
	"slipway/internal/platform/local"
	"slipway/internal/shell"
)

// SSH runs a command line on a node of a local cluster or, without one, a login shell.
func SSH(ctx context.Context, path, node, command string) error {
	dir, err := readCluster(ctx, path)
	if err != nil {
		return err
	}
	if dir.State.Platform != installconfig.PlatformLocal {
		return fmt.Errorf("this command is for local clusters; on the platform %s, use ssh as the user core", dir.State.Platform)
	}
	client, err := local.SSH(ctx, dir.State.cluster(), node)
	if err != nil {
		return err
	}
	defer client.Close()
	return shell.Run(ctx, client, command)
}

// NodeImage is the root filesystem that local nodes start from.
type NodeImage struct {
	Path string `json:"path"`
}

func (i NodeImage) String() string { return i.Path }

// BuildNodeImage does ahead of time what the first local cluster would.
func BuildNodeImage(ctx context.Context) (NodeImage, error) {
	image, err := local.BuildImage(ctx)
	return NodeImage{string(image)}, err
}
