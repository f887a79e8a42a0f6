package workdir

import (
	"bytes"
	"slices"

	"slipway/internal/diag"
	"slipway/internal/document"
	"slipway/internal/parallel"
)

// manifest is a parsed file.
type manifest struct {
	path     string
	data     []byte
	objects  document.Set
	findings diag.List
}

// blank is true of what a failed "command > file" leaves.
func (m *manifest) blank() bool { return len(bytes.TrimSpace(m.data)) == 0 }

// parse reads a manifest, once for each content that its path has.
func (p *Plan) parse(path string, data []byte) *manifest {
	return p.parseAll([]*manifest{{path: path, data: data}})[0]
}

// parseAll is parse for many files, side by side. They come with their paths and data alone.
func (p *Plan) parseAll(files []*manifest) []*manifest {
	files = parallel.Map(files, func(file *manifest) *manifest {
		sameData := func(known *manifest) bool { return bytes.Equal(known.data, file.data) }
		if i := slices.IndexFunc(p.parsed[file.path], sameData); i >= 0 {
			return p.parsed[file.path][i]
		}
		file.objects, file.findings = document.Parse(file.path, file.data)
		return file
	})
	for _, file := range files {
		if !slices.Contains(p.parsed[file.path], file) {
			p.parsed[file.path] = append(p.parsed[file.path], file)
		}
	}
	return files
}
