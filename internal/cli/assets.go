package cli

import (
	"errors"
	"os"
	"time"

	"github.com/spf13/cobra"

	"slipway/internal/assets"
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
	cmd := &cobra.Command{
		Use:   "manifests",
		Short: "Write the manifests, keeping your edits",
		Long: "Write manifests/ and openshift/ from install-config.yaml. Edit, delete or add to them as you like:\n" +
			"later runs keep your changes and update what depends on them, including any Ignition configs.",
		Example: "  slipway create manifests --dir demo",
		Args:    cobra.NoArgs,
	}
	options := assetFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return install.CreateManifests(cmd.Context(), options(a.directory()))
	}
	return cmd
}

func (a *app) createIgnitionConfigs() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "ignition-configs",
		Short: "Write the files that machines boot from",
		Long: "Write bootstrap.ign, master.ign, worker.ign, metadata.json and auth/ from install-config.yaml and\n" +
			"the manifests as you left them. Certificates that are past half their life are renewed.",
		Example: "  slipway create ignition-configs --dir demo",
		Args:    cobra.NoArgs,
	}
	options := assetFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return install.CreateIgnitionConfigs(cmd.Context(), options(a.directory()))
	}
	return cmd
}

func (a *app) createSingleNodeIgnitionConfig() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "single-node-ignition-config",
		Short: "Write the file from which a single node installs itself",
		Long: "Write bootstrap-in-place-for-live-iso.ign, worker.ign, metadata.json and auth/. A machine that boots a live\n" +
			"ISO with that file erases bootstrapInPlace.installationDisk and becomes the cluster's only master.",
		Example: "  slipway create single-node-ignition-config --dir demo",
		Args:    cobra.NoArgs,
	}
	options := assetFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return install.CreateSingleNodeIgnitionConfig(cmd.Context(), options(a.directory()))
	}
	return cmd
}

func (a *app) diff() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff",
		Short: "Show your edits, and what the next create would change",
		Long: "Show, field by field, what you have edited and what the next create would change. Secrets are masked,\n" +
			"and nothing is written. It fails if that create would.",
		Example: "  slipway diff --dir demo\n  slipway diff --dir demo -o json",
		Args:    cobra.NoArgs,
	}
	options, show := assetFlags(cmd), outputFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		changes, err := install.Diff(cmd.Context(), options(a.dir))
		if changes == nil {
			return err
		}
		return errors.Join(show(changes), err)
	}
	return cmd
}

func graphCommand() *cobra.Command {
	var file string
	cmd := &cobra.Command{
		Use:     "graph",
		Short:   "Print the steps that make the assets, for Graphviz",
		Example: "  slipway graph | dot -Tsvg > graph.svg",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if file != "" {
				return os.WriteFile(file, []byte(assets.DOT()), 0o644)
			}
			_, err := cmd.OutOrStdout().Write([]byte(assets.DOT()))
			return err
		},
	}
	cmd.Flags().StringVar(&file, "output-file", "", "write to this file instead of standard output")
	return cmd
}
