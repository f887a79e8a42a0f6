package validate

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"slipway/internal/diag"
	"slipway/internal/schema"
)

// Report is a result as users see it.
type Report struct {
	Release    string `json:"release"`
	FeatureSet string `json:"featureSet"`
	Objects    int    `json:"objects"`
	// Unknown counts the objects that passed unchecked, by kind.
	Unknown map[string]int `json:"unknownKinds"`
	// CloudUnasked says that an install-config may have faults that only its cloud can show.
	CloudUnasked bool `json:"cloudUnasked,omitempty"`
	Errors       int  `json:"errors"`
	Warnings     int  `json:"warnings"`
	// Findings are the warnings and then the errors, each in the order of their positions.
	Findings []Shown `json:"findings"`
}

// Shown is a finding with the line that it is about, unless that may hold a secret.
type Shown struct {
	diag.Finding
	Excerpt string `json:"excerpt,omitempty"`
}

// NewReport adds excerpts to a result. read returns the text of a file that a finding names, or nil.
func NewReport(result Result, target schema.Target, read func(file string) []byte) *Report {
	errs, warnings := result.Findings.Only(diag.Error), result.Findings.Only(diag.Warning)
	report := &Report{
		Release: target.Release.String(), FeatureSet: target.FeatureSetName(), Objects: result.Objects, Unknown: result.Unknown,
		Errors: len(errs), Warnings: len(warnings), Findings: []Shown{},
	}
	var file string
	var lines []string
	for _, finding := range slices.Concat(warnings, errs) {
		if finding.Line > 0 && finding.File != file {
			file, lines = finding.File, showableLines(string(read(finding.File)))
		}
		shown := Shown{Finding: finding}
		if finding.Line > 0 && finding.Line <= len(lines) {
			shown.Excerpt = excerpt(finding, lines[finding.Line-1])
		}
		report.Findings = append(report.Findings, shown)
	}
	return report
}

func (r *Report) String() string {
	var text strings.Builder
	for _, shown := range r.Findings {
		fmt.Fprintf(&text, "%s: %s\n", shown.Severity, shown.Finding)
		if shown.Excerpt != "" {
			fmt.Fprintf(&text, "%6d | %s\n", shown.Line, shown.Excerpt)
		}
	}
	fmt.Fprintf(&text, "%s and %s in %s, for release %s with the feature set %s.",
		count(r.Errors, "error"), count(r.Warnings, "warning"), count(r.Objects, "object"), r.Release, r.FeatureSet)
	var unknown []string
	for _, kind := range slices.Sorted(maps.Keys(r.Unknown)) {
		unknown = append(unknown, fmt.Sprintf("%d %s", r.Unknown[kind], kind))
	}
	if len(unknown) > 0 {
		text.WriteString("\nNot checked, because their kinds are unknown: " + strings.Join(unknown, ", ") + ".")
	}
	if r.CloudUnasked {
		text.WriteString("\nNot checked, because the cloud is not asked: the zones, machine types, networks and DNS zones that the install-config names,\n" +
			`and the manifests that depend on them. "slipway create manifests" checks those.`)
	}
	return text.String()
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
