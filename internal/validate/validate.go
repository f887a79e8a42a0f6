// Package validate finds, offline, what a cluster would refuse or ignore in
// manifests. Custom kinds go through the API server's own libraries.
package validate

import (
	"slices"
	"sync"

	"slipway/internal/diag"
	"slipway/internal/document"
	"slipway/internal/installconfig"
	"slipway/internal/machineconfig"
	"slipway/internal/parallel"
	"slipway/internal/schema"
)

// Options say what the documents are for.
type Options struct {
	Target schema.Target
	// Config is that of the cluster which the documents install. Without one
	// they may also be meant for a cluster that is already running.
	Config *installconfig.Config
	// Generated are the files that we wrote and nobody edited. They count as
	// context for the others, but are not checked themselves.
	Generated map[string]bool
	// AllowInvalid are the files whose errors become warnings.
	AllowInvalid []string
}

// Result is what was found.
type Result struct {
	Findings diag.List
	// Objects counts all the objects, and Unknown those that we cannot check, by kind.
	Objects int
	Unknown map[string]int
	// Machines returns what machineconfig.ReadCluster does, without reading the documents a second time.
	Machines func() (machineconfig.Cluster, diag.List)
}

// Documents checks each object, and the machine pools that they add up to.
func Documents(all document.Set, opts Options) Result {
	documents, oversize := setAsideOversize(all, opts)
	checker := CheckerFor(opts.Target)
	machines := sync.OnceValues(func() (machineconfig.Cluster, diag.List) { return machineconfig.ReadCluster(documents) })
	edited := slices.DeleteFunc(slices.Clone(documents), func(o *document.Object) bool { return opts.Generated[o.Position.File] })

	var inPools diag.List
	var pools sync.WaitGroup
	// A FIPS cluster's pools are checked even so, since deleting a file is no edit.
	if slices.ContainsFunc(edited, configuresMachines) || opts.Config != nil && opts.Config.FIPS {
		pools.Go(func() {
			cluster, unreadable := machines()
			inPools = slices.Concat(unreadable, checker.checkPools(cluster, documents, opts))
		})
	}
	findings, unknown := checker.checkEach(edited)
	if len(edited) > 0 {
		findings = append(findings, hiddenDuplicates(documents)...)
	}
	pools.Wait()

	findings = Union(oversize, findings, inPools)
	for i, finding := range findings {
		if slices.Contains(opts.AllowInvalid, finding.File) {
			findings[i].Severity = diag.Warning
		}
	}
	return Result{Findings: findings, Objects: len(all), Unknown: unknown, Machines: machines}
}

// checkEach checks objects one by one, and counts those of each unknown kind.
func (c *Checker) checkEach(objects document.Set) (findings diag.List, unknown map[string]int) {
	type verdict struct {
		findings diag.List
		known    bool
	}
	verdicts := parallel.Map(objects, func(object *document.Object) verdict {
		findings, known := c.Check(object)
		return verdict{slices.Concat(findings, checkSize(object)), known}
	})
	unknown = map[string]int{}
	for i, verdict := range verdicts {
		if !verdict.known {
			unknown[objects[i].Kind]++
		}
		findings = append(findings, verdict.findings...)
	}
	return findings, unknown
}

// Union joins the findings of checks that overlap. It drops repeats, and what a
// later list says of a field on which an earlier one has a finding as severe.
func Union(lists ...diag.List) diag.List {
	var all diag.List
	firstList := map[diag.Finding]int{}
	for i, list := range lists {
		for _, finding := range list {
			subject := diag.Finding{Position: finding.Position, Severity: finding.Severity, Field: finding.Field}
			_, repeated := firstList[finding]
			if first, found := firstList[subject]; repeated || found && first < i && finding.Field != "" {
				continue
			}
			firstList[finding], firstList[subject] = i, i
			all = append(all, finding)
		}
	}
	return all
}

func warnings(findings diag.List) diag.List {
	for i := range findings {
		findings[i].Severity = diag.Warning
	}
	return findings
}
