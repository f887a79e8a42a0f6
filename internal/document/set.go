package document

import (
	"fmt"

	"slipway/internal/diag"
)

// Set is a list of objects, in the order in which they were read.
type Set []*Object

// Find returns the first object with this group, kind and name, in any namespace, or nil.
func (s Set) Find(group, kind, name string) *Object {
	for _, object := range s {
		if object.Group == group && object.Kind == kind && object.Name == name {
			return object
		}
	}
	return nil
}

// OfKind returns the objects of one kind. The core group is "".
func (s Set) OfKind(group, kind string) Set {
	var objects Set
	for _, object := range s {
		if object.Group == group && object.Kind == kind {
			objects = append(objects, object)
		}
	}
	return objects
}

// Duplicates reports each object that an earlier one already defines.
func (s Set) Duplicates() diag.List {
	var findings diag.List
	first := make(map[Key]*Object, len(s))
	for _, object := range s {
		original, repeated := first[object.Key]
		if !repeated {
			first[object.Key] = object
			continue
		}
		findings = append(findings, object.Error("metadata.name",
			fmt.Sprintf("%s is also defined at %s", object.Key, original.Position), "rename or remove one of the two"))
	}
	return findings
}
