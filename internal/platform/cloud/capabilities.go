package cloud

import (
	"slipway/internal/installconfig"
	"slipway/internal/manifests"
)

// ManifestsFor leaves the Machine API's objects out of a cluster that lacks it, whose bootstrap would wait for ever to apply them.
func (p Placement) ManifestsFor(config *installconfig.Config, dialect Dialect) []manifests.Manifest {
	if !config.HasMachineAPI() {
		return clusterAPI(p, dialect)
	}
	return p.Manifests(dialect)
}
