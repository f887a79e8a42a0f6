package cli

import (
	"context"
	"errors"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	"github.com/spf13/cobra"

	"slipway/internal/install"
	"slipway/internal/release"
	"slipway/internal/schema"
	"slipway/internal/validate"
)

func (a *app) validate() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "validate [FILE...]",
		Short: "Check the install directory, or some files, offline",
		Long: "Check the install-config and the manifests as the next create would, or just the files and directories named.\n" +
			"Nothing is written. The exit code is 3 for a bad install-config, 1 for a bad manifest, and 0 despite warnings.",
		Example: "  slipway validate --dir demo\n  slipway validate 99-chrony.yaml --release-version 4.19 -o json",
	}
	options, featureSet := a.checkFlags(cmd), featureSetFlag(cmd)
	return reportingDespiteErrors(cmd, func(ctx context.Context, paths []string) (*validate.Report, error) {
		if featureSet() != nil && len(paths) == 0 {
			return nil, errors.New("--feature-set is for files that you name; an install directory has its own, from featureSet in the install-config")
		}
		return install.Validate(ctx, install.ValidateOptions{Options: options(), Paths: paths, FeatureSet: featureSet()})
	})
}

// checkFlags adds the flags of a command that reads manifests and writes nothing.
func (a *app) checkFlags(cmd *cobra.Command) func() install.Options {
	releaseOptions, allowInvalid := releaseFlags(cmd), allowInvalidFlag(cmd)
	return func() install.Options {
		return install.Options{Dir: a.dir, Invoker: invoker(), Release: releaseOptions(), AllowInvalid: *allowInvalid, Now: time.Now()}
	}
}

func allowInvalidFlag(cmd *cobra.Command) *[]string {
	return cmd.Flags().StringArray("allow-invalid", nil, "pass this `file` although its fields are newer than Slipway's schemas; may be repeated")
}

// featureSetFlag adds --feature-set. The function that it returns gives nil when the flag is absent.
func featureSetFlag(cmd *cobra.Command) func() *configv1.FeatureSet {
	var names []string
	sets := map[string]*configv1.FeatureSet{}
	for _, target := range schema.Targets(release.Default) {
		names, sets[target.FeatureSetName()] = append(names, target.FeatureSetName()), &target.FeatureSet
	}
	var chosen string
	choiceFlag(cmd, &chosen, "feature-set", "", "the `set` whose schemas apply, such as TechPreviewNoUpgrade", names...)
	return func() *configv1.FeatureSet { return sets[chosen] }
}
