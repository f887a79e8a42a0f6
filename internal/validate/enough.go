package validate

import (
	"k8s.io/kube-openapi/pkg/validation/spec"
	"k8s.io/kube-openapi/pkg/validation/strfmt"
	openapi "k8s.io/kube-openapi/pkg/validation/validate"

	"slipway/internal/document"
)

// untilEnough has a validator pass over the rest of a list or a mapping once
// that has all the errors that are reported: the library compares each error with every other.
func untilEnough(options *openapi.SchemaValidatorOptions) {
	var found int
	forPart := func(s *spec.Schema, root any, path string, formats strfmt.Registry) openapi.ValueValidator {
		if found >= document.MaxFindings {
			s = nil // Without a schema, any value passes.
		}
		return counting{openapi.NewSchemaValidator(s, root, path, formats, untilEnough), &found}
	}
	options.NewValidatorForIndex = func(_ int, s *spec.Schema, root any, path string, formats strfmt.Registry, _ ...openapi.Option) openapi.ValueValidator {
		return forPart(s, root, path, formats)
	}
	options.NewValidatorForField = func(_ string, s *spec.Schema, root any, path string, formats strfmt.Registry, _ ...openapi.Option) openapi.ValueValidator {
		return forPart(s, root, path, formats)
	}
}

// counting adds up the errors of a validator.
type counting struct {
	openapi.ValueValidator
	found *int
}

func (c counting) Validate(value any) *openapi.Result {
	result := c.ValueValidator.Validate(value)
	*c.found += len(result.Errors)
	return result
}
