package machineconfig

import (
	"maps"
	"reflect"
	"slices"

	"github.com/coreos/ignition/v2/config/v3_5"
	"github.com/coreos/ignition/v2/config/v3_5/types"
)

// mergeIgnition gives what Ignition's merge would, applied to one config after
// another. Doing just that takes quadratic time, as each step copies all that
// came before. So files, directories, links and units are merged one by one, and the
// rest, for which the grouping makes no difference, by halves.
func mergeIgnition(sources []Config) types.Config {
	var rest []types.Config
	for _, source := range sources {
		config := source.Ignition
		config.Storage.Files, config.Storage.Directories, config.Storage.Links, config.Systemd.Units = nil, nil, nil, nil
		if config.Ignition.Version = ""; !reflect.ValueOf(config).IsZero() {
			rest = append(rest, config)
		}
	}
	merged := mergeHalves(rest)
	merged.Systemd.Units = mergeUnits(sources)
	byPath := mergeNodes(sources)
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		for _, file := range byPath[path].Files {
			merged.Storage.Files = append(merged.Storage.Files, withDefaults(file))
		}
		merged.Storage.Directories = append(merged.Storage.Directories, byPath[path].Directories...)
		merged.Storage.Links = append(merged.Storage.Links, byPath[path].Links...)
	}
	return merged
}

// mergeNodes returns the one file, directory or link that each path ends up with.
func mergeNodes(sources []Config) map[string]types.Storage {
	byPath := make(map[string]types.Storage, len(sources))
	add := func(path string, node types.Storage) {
		if earlier, found := byPath[path]; found {
			node = v3_5.Merge(types.Config{Storage: earlier}, types.Config{Storage: node}).Storage
		}
		byPath[path] = node
	}
	for _, source := range sources {
		storage := source.Ignition.Storage
		for _, file := range storage.Files {
			add(file.Path, types.Storage{Files: []types.File{withOwnCompression(file)}})
		}
		for _, directory := range storage.Directories {
			add(directory.Path, types.Storage{Directories: []types.Directory{directory}})
		}
		for _, link := range storage.Links {
			add(link.Path, types.Storage{Links: []types.Link{link}})
		}
	}
	return byPath
}

// mergeUnits keeps each unit where it first appears.
func mergeUnits(sources []Config) []types.Unit {
	alone := func(unit types.Unit) types.Config {
		return types.Config{Systemd: types.Systemd{Units: []types.Unit{unit}}}
	}
	var units []types.Unit
	places := make(map[string]int, len(sources))
	for _, source := range sources {
		for _, unit := range source.Ignition.Systemd.Units {
			if i, found := places[unit.Name]; found {
				units[i] = v3_5.Merge(alone(units[i]), alone(unit)).Systemd.Units[0]
				continue
			}
			places[unit.Name], units = len(units), append(units, unit)
		}
	}
	return units
}

func mergeHalves(configs []types.Config) types.Config {
	switch half := len(configs) / 2; len(configs) {
	case 0:
		return types.Config{}
	case 1:
		return configs[0]
	default:
		return v3_5.Merge(mergeHalves(configs[:half]), mergeHalves(configs[half:]))
	}
}

// withOwnCompression keeps new contents from inheriting the compression of those that they replace.
func withOwnCompression(file types.File) types.File {
	if file.Contents.Source != nil && file.Contents.Compression == nil {
		file.Contents.Compression = new("")
	}
	return file
}

// withDefaults has Ignition overwrite on a new machine, as the daemon does on a running one.
func withDefaults(file types.File) types.File {
	if file.Overwrite == nil {
		file.Overwrite = new(true)
	}
	if valueOf(file.Contents.Compression) == "" {
		file.Contents.Compression = nil
	}
	return file
}
