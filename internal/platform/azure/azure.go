// Package azure is the platform Azure.
package azure

import (
	"slipway/internal/platform"
	"slipway/internal/platform/azure/infra"
	"slipway/internal/platform/azure/inspect"
	"slipway/internal/platform/azure/render"
	"slipway/internal/platform/cloud"
)

// Platform makes a cluster's manifests, and then the infrastructure that they describe.
type Platform struct {
	render.Renderer
	infra.Provisioner
	inspect.Inspector
}

var (
	_ platform.Platform      = Platform{}
	_ platform.Cloud         = Platform{}
	_ platform.Catalog       = Platform{}
	_ platform.Provisioner   = Platform{}
	_ platform.Consoles      = Platform{}
	_ platform.Inspector     = Platform{}
	_ platform.ManagedLister = Platform{}
	_ cloud.Speaker          = Platform{}
)
