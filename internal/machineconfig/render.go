package machineconfig

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"

	"slipway/internal/diag"
)

// Rendering is a pool's config, and where each part of it came from.
type Rendering struct {
	Config
	// Sources are the configs that the pool selects, in the order of merging: later ones win.
	Sources []Config

	suppliers map[entryKey][]supplier
}

// RenderPool merges the configs that a pool selects into the one that its nodes get,
// rendered-<pool>-<hash>. The hash depends on the merged content alone, not on the configs' names or order in the list.
func RenderPool(pool *mcfgv1.MachineConfigPool, configs []Config) (Rendering, diag.List) {
	r := mergePool(pool, configs)
	r.writeJSON()
	digest := sha256.Sum256(marshal(r.Object.Spec))
	r.Object.Name = fmt.Sprintf("rendered-%s-%x", pool.Name, digest[:16])

	if len(r.Sources) == 0 {
		return r, diag.List{{
			Position: diag.Position{File: "MachineConfigPool " + pool.Name}, Severity: diag.Error,
			Field: "spec.machineConfigSelector", Problem: "selects no MachineConfig", Fix: "select the roles worker and " + pool.Name,
		}}
	}
	return r, r.check(nil)
}

// mergePool leaves out what only a cluster needs, and takes the longest: the object's JSON and its name.
func mergePool(pool *mcfgv1.MachineConfigPool, configs []Config) Rendering {
	sources := Select(pool, configs)
	slices.SortStableFunc(sources, mergeOrder)
	r := Rendering{Config: withoutJSON(mergeIgnition(sources)), Sources: sources, suppliers: indexSuppliers(sources)}
	mergeOperatingSystem(&r.Object.Spec, sources)
	return r
}

// mergeOrder puts the workers' configs first, so that a custom pool's override them.
func mergeOrder(a, b Config) int {
	rank := func(c Config) int {
		if c.Role() == Worker {
			return 0
		}
		return 1
	}
	return cmp.Or(rank(a)-rank(b), cmp.Compare(a.Name(), b.Name()))
}

func mergeOperatingSystem(merged *mcfgv1.MachineConfigSpec, sources []Config) {
	merged.KernelType, merged.KernelArguments, merged.Extensions = KernelDefault, []string{}, []string{}
	for _, source := range sources {
		spec := source.Object.Spec
		merged.KernelArguments = append(merged.KernelArguments, spec.KernelArguments...)
		merged.Extensions = append(merged.Extensions, spec.Extensions...)
		merged.FIPS = merged.FIPS || spec.FIPS
		merged.OSImageURL = cmp.Or(spec.OSImageURL, merged.OSImageURL)
		merged.BaseOSExtensionsContainerImage = cmp.Or(spec.BaseOSExtensionsContainerImage, merged.BaseOSExtensionsContainerImage)
		if spec.KernelType != "" && spec.KernelType != KernelDefault {
			merged.KernelType = spec.KernelType
		}
	}
}
