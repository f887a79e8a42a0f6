package validate

import (
	"fmt"
	"reflect"
	"slices"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"

	"slipway/internal/diag"
	"slipway/internal/document"
	"slipway/internal/release"
	"slipway/internal/schema"
	"slipway/internal/schema/typed"
)

// Checker judges single objects for one target. It loads a kind's schema when the first such object turns up.
// Its methods may be called concurrently.
type Checker struct {
	target   schema.Target
	kindOf   func(runtimeschema.GroupVersionKind) kind
	schemaOf func(reflect.Type) *schema.Schema
}

// kind is how to treat the objects of one kind and API version.
type kind struct {
	// check is nil for a kind that we do not know.
	check func(*document.Object) diag.List
	// note is said of every such object, unless it has no problem. It lacks a position.
	note diag.Finding
}

// CheckerFor returns the process's one Checker for a target, since loading a kind compiles its rules.
var CheckerFor = memoize(newChecker)

func newChecker(target schema.Target) *Checker {
	c := &Checker{target: target, schemaOf: memoize(schema.FromType)}
	c.kindOf = memoize(c.load)
	return c
}

// Check returns what is wrong with an object by itself, and whether its kind is known.
func (c *Checker) Check(object *document.Object) (findings diag.List, known bool) {
	k := c.kindOf(runtimeschema.FromAPIVersionAndKind(object.APIVersion, object.Kind))
	if note := k.note; note.Problem != "" {
		note.Position = object.Locate(note.Field)
		findings = append(findings, note)
	}
	if k.check == nil {
		return findings, k.note.Severity == diag.Error
	}
	findings = Union(findings, c.checkMetadata(object), k.check(object))
	if object.Group == machinev1beta1.GroupName {
		findings = append(findings, c.checkProviderSpec(object)...)
	}
	return findings, true
}

func (c *Checker) load(name runtimeschema.GroupVersionKind) kind {
	if resources := schema.Versions(name.Group, name.Kind); len(resources) > 0 {
		return c.loadCustom(name.Version, resources)
	}
	if t, builtIn := typed.BuiltIn()[name]; builtIn {
		return kind{check: func(object *document.Object) diag.List { return c.checkBuiltIn(object, t) }}
	}
	return kind{note: c.suspect(name)}
}

// loadCustom picks among the API versions of one of OpenShift's kinds.
func (c *Checker) loadCustom(version string, resources []schema.Resource) kind {
	asked := slices.DeleteFunc(slices.Clone(resources), func(r schema.Resource) bool { return r.Version != version })
	for _, target := range append([]schema.Target{c.target}, schema.Targets(c.target.Release)...) {
		resource, served := servedBy(target, asked)
		if !served {
			continue
		}
		k := kind{check: newCustomKind(resource, target).check}
		if target != c.target {
			k.note = note(diag.Warning, "kind", "is not in the feature set "+c.target.FeatureSetName()+", as far as Slipway knows",
				"if the cluster lacks it too, set featureSet: "+target.FeatureSetName())
		}
		return k
	}
	if resource, served := servedBy(c.target, resources); served {
		return kind{note: note(diag.Error, "apiVersion", "is not served by release "+c.target.Release.String(), "use "+resource.APIVersion())}
	}
	fix := "remove it"
	for _, later := range laterTargets(c.target) {
		if _, served := servedBy(later, asked); served {
			fix = fmt.Sprintf("it needs release %s", later.Release)
			break
		}
	}
	return kind{note: note(diag.Error, "kind", fmt.Sprintf("is not served by release %s in this API version", c.target.Release), fix)}
}

func servedBy(target schema.Target, resources []schema.Resource) (schema.Resource, bool) {
	for _, resource := range resources {
		if resource.ServedBy(target) {
			return resource, true
		}
	}
	return schema.Resource{}, false
}

// laterTargets returns the same feature set in each later release.
func laterTargets(target schema.Target) []schema.Target {
	var later []schema.Target
	for target.Release++; target.Release <= release.Newest; target.Release++ {
		later = append(later, target)
	}
	return later
}

func note(severity diag.Severity, field, problem, fix string) diag.Finding {
	return diag.Finding{Severity: severity, Field: field, Problem: problem, Fix: fix}
}
