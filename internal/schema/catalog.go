// Package schema holds the schemas of the OpenShift kinds that an install
// directory can configure, for each release and feature set, and derives
// schemas from Go types. A schema is parsed only when it is asked for.
package schema

import (
	"cmp"
	"embed"
	"encoding/json"
	"slices"
	"sync"

	configv1 "github.com/openshift/api/config/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"slipway/internal/release"
)

//go:generate go run ./generate

//go:embed crds
var generated embed.FS

// Schema is an OpenAPI v3 schema, as a CustomResourceDefinition holds it.
type Schema = apiextensionsv1.JSONSchemaProps

// Target is the cluster that a document is meant for.
type Target struct {
	Release    release.Version
	FeatureSet configv1.FeatureSet
}

// Targets returns a release with each feature set, the default one first.
func Targets(version release.Version) []Target {
	return []Target{
		{version, configv1.Default},
		{version, configv1.TechPreviewNoUpgrade},
		{version, configv1.DevPreviewNoUpgrade},
		{version, configv1.CustomNoUpgrade},
		{version, configv1.OKD},
	}
}

// FeatureSetName spells out the default feature set, whose value is empty.
func (t Target) FeatureSetName() string { return cmp.Or(string(t.FeatureSet), "Default") }

// String gives the form that the index uses, such as 4.20/Default.
func (t Target) String() string { return t.Release.String() + "/" + t.FeatureSetName() }

// Resource is one API version of one custom kind.
type Resource struct {
	Group      string   `json:"group"`
	Version    string   `json:"version"`
	Kind       string   `json:"kind"`
	Plural     string   `json:"plural"`
	ShortNames []string `json:"shortNames,omitempty"`
	Namespaced bool     `json:"namespaced,omitempty"`
	// Files names the definition for each target that serves the resource.
	Files map[string]string `json:"files"`
}

// Resources returns every resource of every target, by group and kind, with
// the most stable version of a kind first.
var Resources = sync.OnceValue(func() []Resource { return read[[]Resource]("index.json") })

// Versions returns the API versions that a kind has in any target, the most stable first.
func Versions(group, kind string) []Resource {
	return slices.DeleteFunc(slices.Clone(Resources()), func(r Resource) bool { return r.Group != group || r.Kind != kind })
}

// APIVersion gives the value of a document's apiVersion field.
func (r Resource) APIVersion() string { return r.Group + "/" + r.Version }

// ServedBy reports whether a cluster has the resource.
func (r Resource) ServedBy(target Target) bool { return r.Files[target.String()] != "" }

// Definition returns the caller's own copy of the resource's definition, with
// one version and no descriptions. The target must serve the resource.
func (r Resource) Definition(target Target) *apiextensionsv1.CustomResourceDefinition {
	return read[*apiextensionsv1.CustomResourceDefinition](r.Files[target.String()])
}

// Root returns the schema in one of this package's definitions.
func Root(definition *apiextensionsv1.CustomResourceDefinition) *Schema {
	return definition.Spec.Versions[0].Schema.OpenAPIV3Schema
}

func read[T any](name string) (value T) {
	must(json.Unmarshal(mustGet(generated.ReadFile("crds/"+name)), &value))
	return value
}

// must is for failures that only a fault in the embedded data could cause.
func must(err error) {
	if err != nil {
		panic(err)
	}
}

func mustGet[T any](value T, err error) T {
	must(err)
	return value
}
