// Package diagnose reads a log bundle, ours or openshift-install's, and says
// what is likely to have stopped the install. What it knows is in rules.go.
package diagnose

import (
	"context"
	"io"
	"slices"
)

// Read analyses a bundle, which is a gzipped tar archive, in one pass.
//
// openshift-install leaves its own log out of its bundles. For such a bundle
// installerLog, if it is not nil, is read too.
func Read(ctx context.Context, bundle, installerLog io.Reader) (Report, error) {
	a := newAnalysis(rules())
	if err := a.readBundle(ctx, bundle, maxBytes); err != nil {
		return Report{}, err
	}
	if installerLog != nil && a.sources&installer == 0 {
		if err := a.readFile(file{name: ".openshift_install.log", source: installer}, installerLog); err != nil {
			return Report{}, err
		}
	}
	return a.report(), nil
}

// analysis is what has been learnt from the files so far. Its size does not depend on theirs.
type analysis struct {
	rules   []rule
	scanner *scanner

	// sources are the kinds of file that the bundle has.
	sources  source
	evidence map[*sign][]Evidence
	services services
	// damage says what could not be read.
	damage []string
}

func newAnalysis(rules []rule) *analysis {
	var signs []*sign
	for _, rule := range rules {
		signs = slices.Concat(signs, rule.signs, rule.clues, rule.refutedBy, rule.onlyWith)
	}
	return &analysis{rules: rules, scanner: newScanner(signs), evidence: map[*sign][]Evidence{}, services: services{}}
}

// readFile keeps what it has learnt even if the file ends in an error.
func (a *analysis) readFile(f file, contents io.Reader) error {
	a.sources |= f.source
	if f.source == records {
		return a.services.read(f, contents)
	}
	found, err := a.scanner.scan(f, contents)
	for sign, evidence := range found {
		a.evidence[sign] = withEvidence(a.evidence[sign], evidence)
	}
	return err
}

func (a *analysis) report() Report {
	var found []rule
	for _, rule := range a.rules {
		if len(a.proofOf(rule)) > 0 && !a.rulesOut(rule) {
			found = append(found, rule)
		}
	}
	report := Report{Causes: []Cause{}, Notes: slices.Concat(a.damage, a.gaps())}
	for _, candidate := range found {
		if !slices.ContainsFunc(found, func(other rule) bool { return slices.Contains(candidate.yieldsTo, other.id) }) {
			evidence := quoted(append(a.proofOf(candidate), a.evidenceOf(candidate.clues)...))
			report.Causes = append(report.Causes, Cause{ID: candidate.id, Summary: candidate.summary, Evidence: evidence, Advice: candidate.advice})
		}
	}
	return report
}

func (a *analysis) rulesOut(r rule) bool {
	return len(a.evidenceOf(r.refutedBy)) > 0 || len(r.onlyWith) > 0 && len(a.evidenceOf(r.onlyWith)) == 0
}

func (a *analysis) proofOf(r rule) []Evidence {
	proof := a.evidenceOf(r.signs)
	if r.recorded != nil {
		proof = append(proof, r.recorded(a.services)...)
	}
	return proof
}

// evidenceOf quotes a line once, even if it shows several of the signs.
func (a *analysis) evidenceOf(signs []*sign) []Evidence {
	var all []Evidence
	for _, sign := range signs {
		for _, e := range a.evidence[sign] {
			if !slices.ContainsFunc(all, func(other Evidence) bool { return other.File == e.File && other.Line == e.Line }) {
				all = append(all, e)
			}
		}
	}
	return all
}

// gaps says what a reader would expect to have been checked, and was not there.
func (a *analysis) gaps() []string {
	switch {
	case a.sources&(bootstrapJournal|records) == 0:
		return []string{"Found no logs from the bootstrap machine. If it was gone or out of reach, the bundle's gather.log says so."}
	case a.services[bootkubeService].succeeded:
		return []string{"The bootstrap machine finished its work."}
	}
	return nil
}
