// Package none is the platform for machines that the user provides, which run
// an OpenShift release. It serves both "none" and "external".
package none

import "slipway/internal/platform"

// Platform implements platform.Platform.
type Platform struct{}

// ConfigServerToken is empty, since OpenShift's config server asks for none.
func (Platform) ConfigServerToken(platform.Cluster, string) (string, error) { return "", nil }
