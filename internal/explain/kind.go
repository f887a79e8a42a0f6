// Package explain documents the install-config and the kinds of manifest, for people and for editors.
package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/version"

	"slipway/internal/document"
	"slipway/internal/schema"
	"slipway/internal/schema/typed"
)

// Kind is something that can be explained.
type Kind struct {
	Kind       string `json:"kind"`
	APIVersion string `json:"apiVersion"`
	// Aliases are the plural and any short names.
	Aliases []string `json:"aliases"`

	load func() *schema.Schema
}

const installConfigKind = "InstallConfig"

// builtInShortNames are in the API server's discovery data, and in no library.
var builtInShortNames = map[string][]string{
	"CertificateSigningRequest": {"csr"}, "ConfigMap": {"cm"}, "CronJob": {"cj"}, "CustomResourceDefinition": {"crd", "crds"},
	"DaemonSet": {"ds"}, "Deployment": {"deploy"}, "Endpoints": {"ep"}, "Event": {"ev"}, "HorizontalPodAutoscaler": {"hpa"},
	"Ingress": {"ing"}, "LimitRange": {"limits"}, "Namespace": {"ns"}, "NetworkPolicy": {"netpol"}, "Node": {"no"},
	"PersistentVolume": {"pv"}, "PersistentVolumeClaim": {"pvc"}, "Pod": {"po"}, "PodDisruptionBudget": {"pdb"},
	"PriorityClass": {"pc"}, "ReplicaSet": {"rs"}, "ReplicationController": {"rc"}, "ResourceQuota": {"quota"},
	"Service": {"svc"}, "ServiceAccount": {"sa"}, "StatefulSet": {"sts"}, "StorageClass": {"sc"},
}

// Kinds returns all that a target has: the install-config, OpenShift's kinds,
// provider specs and Kubernetes' own. Of two with one name, the first is meant.
func Kinds(target schema.Target) Catalog {
	kinds := []Kind{{installConfigKind, "v1", []string{"installconfigs", "install-config"}, schema.InstallConfig}}
	for _, resource := range schema.Resources() {
		if resource.ServedBy(target) {
			load := func() *schema.Schema { return typed.Complete(resource, target) }
			kinds = append(kinds, Kind{resource.Kind, resource.APIVersion(), append([]string{resource.Plural}, resource.ShortNames...), load})
		}
	}
	var others []Kind
	for name, t := range typed.ProviderSpecs {
		others = append(others, Kind{name, "machine.openshift.io/v1beta1", []string{}, func() *schema.Schema { return typed.Described(t) }})
	}
	for name, t := range typed.BuiltIn() {
		plural, _ := meta.UnsafeGuessKindToResource(name)
		aliases := append([]string{plural.Resource}, builtInShortNames[name.Kind]...)
		others = append(others, Kind{name.Kind, name.GroupVersion().String(), aliases, func() *schema.Schema { return typed.Described(t) }})
	}
	slices.SortFunc(others, func(a, b Kind) int {
		x, y := runtimeschema.FromAPIVersionAndKind(a.APIVersion, a.Kind), runtimeschema.FromAPIVersionAndKind(b.APIVersion, b.Kind)
		return cmp.Or(cmp.Compare(x.Group, y.Group), cmp.Compare(x.Kind, y.Kind), version.CompareKubeAwareVersionStrings(y.Version, x.Version))
	})
	return append(kinds, others...)
}

func (k Kind) names() []string { return append([]string{strings.ToLower(k.Kind)}, k.Aliases...) }

// Query names a kind.
type Query struct {
	// Name is the kind, its plural or a short name, in any letter case.
	Name string
	// APIVersion, if set, chooses among kinds of one name.
	APIVersion string
	Target     schema.Target
}

// find returns the kind that is meant, and the API versions of its namesakes.
func (q Query) find() (kind Kind, namesakes []string, err error) {
	named := q.matches(q.Target)
	if len(named) == 0 {
		return Kind{}, nil, q.notFound()
	}
	for _, k := range named {
		namesakes = append(namesakes, k.APIVersion)
	}
	i := slices.Index(namesakes, cmp.Or(q.APIVersion, namesakes[0]))
	if i < 0 {
		return Kind{}, nil, fmt.Errorf("%s is not in %s; use %s", named[0].Kind, q.APIVersion, strings.Join(namesakes, " or "))
	}
	return named[i], slices.Delete(namesakes, i, i+1), nil
}

func (q Query) matches(target schema.Target) []Kind {
	return slices.DeleteFunc(Kinds(target), func(k Kind) bool { return !slices.Contains(k.names(), strings.ToLower(q.Name)) })
}

func (q Query) notFound() error {
	for _, target := range schema.Targets(q.Target.Release) {
		if named := q.matches(target); len(named) > 0 {
			return fmt.Errorf("%s is not in the feature set %s; add --feature-set %s", named[0].Kind, q.Target.FeatureSetName(), target.FeatureSetName())
		}
	}
	var names []string
	for _, kind := range Kinds(q.Target) {
		names = append(names, kind.names()...)
	}
	advice := `"slipway explain" lists them`
	if nearest, found := document.Nearest(q.Name, names); found {
		advice = "did you mean " + nearest + "?"
	}
	return fmt.Errorf("%q is not a known kind in release %s; %s", q.Name, q.Target.Release, advice)
}
