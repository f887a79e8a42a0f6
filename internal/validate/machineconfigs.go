package validate

import (
	"fmt"
	"slices"

	"slipway/internal/diag"
	"slipway/internal/document"
	"slipway/internal/installconfig"
	"slipway/internal/machineconfig"
	"slipway/internal/schema"
)

// unselected words the warning for a MachineConfig that none of the pools selects.
func unselected(config machineconfig.Config, pools []string) diag.Finding {
	const problem = "no pool selects this MachineConfig, so no node would get it"
	if config.Role() == "" {
		return config.Document.Warning("metadata.labels", problem, "add the label "+machineconfig.RoleLabel+": worker, or another pool's name")
	}
	return config.Document.Warning("metadata.labels."+machineconfig.RoleLabel, problem, "add a MachineConfigPool for its role, or "+schema.Choose(config.Role(), pools))
}

// checkForCluster compares a MachineConfig with the release and the install-config.
func checkForCluster(config machineconfig.Config, opts Options) diag.List {
	var findings diag.List
	object, spec := config.Document, config.Object.Spec
	if written, found := document.FieldAt(object.Node, "spec"); !found || len(written.Value.Content) == 0 {
		findings = append(findings, object.Warning("spec", "is missing or empty, so this MachineConfig does nothing", "fill it in, or remove the object"))
	}
	if i := slices.Index(spec.Extensions, "wasm"); i >= 0 && !opts.Target.Release.Traits().WasmExtension {
		findings = append(findings, object.Error(document.Index("spec.extensions", i), "is no longer an extension in release "+opts.Target.Release.String(), "remove it"))
	}
	if opts.Config == nil {
		return findings
	}
	architecture := opts.Config.ControlPlane.Architecture
	if built, limited := kernelArchitectures[spec.KernelType]; limited && !slices.Contains(built, architecture) {
		finding := object.Error("spec.kernelType", fmt.Sprintf("is not built for %s, the install-config's architecture", architecture), "remove it")
		if !machineconfig.IsBuiltIn(config.Role()) {
			finding.Severity, finding.Fix = diag.Warning, "keep it only for a pool of other machines, which join later"
		}
		findings = append(findings, finding)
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
