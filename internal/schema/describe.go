package schema

import (
	"cmp"
	"reflect"
	"sync"

	"github.com/openshift/api/config"
	"github.com/openshift/api/machine"
	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	mcfgv1alpha1 "github.com/openshift/api/machineconfiguration/v1alpha1"
	"github.com/openshift/api/operator"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"
)

var goTypes = sync.OnceValue(func() map[runtimeschema.GroupVersionKind]reflect.Type {
	scheme := runtime.NewScheme()
	groups := runtime.NewSchemeBuilder(config.Install, operator.Install, machine.Install, mcfgv1.Install, mcfgv1alpha1.Install)
	must(groups.AddToScheme(scheme))
	return scheme.AllKnownTypes()
})

// Described is Definition with the documentation of the API library's types,
// and with the fields of a MachineConfig's Ignition config.
func (r Resource) Described(target Target) *apiextensionsv1.CustomResourceDefinition {
	definition := r.Definition(target)
	// The library has dropped a few alpha versions that older releases serve.
	if t, known := goTypes()[runtimeschema.GroupVersionKind{Group: r.Group, Version: r.Version, Kind: r.Kind}]; known {
		Describe(Root(definition), t)
	}
	if r.Group == mcfgv1.GroupName && r.Kind == "MachineConfig" {
		Edit(Root(definition), []string{"spec", "config"}, func(s *Schema) { *s = *ignitionSchema() })
	}
	return definition
}

// Describe fills in a schema's descriptions from the SwaggerDoc methods of the Go type that it stands for.
func Describe(s *Schema, t reflect.Type) {
	s.Description = swaggerDoc(t)[""]
	EditFields(s, t, func(name string, field Field, property *Schema) {
		property.Description = cmp.Or(swaggerDoc(field.Owner)[name], swaggerDoc(innermost(field.Type))[""])
	})
}

func swaggerDoc(t reflect.Type) map[string]string {
	if documented, ok := reflect.New(t).Interface().(interface{ SwaggerDoc() map[string]string }); ok {
		return documented.SwaggerDoc()
	}
	return nil
}
