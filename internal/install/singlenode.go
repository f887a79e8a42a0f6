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
	const orSeparate = `, or run "slipway create ignition-configs" to have a separate bootstrap machine`
	var findings diag.List
	refuse := func(field, problem, fix string) {
		findings = append(findings, diag.ErrorAt(config.Locate(field), field, problem, fix))
	}
	oneMaster, hasDisk := config.Masters() == 1, config.BootstrapInPlace != nil
	if target == assets.SingleNode && !oneMaster {
		refuse("controlPlane.replicas", "must be 1 for a node that installs itself", "change it"+orSeparate)
	}
	if target == assets.SingleNode && !hasDisk {
		refuse("bootstrapInPlace.installationDisk", "is missing", "name the device to install to"+orSeparate)
	}
	// The release's etcd operator goes by these two fields, whichever Ignition config the machine has booted.
	if target == assets.Ignition && oneMaster && hasDisk {
		refuse("bootstrapInPlace", "would make a separate bootstrap machine a lasting member of etcd",
			`remove it, or run "slipway create single-node-ignition-config"`)
	}
	return ExitInstallConfig.Wrap(findings.Err())
}
