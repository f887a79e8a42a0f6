package assets

import (
	"io/fs"
	"slices"

	"slipway/internal/installconfig"
	"slipway/internal/manifests"
)

// Leftovers lists the files in a directory that only a create can have made, since
// they are bound to one cluster's keys or identity. Without that cluster's state,
// they would pass for the user's own and be mixed with new secrets.
func Leftovers(dir fs.FS) []string {
	bound := []string{
		Ignition.BootstrapPath(), SingleNode.BootstrapPath(),
		IgnitionPath(installconfig.MasterPool), IgnitionPath(installconfig.WorkerPool), IgnitionPath(installconfig.ArbiterPool),
		KubeconfigPath, MetadataPath, manifests.RootCAPath, manifests.ConfigServerCertificatePath,
	}
	return slices.DeleteFunc(bound, func(path string) bool {
		_, err := fs.Stat(dir, path)
		return err != nil
	})
}
