package machineconfig

import (
	"maps"
	"slices"

	"github.com/coreos/ignition/v2/config/v3_5"
	"github.com/coreos/ignition/v2/config/v3_5/types"
)

// mergeIgnition gives what Ignition's merge would, applied to one config after
// another. Doing just that takes quadratic time, as each step copies all that
// came before. So files, directories and links are merged path by path, and the
// rest, for which the grouping makes no difference, by halves.
func mergeIgnition(sources []Config) types.Config {
	byPath := map[string]types.Storage{}
	add := func(path string, node types.Storage) {
		if earlier, found := byPath[path]; found {
			node = v3_5.Merge(types.Config{Storage: earlier}, types.Config{Storage: node}).Storage
		}
		byPath[path] = node
	}
	rest := make([]types.Config, len(sources))
	for i, source := range sources {
		rest[i] = source.Ignition
		storage := &rest[i].Storage
		for _, file := range storage.Files {
			add(file.Path, types.Storage{Files: []types.File{withOwnCompression(file)}})
		}
		for _, directory := range storage.Directories {
			add(directory.Path, types.Storage{Directories: []types.Directory{directory}})
		}
		for _, link := range storage.Links {
			add(link.Path, types.Storage{Links: []types.Link{link}})
		}
		storage.Files, storage.Directories, storage.Links = nil, nil, nil
	}

	merged := mergeHalves(rest)
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		for _, file := range byPath[path].Files {
			merged.Storage.Files = append(merged.Storage.Files, withDefaults(file))
		}
		merged.Storage.Directories = append(merged.Storage.Directories, byPath[path].Directories...)
		merged.Storage.Links = append(merged.Storage.Links, byPath[path].Links...)
	}
	return merged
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
