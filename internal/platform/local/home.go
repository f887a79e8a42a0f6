package local

import (
	"cmp"
	"os"
	"path/filepath"

	"slipway/internal/platform/local/hub"
	"slipway/internal/platform/local/image"
)

// Home is the host's directory for node images and clusters. They share it
// because nodes' container stores are hard links into the image.
type Home string

// DefaultHome is $SLIPWAY_HOME, or /var/lib/slipway.
func DefaultHome() Home {
	home := cmp.Or(os.Getenv("SLIPWAY_HOME"), "/var/lib/slipway")
	if absolute, err := filepath.Abs(home); err == nil {
		home = absolute
	}
	return Home(home)
}

// Image is the node image of this version of Slipway.
func (h Home) Image() image.Image { return image.In(filepath.Join(string(h), "images")) }

// Cluster is the directory of a cluster.
func (h Home) Cluster(infraID string) hub.Dir { return hub.Dir(filepath.Join(h.clusters(), infraID)) }

func (h Home) clusters() string { return filepath.Join(string(h), "clusters") }
