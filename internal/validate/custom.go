package validate

import (
	"context"
	"math"
	"slices"
	"strings"
	"sync"

	configv1 "github.com/openshift/api/config/v1"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/kube-openapi/pkg/validation/strfmt"

	"slipway/internal/diag"
	"slipway/internal/document"
	"slipway/internal/schema"
	"slipway/internal/schema/typed"
)

// customKind takes an object through the steps by which the API server creates a custom resource.
type customKind struct {
	resource     schema.Resource
	target       schema.Target
	subresources apiextensionsv1.CustomResourceSubresources
	structural   *structuralschema.Structural
	values       validation.SchemaValidator
	rules        *cel.Validator
	// rootFor gives the schema in any target that serves the resource, in which to look up an unknown field.
	rootFor func(schema.Target) *schema.Schema
	// complete also has the fields of the free-form parts, from which a key may have slipped out.
	complete func() *schema.Schema
}

// newCustomKind panics on a schema that the API server would refuse, which a test rules out.
func newCustomKind(resource schema.Resource, target schema.Target) *customKind {
	definition := resource.Definition(target)
	root := schema.Root(definition)
	k := &customKind{resource: resource, target: target}
	k.rootFor = memoize(func(target schema.Target) *schema.Schema { return schema.Root(resource.Definition(target)) })
	k.complete = sync.OnceValue(func() *schema.Schema { return typed.Complete(resource, target) })
	if subresources := definition.Spec.Versions[0].Subresources; subresources != nil {
		k.subresources = *subresources
	}
	// The library checks that a number fits in int32; the API servers of our releases, up to Kubernetes 1.35, do not.
	schema.EditAll(root, func(s *schema.Schema) {
		if s.Type == "integer" {
			s.Format = ""
		}
	})
	// Compiling rules is most of the cost of a kind, and those of a status that is dropped unseen never run.
	if k.subresources.Status != nil && !k.readsStatus() {
		schema.Edit(root, []string{"status"}, func(status *schema.Schema) {
			schema.EditAll(status, func(s *schema.Schema) { s.XValidations = nil })
		})
	}
	var internal apiextensions.JSONSchemaProps
	err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(root, &internal, nil)
	utilruntime.Must(err)
	k.structural, err = structuralschema.NewStructural(&internal)
	utilruntime.Must(err)
	_, openAPI, err := validation.NewSchemaValidator(&internal)
	utilruntime.Must(err)
	k.values = validation.NewRatchetingSchemaValidator(openAPI, nil, "", strfmt.Default, untilEnough)
	k.rules = cel.NewValidator(k.structural, true, celconfig.PerCallLimit)
	return k
}

// readsStatus reports whether a manifest's status matters. Creating an object drops it,
// but bootstrap sets it afterwards, and operators read that of the config kinds.
func (k *customKind) readsStatus() bool { return k.resource.Group == configv1.GroupName }

func (k *customKind) check(object *document.Object) diag.List {
	content := contentOf(object)
	pruned := pruning.PruneWithOptions(content, k.structural, true, structuralschema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})
	findings := k.checkValues(object, content)
	if len(pruned) > 0 {
		unknown := k.unknownFields(object)
		// Only a mapping in the place of a scalar is pruned without a key to blame, and only in a status does nothing else object.
		if len(unknown) == 0 && findings.Err() == nil {
			unknown = diag.List{object.Error("status", "has a mapping where a single value belongs", "remove the status")}
		}
		findings = append(unknown, findings...)
	}
	if k.resource.Namespaced && object.Namespace == "" {
		findings = append(findings, object.Warning("metadata.namespace", "is missing, and an installation has no default", "name the namespace"))
	}
	return findings
}

// checkValues applies the defaults to pruned content, and validates the result.
func (k *customKind) checkValues(object *document.Object, content map[string]any) (findings diag.List) {
	defaulting.PruneNonNullableNullsWithoutDefaults(content, k.structural)
	status, _ := content["status"].(map[string]any)
	hasStatus := len(status) > 0
	defaulting.Default(content, k.structural)

	if k.subresources.Status != nil {
		if hasStatus && k.readsStatus() {
			inStatus := slices.DeleteFunc(k.validate(content), func(e *field.Error) bool { return !strings.HasPrefix(e.Field, "status") })
			findings = append(findings, warnings(fromAPIErrors(object, inStatus))...)
		}
		delete(content, "status")
	}
	return append(findings, fromAPIErrors(object, k.validate(content))...)
}

func (k *customKind) validate(content map[string]any) field.ErrorList {
	ctx := context.Background()
	errs := slices.Concat(
		validation.ValidateCustomResource(nil, content, k.values),
		k.validateScale(content),
		objectmeta.Validate(nil, content, k.structural, false),
		listtype.ValidateListSetsAndMaps(nil, k.structural, content),
	)
	if k.rules == nil || slices.ContainsFunc(errs, blocksRules) {
		return errs
	}
	broken, _ := k.rules.Validate(ctx, nil, k.structural, content, nil, celconfig.RuntimeCELCostBudget)
	return append(errs, broken...)
}

// blocksRules reports whether an error breaks what CEL rules may assume of an object.
func blocksRules(err *field.Error) bool {
	return slices.Contains([]field.ErrorType{
		field.ErrorTypeNotSupported, field.ErrorTypeRequired, field.ErrorTypeTooLong, field.ErrorTypeTooMany, field.ErrorTypeTypeInvalid,
	}, err.Type)
}

func (k *customKind) validateScale(content map[string]any) field.ErrorList {
	if k.subresources.Scale == nil {
		return nil
	}
	path := strings.Split(strings.TrimPrefix(k.subresources.Scale.SpecReplicasPath, "."), ".")
	if replicas, _, _ := unstructured.NestedInt64(content, path...); replicas < 0 || replicas > math.MaxInt32 {
		return field.ErrorList{field.Invalid(field.NewPath(path[0], path[1:]...), replicas, "should be from 0 to 2147483647")}
	}
	return nil
}

// unknownFields words what pruning removed.
func (k *customKind) unknownFields(object *document.Object) diag.List {
	content := contentOf(object)
	delete(content, "metadata") // It has a check of its own.
	featureSets := schema.Targets(k.target.Release)
	gated := func(unknown schema.UnknownField) bool {
		_, found := k.firstWith(unknown, featureSets)
		return found
	}
	var findings diag.List
	for _, unknown := range schema.UnknownFields(k.rootFor(k.target), content, "", gated) {
		finding := object.Error(unknown.Path(), unknownField, unknown.Fix(k.complete(), ""))
		if other, found := k.firstWith(unknown, featureSets); found {
			finding = object.Warning(unknown.Path(), "is not in the feature set "+k.target.FeatureSetName()+", so the cluster would drop it",
				"remove it, or set featureSet: "+other.FeatureSetName())
		} else if later, found := k.firstWith(unknown, laterTargets(k.target)); found {
			finding.Problem = "is not a field in release " + k.target.Release.String()
			finding.Fix = "it needs release " + later.Release.String() + "; if yours has it already, pass --allow-invalid " + finding.File
		}
		findings = append(findings, finding)
	}
	return findings
}

func (k *customKind) firstWith(unknown schema.UnknownField, targets []schema.Target) (schema.Target, bool) {
	for _, target := range targets {
		if k.resource.ServedBy(target) && unknown.In(k.rootFor(target), "") {
			return target, true
		}
	}
	return schema.Target{}, false
}

// contentOf returns the caller's own copy of an object, with whole numbers as int64.
func contentOf(object *document.Object) (content map[string]any) {
	utilruntime.Must(utiljson.Unmarshal(object.JSON, &content))
	return content
}
