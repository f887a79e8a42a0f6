package nodeconfig

import (
	"fmt"
	"maps"
	"slices"

	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"

	"slipway/internal/diag"
	"slipway/internal/document"
	"slipway/internal/machineconfig"
	"slipway/internal/machineconfig/nodestate"
)

// Result is what the inputs come to.
type Result struct {
	// Generated are the base configs, and those that the tunings stand for.
	Generated []machineconfig.Config
	Pools     map[string]PoolResult
	// Tunings has the findings of each tuning. One with errors has no effect, and blocks its pools.
	Tunings map[document.Key]diag.List

	// failed are the configs that tunings with errors would have been, and failedFor those tunings by the configs' names.
	failed    []machineconfig.Config
	failedFor map[string]document.Key
}

// PoolResult is a pool's rendered config, which is of use only if there are no errors.
type PoolResult struct {
	machineconfig.Rendering
	Findings diag.List
}

// Render works out every pool's config.
func Render(in Inputs) Result {
	result := Result{Generated: base(in.Plan, in.Controller.Spec), Pools: map[string]PoolResult{}, Tunings: map[document.Key]diag.List{}, failedFor: map[string]document.Key{}}
	for _, pool := range in.Pools {
		result.addTunings(in, pool)
	}
	// A user's config stands in for a generated one of its name.
	own := map[string]bool{}
	for _, config := range in.Configs {
		own[config.Name()] = true
	}
	result.Generated = slices.DeleteFunc(result.Generated, func(config machineconfig.Config) bool { return own[config.Name()] })

	for _, pool := range in.Pools {
		findings := checkPool(pool)
		// A custom pool inherits the workers' tunings, and so their faults too.
		for _, failed := range machineconfig.Select(pool, result.failed) {
			findings = append(findings, result.Tunings[result.failedFor[failed.Name()]]...)
		}
		for _, config := range machineconfig.Select(pool, in.Configs) {
			key := document.Key{Group: mcfgv1.GroupName, Kind: machineconfig.Kind, Name: config.Name()}
			findings = slices.Concat(findings, in.Faults[key], config.CheckContained(reserved...))
		}
		var rendering machineconfig.Rendering
		if findings.Err() == nil {
			var more diag.List
			rendering, more = machineconfig.RenderPool(pool, slices.Concat(result.Generated, in.Configs))
			findings = append(findings, more...)
		}
		result.Pools[pool.Name] = PoolResult{rendering, findings}
	}
	return result
}

// addTunings generates the configs of the tunings that select a pool.
func (r *Result) addTunings(in Inputs, pool *mcfgv1.MachineConfigPool) {
	const maxOfAKind = 10
	count := map[string]int{}
	for _, tuning := range in.Tunings {
		if !tuning.Selects(pool) {
			continue
		}
		object := tuning.Document
		stem, contents, findings := translate(object, kubeletSettings(in.Controller.Spec, pool.Name))
		name := fmt.Sprintf("99-%s-generated-%s", pool.Name, stem)
		if n := count[stem]; n >= maxOfAKind {
			findings = append(findings, object.Error("spec.machineConfigPoolSelector",
				fmt.Sprintf("selects the pool %s, which takes %d at most", pool.Name, maxOfAKind), "put the settings in fewer objects"))
		} else if n > 0 {
			name += fmt.Sprint("-", n)
		}
		count[stem]++
		findings = slices.Concat(in.Faults[object.Key], findings)
		if r.Tunings[object.Key].Err() == nil { // an error for one pool outlasts success for the next
			r.Tunings[object.Key] = findings
		}
		if config := machineconfig.New(name, pool.Name, contents); findings.Err() == nil {
			r.Generated = append(r.Generated, config)
		} else {
			r.failed, r.failedFor[name] = append(r.failed, config), object.Key
		}
	}
}

func checkPool(pool *mcfgv1.MachineConfigPool) (findings diag.List) {
	refuse := func(field, problem, fix string) {
		findings = append(findings, diag.Finding{
			Position: diag.Position{File: "MachineConfigPool " + pool.Name}, Severity: diag.Error, Field: field, Problem: problem, Fix: fix,
		})
	}
	role := machineconfig.Worker
	if pool.Name == machineconfig.Master {
		role = machineconfig.Master
	}
	if len(machineconfig.Select(pool, []machineconfig.Config{machineconfig.New("", role, config(nil))})) == 0 {
		refuse("spec.machineConfigSelector", "leaves out the role "+role+", whose configs make a node work", "select it too")
	}
	if _, valid := nodestate.State(pool.Annotations).Patience(); !valid {
		refuse("metadata.annotations", nodestate.RollBackAfter+" is not a time of a second or more", "write one such as 30s or 5m")
	}
	return findings
}

// Findings are those of all the pools, each once.
func (r Result) Findings() diag.List {
	var all diag.List
	seen := map[diag.Finding]bool{}
	for _, name := range slices.Sorted(maps.Keys(r.Pools)) {
		for _, finding := range r.Pools[name].Findings {
			if !seen[finding] {
				all, seen[finding] = append(all, finding), true
			}
		}
	}
	return all
}
