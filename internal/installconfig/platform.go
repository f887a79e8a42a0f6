package installconfig

import (
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"slipway/internal/diag"
	"slipway/internal/document"
)

// PlatformName is a platform's key under `platform`.
type PlatformName string

// The supported platforms.
const (
	PlatformLocal    PlatformName = "local"
	PlatformNone     PlatformName = "none"
	PlatformExternal PlatformName = "external"
	PlatformAWS      PlatformName = "aws"
	PlatformAzure    PlatformName = "azure"
)

// Platform says where a cluster's machines come from.
type Platform struct {
	// Local runs the nodes as containers on this machine.
	Local *Local `json:"local,omitempty"`
	// None is for machines, DNS and load balancers that you provide.
	None *None `json:"none,omitempty"`
	// External is like none, on infrastructure whose provider supplies its own cluster components.
	External *External `json:"external,omitempty"`
	// AWS runs the cluster on Amazon Web Services.
	AWS *AWS `json:"aws,omitempty"`
	// Azure runs the cluster on Microsoft Azure.
	Azure *Azure `json:"azure,omitempty"`
}

// Local configures a cluster on this machine.
type Local struct {
	// Isolated cuts all traffic from the cluster to the outside.
	Isolated bool `json:"isolated,omitempty"`
}

// None has no settings.
type None struct{}

// External configures a cluster on a provider that OpenShift has no built-in support for.
type External struct {
	// PlatformName is the provider's name, for information only.
	PlatformName string `json:"platformName,omitempty"`
	// CloudControllerManager is External when you add the provider's cloud
	// controller manager to the manifests. New nodes then wait for it.
	CloudControllerManager CloudControllerManager `json:"cloudControllerManager,omitempty"`
}

// Name returns the platform that is set, or "" when none is.
func (p Platform) Name() PlatformName {
	switch {
	case p.Local != nil:
		return PlatformLocal
	case p.None != nil:
		return PlatformNone
	case p.External != nil:
		return PlatformExternal
	case p.AWS != nil:
		return PlatformAWS
	case p.Azure != nil:
		return PlatformAzure
	default:
		return ""
	}
}

// IsCloud reports whether the platform is a cloud.
func (p Platform) IsCloud() bool { return p.AWS != nil || p.Azure != nil }

// unsupportedPlatforms are those of openshift-install that Slipway lacks.
var unsupportedPlatforms = []string{
	"baremetal", "gcp", "ibmcloud", "nutanix", "openstack", "ovirt", "powervc", "powervs", "vsphere",
}

const platformFix = "`platform: {local: {}}` runs the cluster on this machine, and `platform: {none: {}}` on machines that you provide"

// refusePlatform returns one finding for a file that is written for an
// unsupported platform, where any others would be noise.
func refusePlatform(root *yaml.Node) diag.List {
	for _, section := range document.Fields(root) {
		if !strings.EqualFold(section.Name, "platform") {
			continue
		}
		for _, entry := range chosenPlatforms(section.Value) {
			if name, known := matchCase(entry.Name, unsupportedPlatforms...); known {
				return fatal(position(entry.Key), "platform."+name, "is not supported yet",
					"use "+oneOf(fieldNames(reflect.TypeFor[Platform]()))+", or openshift-install")
			}
		}
	}
	return nil
}

// chosenPlatforms returns the entries under `platform`. A bare `none:` counts,
// unless another entry has a value.
func chosenPlatforms(node *yaml.Node) []document.Field {
	entries := document.Fields(node)
	filled := slices.DeleteFunc(slices.Clone(entries), func(f document.Field) bool { return document.IsNull(f.Value) })
	if len(filled) > 0 {
		return filled
	}
	return entries
}

func (l *loader) decodePlatform(node *yaml.Node, target reflect.Value) {
	known := fieldNames(target.Type())
	switch entries := chosenPlatforms(node); {
	case node.Kind != yaml.MappingNode:
		l.reject("platform", "is "+document.Describe(node)+", not a mapping", platformFix)
	case len(entries) > 1:
		l.reject("platform", "has more than one entry", "keep one of "+oneOf(known)+", and indent its settings under it")
	case len(entries) == 1:
		name, found := matchCase(entries[0].Name, known...)
		if !found {
			l.reject("platform", document.Printable(name)+" is not a known platform", "use "+oneOf(known))
			return
		}
		l.source.positions["platform."+name] = position(entries[0].Key)
		l.decode(entries[0].Value, fieldByName(target, name), "platform."+name)
	}
}
