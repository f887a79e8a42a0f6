package validate

import (
	"maps"
	"slices"
	"strings"

	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"

	"slipway/internal/diag"
	"slipway/internal/document"
	"slipway/internal/schema"
	"slipway/internal/schema/typed"
)

// suspect returns the note for a kind that we do not know, if it looks like a slip for one that we do.
func (c *Checker) suspect(name runtimeschema.GroupVersionKind) diag.Finding {
	var kindsOfGroup, versionsOfKind []string
	stable := ""
	for _, known := range c.knownKinds() {
		if known.Group == name.Group {
			kindsOfGroup = append(kindsOfGroup, known.Kind)
		}
		if known.Kind == name.Kind {
			versionsOfKind = append(versionsOfKind, known.GroupVersion().String())
		}
		if known.GroupKind() == name.GroupKind() {
			stable = known.GroupVersion().String()
		}
	}
	nearVersion := slices.ContainsFunc(versionsOfKind, func(known string) bool { return resembles(name.GroupVersion().String(), known) })
	switch nearKind, found := document.Nearest(name.Kind, kindsOfGroup); {
	case len(validation.IsDNS1035Label(strings.ToLower(name.Kind))) > 0, stable == "" && strings.EqualFold(nearKind, name.Kind):
		fix := "write it in ASCII letters and digits alone"
		if found {
			fix = "did you mean " + nearKind + "?"
		}
		return note(diag.Error, "kind", "is not a kind that a cluster could have", fix)
	case stable != "" && c.target.FeatureSet == "":
		return note(diag.Error, "apiVersion", "is not served for this kind", "use "+stable)
	case stable != "":
		return note(diag.Warning, "apiVersion", "is not the stable version of this kind, and is not checked", "use "+stable)
	case found:
		return note(diag.Warning, "kind", "is not known, and is not checked", "did you mean "+nearKind+"?")
	// Only Kubernetes' own groups have no dot, so no added definition can supply such a kind.
	case nearVersion, len(versionsOfKind) > 0 && !strings.Contains(name.Group, "."):
		return note(diag.Warning, "apiVersion", "is not known for this kind, which is not checked", "did you mean "+strings.Join(versionsOfKind, " or ")+"?")
	default:
		return diag.Finding{}
	}
}

// resembles tells a slip in an API version from another group that only ends alike.
func resembles(written, known string) bool {
	firstLabel := func(apiVersion string) string { return strings.Split(apiVersion, ".")[0] }
	_, whole := document.Nearest(written, []string{known})
	_, start := document.Nearest(firstLabel(written), []string{firstLabel(known)})
	return whole && start
}

func (c *Checker) knownKinds() []runtimeschema.GroupVersionKind {
	kinds := slices.Collect(maps.Keys(typed.BuiltIn()))
	for _, r := range schema.Resources() {
		if r.ServedBy(c.target) {
			kinds = append(kinds, runtimeschema.GroupVersionKind{Group: r.Group, Version: r.Version, Kind: r.Kind})
		}
	}
	slices.SortFunc(kinds, func(a, b runtimeschema.GroupVersionKind) int { return strings.Compare(a.String(), b.String()) })
	return kinds
}
