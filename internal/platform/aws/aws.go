// Package aws is the platform AWS.
package aws

import (
	"slipway/internal/platform/aws/infra"
	"slipway/internal/platform/aws/render"
)

// Platform makes a cluster's manifests, and then the infrastructure that they describe.
type Platform struct {
	render.Renderer
	infra.Provisioner
}
