package schema

import (
	"cmp"
	"encoding"
	"encoding/json"
	"iter"
	"reflect"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// FromType returns the structure of the JSON that a Go type reads. A type with
// a method Values() []string is an enumeration of those.
func FromType(t reflect.Type) *Schema { return fromType(t, nil) }

func fromType(t reflect.Type, enclosing []reflect.Type) *Schema {
	if t.Kind() == reflect.Pointer {
		return fromType(t.Elem(), enclosing)
	}
	if s, declared := declaredSchema(t); declared {
		return s
	}
	switch t.Kind() {
	case reflect.Struct:
		return fromStruct(t, enclosing)
	case reflect.Map:
		values := &apiextensionsv1.JSONSchemaPropsOrBool{Allows: true, Schema: fromType(t.Elem(), enclosing)}
		return &Schema{Type: "object", AdditionalProperties: values}
	case reflect.Slice:
		if t.Elem().Kind() == reflect.Uint8 {
			return &Schema{Type: "string", Format: "byte"}
		}
		return &Schema{Type: "array", Items: &apiextensionsv1.JSONSchemaPropsOrArray{Schema: fromType(t.Elem(), enclosing)}}
	case reflect.String:
		return &Schema{Type: "string"}
	case reflect.Bool:
		return &Schema{Type: "boolean"}
	case reflect.Float32, reflect.Float64:
		return &Schema{Type: "number"}
	case reflect.Interface:
		return anything()
	default:
		return &Schema{Type: "integer"}
	}
}

func anything() *Schema { return &Schema{XPreserveUnknownFields: new(true)} }

// declaredSchema handles the types whose methods say more than their fields.
func declaredSchema(t reflect.Type) (*Schema, bool) {
	switch value := reflect.New(t).Interface().(type) {
	case interface{ Values() []string }:
		s := &Schema{Type: "string"}
		for _, text := range value.Values() {
			s.Enum = append(s.Enum, apiextensionsv1.JSON{Raw: mustGet(json.Marshal(text))})
		}
		return s, true
	case interface{ OpenAPIV3OneOfTypes() []string }:
		return &Schema{XIntOrString: true}, true
	case interface{ OpenAPISchemaType() []string }:
		if types := value.OpenAPISchemaType(); slices.Equal(types, []string{"string"}) {
			return &Schema{Type: "string"}, true
		}
		return anything(), true
	case json.Unmarshaler:
		return anything(), true
	case encoding.TextUnmarshaler:
		return &Schema{Type: "string"}, true
	default:
		return nil, false
	}
}

func fromStruct(t reflect.Type, enclosing []reflect.Type) *Schema {
	if slices.Contains(enclosing, t) {
		return anything()
	}
	s := &Schema{Type: "object", Properties: map[string]Schema{}}
	for name, field := range jsonFields(t) {
		s.Properties[name] = *fromType(field.Type, append(enclosing, t))
	}
	return s
}

// Field is a field of a Go struct, as JSON sees it.
type Field struct {
	reflect.StructField
	// Owner is the struct that declares the field, which may be an embedded one.
	Owner reflect.Type
}

// jsonFields yields a struct's fields by their JSON names, with embedded structs flattened.
func jsonFields(t reflect.Type) iter.Seq2[string, Field] {
	return func(yield func(string, Field) bool) {
		for field := range t.Fields() {
			switch name, _, _ := strings.Cut(field.Tag.Get("json"), ","); {
			case name == "" && field.Anonymous && innermost(field.Type).Kind() == reflect.Struct:
				for name, inner := range jsonFields(innermost(field.Type)) {
					if !yield(name, inner) {
						return
					}
				}
			case name == "-" || !field.IsExported():
			case !yield(cmp.Or(name, field.Name), Field{field, t}):
				return
			}
		}
	}
}

// innermost returns the type inside any pointers, lists and maps.
func innermost(t reflect.Type) reflect.Type {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Map:
		return innermost(t.Elem())
	default:
		return t
	}
}

// EditFields calls change on each property of a schema, at any depth, for which
// the Go type has a field.
func EditFields(s *Schema, t reflect.Type, change func(name string, field Field, property *Schema)) {
	if t = innermost(t); t.Kind() != reflect.Struct {
		return
	}
	for name, field := range jsonFields(t) {
		Edit(s, []string{name}, func(property *Schema) {
			change(name, field, property)
			EditFields(property, field.Type, change)
		})
	}
}
