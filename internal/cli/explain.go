package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"slipway/internal/explain"
	"slipway/internal/install"
	"slipway/internal/schema"
)

func (a *app) explain() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain [KIND[.FIELD]...]",
		Short: "Document a field of the install-config or of a manifest",
		Long:  "Document a kind or one of its fields, offline. Plurals and short names work too. Without an argument, list the kinds.",
		Example: "  slipway explain installconfig.networking\n  slipway explain mc.spec.config.storage.files.mode\n" +
			"  slipway explain network.spec --api-version operator.openshift.io/v1 --recursive",
		Args: arguments(cobra.MaximumNArgs(1)),
	}
	recursive := cmd.Flags().Bool("recursive", false, "list the fields at every depth")
	query := a.queryFlags(cmd)
	return reporting(cmd, func(_ context.Context, args []string) (fmt.Stringer, error) {
		q, err := query()
		if err != nil {
			return nil, err
		}
		if len(args) == 0 {
			return explain.Kinds(q.Target), nil
		}
		q.Name = args[0]
		return explain.Explain(q, *recursive)
	})
}

func (a *app) schema() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "schema KIND",
		Short: "Print a kind's JSON Schema, for editors",
		Long: "Print the JSON Schema of the install-config or of a kind of manifest. For yaml-language-server, save it\n" +
			"and start the YAML file with the line: # yaml-language-server: $schema=PATH",
		Example: "  slipway schema installconfig > install-config.schema.json",
		Args:    arguments(cobra.ExactArgs(1)),
	}
	query := a.queryFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		q, err := query()
		if err != nil {
			return err
		}
		q.Name = args[0]
		text, err := explain.JSONSchema(q)
		if err == nil {
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s\n", text)
		}
		return err
	}
	return cmd
}

// queryFlags adds the flags that choose among schemas. The function that it returns gives a query without a name.
func (a *app) queryFlags(cmd *cobra.Command) func() (explain.Query, error) {
	apiVersion := cmd.Flags().String("api-version", "", "which of the kinds of one name is meant, such as operator.openshift.io/v1")
	releaseOptions, featureSet := releaseFlags(cmd), featureSetFlag(cmd)
	return func() (explain.Query, error) {
		version, err := install.ReleaseVersion(cmd.Context(), install.Options{Dir: a.dir, Release: releaseOptions()})
		target := schema.Target{Release: version}
		if set := featureSet(); set != nil {
			target.FeatureSet = *set
		}
		return explain.Query{APIVersion: *apiVersion, Target: target}, err
	}
}
