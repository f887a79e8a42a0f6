package validate

import (
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"slipway/internal/diag"
	"slipway/internal/document"
	"slipway/internal/schema"
)

const unknownField = "is not a known field"

var (
	wrongType = regexp.MustCompile(`must be of type ([\w,]+): "(object|array|string|boolean|integer|number|null)"$`)
	// outOfRange names its field in the text alone.
	outOfRange = regexp.MustCompile(`Checked value must be of type integer.* in (\S+)$`)
	// wrongFormat is followed by the value, which is never passed on.
	wrongFormat = regexp.MustCompile(`must be of type ([\w-]+)`)
	quoted      = regexp.MustCompile(`"([^"]*)"`)
	// alternatives matches the summary of an anyOf or oneOf, whose best branch has an error of its own.
	alternatives = regexp.MustCompile(`^"([^"]*)" must validate`)
)

// fromAPIErrors words the API server's errors for users. It quotes no value, since any may be a secret.
func fromAPIErrors(object *document.Object, errs field.ErrorList) diag.List {
	var misfits, findings, summaries diag.List
	for _, err := range errs[:min(len(errs), document.MaxFindings)] {
		if match := alternatives.FindStringSubmatch(err.Detail); match != nil {
			summaries = append(summaries, object.Error(match[1], "fits none of the forms that it may take, or more than one", seeExplain(object, match[1])))
			continue
		}
		path := strings.TrimPrefix(err.Field, "<nil>")
		if match := wrongType.FindStringSubmatch(err.Detail); match != nil {
			problem, fix := schema.WrongType(match[2], match[1])
			misfits = append(misfits, object.Error(path, problem, fix))
			continue
		}
		if match := outOfRange.FindStringSubmatch(err.Detail); match != nil {
			problem, fix := schema.WrongType("number", "integer")
			misfits = append(misfits, object.Error(match[1], problem, fix))
			continue
		}
		problem, fix := word(err)
		if fix == "" {
			fix = seeExplain(object, path)
		}
		findings = append(findings, object.Error(path, problem, fix))
	}
	return Union(misfits, findings, summaries)
}

func word(err *field.Error) (problem, fix string) {
	if match := wrongFormat.FindStringSubmatch(err.Detail); match != nil {
		return "is not in the format " + match[1], ""
	}
	switch {
	case err.Type == field.ErrorTypeNotSupported:
		var allowed []string
		for _, match := range quoted.FindAllStringSubmatch(err.Detail, -1) {
			allowed = append(allowed, match[1])
		}
		value, _ := err.BadValue.(string)
		return "is not an allowed value", schema.Choose(value, allowed)
	case err.Type == field.ErrorTypeRequired && err.Detail == "":
		return "is missing", ""
	case err.Type == field.ErrorTypeDuplicate && err.Detail == "":
		return "repeats an earlier item", "keep one of the two"
	}
	// A rule that could not be evaluated gives its reason first, which may quote the value.
	for _, prefix := range []string{" evaluating rule: ", " in body "} {
		if _, rest, found := strings.Cut(err.Detail, prefix); found {
			return rest, ""
		}
	}
	return strings.TrimSuffix(err.Detail, "."), ""
}

func seeExplain(object *document.Object, path string) string {
	if strings.HasPrefix(path, "metadata") {
		return "correct it"
	}
	topic := strings.TrimSuffix(strings.ToLower(object.Kind)+"."+schema.WithoutIndexes(path), ".")
	return "see `slipway explain " + topic + " --api-version " + object.APIVersion + "`"
}
