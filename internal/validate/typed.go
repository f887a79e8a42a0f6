package validate

import (
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"slipway/internal/diag"
	"slipway/internal/document"
	"slipway/internal/schema"
	"slipway/internal/schema/typed"
)

// part is a piece of an object that a Go type describes.
type part struct {
	path   []string
	goType reflect.Type
}

// decode returns a pointer to the part's Go value, its JSON value, and what in that does not fit.
func (p part) decode(object *document.Object) (value, tree any, misfits diag.List) {
	value = reflect.New(p.goType).Interface()
	tree, misfits = object.DecodeAt(value, p.path...)
	return value, tree, misfits
}

func (p part) field() string { return strings.Join(p.path, ".") }

// checkPart reports every misfit and unknown key as an error.
func (c *Checker) checkPart(object *document.Object, p part) (value any, findings diag.List) {
	value, tree, findings := p.decode(object)
	for _, key := range schema.UnknownFields(c.schemaOf(p.goType), tree, p.field(), nil) {
		findings = append(findings, object.Error(key.Path(), unknownField, key.Fix(c.schemaOf(p.goType), p.field())))
	}
	return value, findings
}

// unknownToOperator words the unknown keys of a part that the API server leaves
// to an operator, which reads keys in any letter case and ignores the rest.
func (c *Checker) unknownToOperator(object *document.Object, p part, tree any) diag.List {
	var findings diag.List
	for _, key := range schema.UnknownFields(c.schemaOf(p.goType), tree, p.field(), losesNothing) {
		finding := object.Error(key.Path(), unknownField, key.Fix(c.schemaOf(p.goType), p.field()))
		if sibling, found := key.InOtherCase(); found {
			finding = object.Warning(key.Path(), "is in the wrong letter case", "write "+sibling)
		} else if losesNothing(key) {
			finding.Severity = diag.Warning
		}
		findings = append(findings, finding)
	}
	return findings
}

// losesNothing reports whether an operator either reads an unknown key or would find it blank.
func losesNothing(key schema.UnknownField) bool {
	_, otherCase := key.InOtherCase()
	return otherCase || key.Value == nil || key.Value == ""
}

func (c *Checker) checkBuiltIn(object *document.Object, t reflect.Type) diag.List {
	_, findings := c.checkPart(object, part{goType: t})
	return findings
}

func (c *Checker) checkMetadata(object *document.Object) diag.List {
	value, findings := c.checkPart(object, part{[]string{"metadata"}, reflect.TypeFor[metav1.ObjectMeta]()})
	// The server ignores the namespace of an object that has none.
	errs := apivalidation.ValidateObjectMeta(value.(*metav1.ObjectMeta), object.Namespace != "", nameRule(object), field.NewPath("metadata"))
	return append(findings, fromAPIErrors(object, errs)...)
}

func nameRule(object *document.Object) apivalidation.ValidateNameFunc {
	switch {
	case object.Group == rbacv1.GroupName, slices.Contains([]string{"CertificateSigningRequest", "IPAddress", "PodDisruptionBudget", "Event"}, object.Kind):
		return func(name string, _ bool) []string { return content.IsPathSegmentName(name) }
	case object.Group == corev1.GroupName && (object.Kind == "Namespace" || object.Kind == "Service"):
		return apivalidation.NameIsDNSLabel
	default:
		return apivalidation.NameIsDNSSubdomain
	}
}

// providerSpecPaths say where each kind keeps a provider spec, which its schema leaves open.
var providerSpecPaths = map[string][]string{
	"Machine":                {"spec", "providerSpec", "value"},
	"MachineSet":             {"spec", "template", "spec", "providerSpec", "value"},
	"ControlPlaneMachineSet": {"spec", "template", "machines_v1beta1_machine_openshift_io", "spec", "providerSpec", "value"},
}

func (c *Checker) checkProviderSpec(object *document.Object) diag.List {
	path, holdsOne := providerSpecPaths[object.Kind]
	if !holdsOne {
		return nil
	}
	t, known := typed.ProviderSpecs[object.Text(strings.Join(path, ".")+".kind")]
	if !known {
		return nil
	}
	spec := part{path, t}
	_, tree, misfits := spec.decode(object)
	return append(misfits, c.unknownToOperator(object, spec, tree)...)
}
