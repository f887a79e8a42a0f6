package typed

import (
	"reflect"

	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway/internal/schema"
)

// Complete returns a resource's described schema, with the known fields of the parts that its definition leaves open.
func Complete(resource schema.Resource, target schema.Target) *schema.Schema {
	root := schema.Root(resource.Described(target))
	fill := func(t reflect.Type, path ...string) {
		schema.Edit(root, path, func(s *schema.Schema) {
			description := s.Description
			*s = *Described(t)
			s.Description = description
		})
	}
	fill(reflect.TypeFor[metav1.ObjectMeta](), "metadata")
	if resource.Group == mcfgv1.GroupName {
		fill(KubeletConfiguration, "spec", "kubeletConfig")
	}
	return root
}

// Described returns the schema of a Go type, with its descriptions.
func Described(t reflect.Type) *schema.Schema {
	s := schema.FromType(t)
	schema.Describe(s, t)
	return s
}
