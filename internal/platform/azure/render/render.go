// Package render asks Azure what a cluster's manifests depend on, and renders them.
package render

import "slipway/internal/platform/none"

// Renderer is the half of the platform that makes assets. Its machines boot as the user's own would.
type Renderer struct{ none.Platform }
