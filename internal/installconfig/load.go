package installconfig

import (
	"fmt"
	"reflect"
	"slices"

	"go.yaml.in/yaml/v4"

	"slipway/internal/diag"
	"slipway/internal/document"
	"slipway/internal/release"
)

// The limits on an install-config.
const (
	// MaxSize is the most bytes that it may hold. The cluster keeps its copy in
	// a ConfigMap, which holds no more.
	MaxSize = 1 << 20
	// MaxItems is the most items that one of its lists may hold.
	MaxItems = 1000
	// maxErrors is the most errors that are reported at once.
	maxErrors = 100
)

const sizeFix = "keep only the certificates and mirrors that you need"

// Options are the facts from outside the file that its meaning depends on.
type Options struct {
	// Version is the release to install. Zero means release.Default.
	Version release.Version
	// HostArchitecture is this machine's, which local nodes share. Empty means this program's.
	HostArchitecture Architecture
	// AllowUnknownFields makes an unknown field a warning, not an error.
	AllowUnknownFields bool
}

// Load reads, completes and checks an install-config. It returns every finding
// at once, and a Config only when none of them is an error.
func Load(data []byte, opts Options) (*Config, diag.List) {
	root, findings := parse(data)
	if len(findings) > 0 {
		return nil, findings
	}
	if refusal := refusePlatform(root); len(refusal) > 0 {
		return nil, refusal
	}
	l := newLoader(opts)
	l.decode(root, reflect.ValueOf(l.Config).Elem(), "")
	l.normalize()
	l.setDefaults()
	l.validate()
	if l.findings.Err() != nil {
		return nil, l.findings
	}
	// This waits for validation, since it would drop a damaged block too.
	l.AdditionalTrustBundle = onlyPEM(l.AdditionalTrustBundle)
	return l.Config, l.findings
}

// parse returns the mapping that is the file's only document.
func parse(data []byte) (*yaml.Node, diag.List) {
	file := diag.Position{File: FileName}
	if len(data) > MaxSize {
		return nil, fatal(file, "", fmt.Sprintf("is larger than the limit of %d MiB", MaxSize>>20), sizeFix)
	}
	documents, findings := document.ParseNodes(FileName, data)
	switch documents = slices.DeleteFunc(documents, document.IsNull); {
	case len(findings) > 0:
		return nil, findings
	case len(documents) == 0:
		return nil, fatal(file, "", "is empty", "it needs apiVersion, metadata.name, baseDomain and platform")
	case len(documents) > 1:
		return nil, fatal(position(documents[1]), "", "holds a second YAML document", "remove it, or the --- above it")
	}
	root := document.Resolve(documents[0])
	if root.Kind != yaml.MappingNode {
		return nil, fatal(position(root), "", "is "+document.Describe(root), "make it a mapping that starts with `apiVersion: v1`")
	}
	return root, nil
}

func fatal(at diag.Position, field, problem, fix string) diag.List {
	return diag.List{diag.ErrorAt(at, field, problem, fix)}
}

func position(node *yaml.Node) diag.Position { return document.PositionOf(FileName, node) }
