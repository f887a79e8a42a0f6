package machineconfig

import (
	"github.com/coreos/ignition/v2/config/v3_5/types"
)

// The lists of an Ignition config whose items merge by key.
const (
	filesList       = "storage.files"
	directoriesList = "storage.directories"
	linksList       = "storage.links"
	disksList       = "storage.disks"
	filesystemsList = "storage.filesystems"
	luksList        = "storage.luks"
	raidList        = "storage.raid"
	unitsList       = "systemd.units"
	usersList       = "passwd.users"
)

// keyedLists returns the key of each item in those lists.
func keyedLists(config types.Config) map[string][]string {
	return map[string][]string{
		filesList:       keys(config.Storage.Files),
		directoriesList: keys(config.Storage.Directories),
		linksList:       keys(config.Storage.Links),
		unitsList:       keys(config.Systemd.Units),
		usersList:       keys(config.Passwd.Users),
		disksList:       keys(config.Storage.Disks),
		filesystemsList: keys(config.Storage.Filesystems),
		luksList:        keys(config.Storage.Luks),
		raidList:        keys(config.Storage.Raid),
	}
}

func keys[T interface{ Key() string }](list []T) []string {
	all := make([]string, len(list))
	for i, item := range list {
		all[i] = item.Key()
	}
	return all
}

// entryKey identifies an item across all of a pool's configs.
type entryKey struct{ list, key string }

// supplier is a config that has an item, and the item's index in that config's list.
type supplier struct {
	*Config
	index int
}

func indexSuppliers(sources []Config) map[entryKey][]supplier {
	suppliers := map[entryKey][]supplier{}
	for i := range sources {
		for list, keys := range keyedLists(sources[i].written) {
			for index, key := range keys {
				entry := entryKey{list, key}
				suppliers[entry] = append(suppliers[entry], supplier{&sources[i], index})
			}
		}
	}
	return suppliers
}

// lastSupplier returns the config that has the last word on an item of the rendered config.
func (r Rendering) lastSupplier(list, key string) supplier {
	all := r.suppliers[entryKey{list, key}]
	return all[len(all)-1]
}
