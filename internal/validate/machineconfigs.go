package validate

import (
	"fmt"
	"slices"

	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"

	"slipway/internal/diag"
	"slipway/internal/document"
	"slipway/internal/installconfig"
	"slipway/internal/machineconfig"
	"slipway/internal/merge"
	"slipway/internal/release"
	"slipway/internal/schema"
)

func checkSelected(config machineconfig.Config, pools []*mcfgv1.MachineConfigPool) diag.List {
	var names []string
	for _, pool := range pools {
		if len(machineconfig.Select(pool, []machineconfig.Config{config})) > 0 {
			return nil
		}
		names = append(names, pool.Name)
	}
	const problem = "no pool selects this MachineConfig, so no node would get it"
	if config.Role() == "" {
		return diag.List{config.Document.Warning("metadata.labels", problem, "add the label "+machineconfig.RoleLabel+": worker, or another pool's name")}
	}
	return diag.List{config.Document.Warning("metadata.labels."+machineconfig.RoleLabel, problem, "add a MachineConfigPool for its role, or "+schema.Choose(config.Role(), names))}
}

// checkForCluster compares a MachineConfig with the release and the install-config.
func checkForCluster(config machineconfig.Config, opts Options) diag.List {
	var findings diag.List
	object, spec := config.Document, config.Object.Spec
	if written := merge.At(object.Node, "spec"); written == nil || len(written.Content) == 0 {
		findings = append(findings, object.Warning("spec", "is missing or empty, so this MachineConfig does nothing", "fill it in, or remove the object"))
	}
	if i := slices.Index(spec.Extensions, "wasm"); i >= 0 && opts.Target.Release >= release.V422 {
		findings = append(findings, object.Error(document.Index("spec.extensions", i), "is no longer an extension in release "+opts.Target.Release.String(), "remove it"))
	}
	if opts.Config == nil {
		return findings
	}
	architecture := opts.Config.ControlPlane.Architecture
	if built, limited := kernelArchitectures[spec.KernelType]; limited && !slices.Contains(built, architecture) {
		findings = append(findings, object.Error("spec.kernelType", fmt.Sprintf("is not built for %s, the install-config's architecture", architecture), "remove it"))
	}
	if spec.FIPS && !opts.Config.FIPS {
		findings = append(findings, object.Warning("spec.fips", "is true, but the install-config's fips is not, so the cluster's keys are not made in FIPS mode",
			"set fips: true in the install-config instead"))
	}
	return findings
}

var kernelArchitectures = map[string][]installconfig.Architecture{
	machineconfig.KernelRealtime: {installconfig.AMD64, installconfig.ARM64},
	machineconfig.Kernel64kPages: {installconfig.ARM64},
}
