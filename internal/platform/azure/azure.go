// Package azure is the platform Azure.
package azure

import (
	"slipway/internal/platform/azure/infra"
	"slipway/internal/platform/azure/render"
)

// Platform makes a cluster's manifests, and then the infrastructure that they describe.
type Platform struct {
	render.Renderer
	infra.Provisioner
}
