package install

import (
	"context"

	"slipway/internal/assets"
	"slipway/internal/diag"
	"slipway/internal/installconfig"
)

// CreateSingleNodeIgnitionConfig brings up to date the assets of a master that installs itself.
func CreateSingleNodeIgnitionConfig(ctx context.Context, opts Options) error {
	return createIgnition(ctx, opts, assets.SingleNode)
}

// checkTarget refuses an install-config that the target cannot be made from.
func checkTarget(target assets.Target, config *installconfig.Config) error {
	if target != assets.SingleNode {
		return nil
	}
	var findings diag.List
	refuse := func(field, problem, fix string) {
		findings = append(findings, diag.Finding{
			Position: config.Locate(field), Severity: diag.Error, Field: field,
			Problem: problem, Fix: fix + `, or run "slipway create ignition-configs" to have a separate bootstrap machine`,
		})
	}
	if config.Masters() != 1 {
		refuse("controlPlane.replicas", "must be 1 for a node that installs itself", "change it")
	}
	if config.BootstrapInPlace == nil {
		refuse("bootstrapInPlace.installationDisk", "is missing", "name the device to install to")
	}
	return ExitInstallConfig.Wrap(findings.Err())
}
