package cli

import (
	"context"
	"os"
	"time"

	"github.com/spf13/cobra"

	"slipway/internal/install"
	"slipway/internal/merge"
)

// assetFlags adds the flags of a command that makes assets. The function that it returns gives their values.
func assetFlags(cmd *cobra.Command) func(dir string) install.Options {
	var onConflict merge.Resolution
	choiceFlag(cmd, &onConflict, "on-conflict", "", "whose value stays where you and Slipway both changed a field",
		string(merge.Mine), string(merge.Generated))
	releaseOptions, bootImages, allowInvalid := releaseFlags(cmd), bootImagesFlag(cmd), allowInvalidFlag(cmd)
	return func(dir string) install.Options {
		return install.Options{
			Dir: dir, OnConflict: onConflict, Invoker: invoker(), Release: releaseOptions(), AllowInvalid: *allowInvalid,
			BootImagesFile: bootImages(), EnterFIPS: enterFIPS, Now: time.Now(),
		}
	}
}

func invoker() string { return os.Getenv("OPENSHIFT_INSTALL_INVOKER") }

func (a *app) createManifests() *cobra.Command {
	return a.rendering(install.CreateManifests, &cobra.Command{
		Use:   "manifests",
		Short: "Write the manifests, keeping your edits",
		Long: "Write manifests/ and openshift/ from install-config.yaml. Edit, delete or add to them as you like:\n" +
			"later runs keep your changes and update what depends on them, including any Ignition configs.",
		Example: "  slipway create manifests --dir demo",
	})
}

func (a *app) createIgnitionConfigs() *cobra.Command {
	return a.rendering(install.CreateIgnitionConfigs, &cobra.Command{
		Use:   "ignition-configs",
		Short: "Write the files that machines boot from",
		Long: "Write bootstrap.ign, master.ign, worker.ign, metadata.json and auth/ from install-config.yaml and\n" +
			"the manifests as you left them. Certificates that are past half their life are renewed.",
		Example: "  slipway create ignition-configs --dir demo",
	})
}

func (a *app) createSingleNodeIgnitionConfig() *cobra.Command {
	return a.rendering(install.CreateSingleNodeIgnitionConfig, &cobra.Command{
		Use:   "single-node-ignition-config",
		Short: "Write the file from which a single node installs itself",
		Long: "Write bootstrap-in-place-for-live-iso.ign, worker.ign, metadata.json and auth/. A machine that boots a live\n" +
			"ISO with that file erases bootstrapInPlace.installationDisk and becomes the cluster's only master.",
		Example: "  slipway create single-node-ignition-config --dir demo",
	})
}

// rendering completes a command that only makes assets.
func (a *app) rendering(create func(context.Context, install.Options) error, cmd *cobra.Command) *cobra.Command {
	options := assetFlags(cmd)
	cmd.Args = noArguments
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return create(cmd.Context(), options(a.directory())) }
	return cmd
}
