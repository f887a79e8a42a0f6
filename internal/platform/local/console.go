package local

import (
	"context"
	"os"

	"slipway/internal/platform"
	"slipway/internal/platform/local/hub"
)

var _ platform.Consoles = Platform{}

// Console returns what a node printed before systemd took over, which is all that there is of one stuck in Ignition.
func (Platform) Console(_ context.Context, cluster platform.Cluster, machine platform.Machine) ([]byte, error) {
	dir, err := dirOf(cluster)
	if err != nil {
		return nil, err
	}
	return os.ReadFile(dir.Path(hub.DiskOf(machine.Name).Console()))
}
