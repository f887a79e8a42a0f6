package machineconfig

import (
	"fmt"
	"regexp"
	"strings"

	ignition "github.com/coreos/ignition/v2/config/shared/errors"
	"github.com/coreos/vcontext/report"

	"slipway/internal/diag"
	"slipway/internal/document"
)

// fixes say what to do about the commonest of Ignition's complaints.
var fixes = map[string]string{
	ignition.ErrDuplicate.Error():               "keep one of the two",
	ignition.ErrPathRelative.Error():            "start it with /",
	ignition.ErrDirtyPath.Error():               "remove any doubled or trailing /, and any . or ..",
	ignition.ErrCompressionInvalid.Error():      "use gzip, or remove it",
	ignition.ErrInvalidSystemdExt.Error():       "end it with the unit's type, such as .service",
	ignition.ErrInvalidSystemdDropinExt.Error(): "end it with .conf",
	ignition.ErrOverwriteAndNilSource.Error():   "set contents.source (`data:,` is an empty file), or overwrite: false",
	ignition.ErrPathConflictsSystemd.Error():    "define the unit once, under systemd.units",
	ignition.ErrHashMalformed.Error():           "write sha512- or sha256- and then the digest in hex",
}

// ownChecks matches the fields for which this package has a check that says more than Ignition's.
var ownChecks = regexp.MustCompile(`\.files\[\d+\]\.(mode|contents\.source)$`)

var indexes = regexp.MustCompile(`\[\d+]`)

// fromReport words an entry of Ignition's report as a finding, if it is worth one.
func (c Config) fromReport(field string, entry report.Entry) diag.List {
	problem, fix := entry.Message, fixes[entry.Message]
	// The parsers of URLs and units quote what they read, which may be a secret.
	switch {
	case ownChecks.MatchString(field):
		return nil
	case strings.HasSuffix(field, ".source") && fix == "":
		problem, fix = "is missing, or is not a URL that Ignition can fetch", "write one that starts with https:// or data:"
	case strings.HasPrefix(problem, "invalid unit content"):
		problem, fix = "is not in systemd's unit syntax", "write [Section] headings and Key=value lines of at most 2048 bytes"
	case fix == "":
		fix = `see "slipway explain mc.` + indexes.ReplaceAllString(field, "") + `" for what it takes`
	}
	if entry.Kind.IsFatal() {
		return diag.List{c.errorAt(field, problem, fix)}
	}
	return diag.List{c.warningAt(field, problem, fix)}
}

// fieldPath returns the path of the field that an entry is about, in a config that lies at root.
func fieldPath(root string, entry report.Entry) string {
	path := root
	for _, step := range entry.Context.Path {
		if i, isIndex := step.(int); isIndex {
			path = document.Index(path, i)
		} else {
			path = document.Child(path, fmt.Sprint(step))
		}
	}
	return path
}
