package machineconfig

import (
	"io/fs"

	"github.com/coreos/ignition/v2/config/v3_5/types"
	"github.com/vincent-petithory/dataurl"
)

// File is a file of root's that replaces whatever is at its path.
func File(path string, mode fs.FileMode, contents []byte) types.File {
	return types.File{
		Node: types.Node{Path: path, Overwrite: new(true)},
		FileEmbedded1: types.FileEmbedded1{
			Mode:     new(int(mode)),
			Contents: types.Resource{Source: new("data:," + dataurl.Escape(contents))},
		},
	}
}
