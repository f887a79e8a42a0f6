// Package aws is the platform AWS.
package aws

import (
	"slipway/internal/platform"
	"slipway/internal/platform/aws/infra"
	"slipway/internal/platform/aws/render"
	"slipway/internal/platform/cloud"
)

// Platform makes a cluster's manifests, and then the infrastructure that they describe.
type Platform struct {
	render.Renderer
	infra.Provisioner
}

var (
	_ platform.Platform    = Platform{}
	_ platform.Cloud       = Platform{}
	_ platform.Catalog     = Platform{}
	_ platform.Provisioner = Platform{}
	_ platform.Accounts    = Platform{}
	_ platform.Consoles    = Platform{}
	_ platform.Inspector   = Platform{}
	_ cloud.Speaker        = Platform{}
)
