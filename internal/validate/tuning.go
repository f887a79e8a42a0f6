package validate

import (
	"fmt"
	"slices"

	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"

	"slipway/internal/diag"
	"slipway/internal/document"
	"slipway/internal/machineconfig"
	"slipway/internal/schema"
)

const (
	poolSelector = "spec.machineConfigPoolSelector"
	// maxPerPool is how many objects of one kind a running cluster takes for a pool.
	maxPerPool = 10
)

// checkTuning checks the KubeletConfigs and ContainerRuntimeConfigs.
func (c *Checker) checkTuning(cluster machineconfig.Cluster, installing bool) diag.List {
	var findings diag.List
	sharing := map[[2]string]document.Set{} // by kind and pool
	for _, tuning := range cluster.Tunings {
		object := tuning.Document
		findings = append(findings, c.checkSettings(object)...)
		pools := slices.DeleteFunc(slices.Clone(cluster.Pools), func(pool *mcfgv1.MachineConfigPool) bool { return !tuning.Selects(pool) })
		malformed := checkSelector(object, poolSelector, tuning.Selector)
		if findings = append(findings, malformed...); len(malformed) == 0 && len(pools) == 0 {
			findings = append(findings, object.Warning(poolSelector, "selects no pool, so no node would get these settings",
				`match a pool's label, such as pools.operator.machineconfiguration.openshift.io/worker: ""`))
		}
		for _, pool := range pools {
			key := [2]string{object.Kind, pool.Name}
			sharing[key] = append(sharing[key], object)
			findings = append(findings, checkSharing(pool.Name, sharing[key], installing)...)
		}
	}
	return findings
}

// Tuning checks the settings of one KubeletConfig or ContainerRuntimeConfig that the API server has admitted.
func Tuning(target schema.Target, object *document.Object) diag.List {
	return CheckerFor(target).checkSettings(object)
}

func (c *Checker) checkSettings(object *document.Object) diag.List {
	if object.Kind == "KubeletConfig" {
		return c.checkKubelet(object)
	}
	return checkRuntime(object)
}

// checkSharing judges the last of the objects of one kind that select a pool.
func checkSharing(pool string, objects document.Set, installing bool) diag.List {
	first, last := objects[0], objects[len(objects)-1]
	problem := fmt.Sprintf("selects the pool %s, as %s does", pool, first.Key)
	const fix = "put their settings in one object"
	switch {
	case first == last:
		return nil
	case installing:
		return diag.List{last.Error(poolSelector, problem+", and an installation takes one for each pool", fix)}
	case len(objects) > maxPerPool:
		return diag.List{last.Error(poolSelector, fmt.Sprintf("%s, and a pool takes %d at most", problem, maxPerPool), fix)}
	default:
		return diag.List{last.Warning(poolSelector, problem+", and they replace each other rather than combine", fix)}
	}
}
