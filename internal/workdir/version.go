package workdir

import (
	"bytes"

	"go.yaml.in/yaml/v4"
)

// version has a tree, or else the data of a whole file, which is parsed on demand.
// With both, the data is there for its comments.
type version struct {
	path string
	tree *yaml.Node
	data []byte
}

// parse fills in the tree.
func (v *version) parse() (err error) {
	if v.tree == nil {
		v.tree, err = parseFile(v.path, v.data)
	}
	return err
}

func (o *occurrence) version() *version {
	if o == nil {
		return nil
	}
	v := &version{path: o.file.path, tree: o.node()}
	if o.alone() {
		v.data = o.file.data
	}
	return v
}

// version returns the same one whenever a file that is not a manifest has the
// same data, so that merging and comparing share one parse.
func (p *Plan) version(path string, data []byte) *version {
	for _, known := range p.versions[path] {
		if bytes.Equal(known.data, data) {
			return known
		}
	}
	v := &version{path: path, data: data}
	p.versions[path] = append(p.versions[path], v)
	return v
}
