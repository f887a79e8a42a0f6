package installconfig

import (
	"slices"
	"strings"

	"slipway/internal/diag"
)

// The words for what openshift-install can do and Slipway cannot.
const (
	notYet    = "is not supported yet"
	notYetFix = "remove it, or use openshift-install"
)

// refuseUnknown names fields under parent that only openshift-install knows. Unlike
// other unknown fields they never pass, since the cluster would not be the one that was asked for.
func (l *loader) refuseUnknown(parent string, names ...string) {
	for _, name := range names {
		l.reword(strings.TrimPrefix(parent+"."+name, "."), notYet, notYetFix)
	}
}

// reword replaces what a general check found in a field, if anything, by an error that knows more.
func (l *loader) reword(field, problem, fix string) {
	if i := slices.IndexFunc(l.findings, func(f diag.Finding) bool { return strings.EqualFold(f.Field, field) }); i >= 0 {
		l.findings[i].Severity, l.findings[i].Problem, l.findings[i].Fix = diag.Error, problem, fix
	}
}

// refuseValue names the values of a field that only openshift-install knows, and reports whether it has one.
func (l *loader) refuseValue(field string, values ...string) bool {
	value, found := matchCase(l.unknownValues[field], values...)
	if found {
		l.reword(field, value+" "+notYet, "choose another, or use openshift-install")
	}
	return found
}
