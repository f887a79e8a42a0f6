package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	"github.com/spf13/cobra"
)

// reporting completes a command that prints its result, unless it fails.
func reporting[R fmt.Stringer](cmd *cobra.Command, produce func(ctx context.Context, args []string) (R, error)) *cobra.Command {
	show := outputFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		result, err := produce(cmd.Context(), args)
		if err != nil {
			return err
		}
		return show(result)
	}
	return cmd
}

// reportingDespiteErrors completes a command that also prints the result that comes with a failure, if one does.
func reportingDespiteErrors[R fmt.Stringer](cmd *cobra.Command, produce func(ctx context.Context, args []string) (R, error)) *cobra.Command {
	show := outputFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		result, err := produce(cmd.Context(), args)
		if reflect.ValueOf(result).IsZero() {
			return err
		}
		return errors.Join(err, show(result))
	}
	return cmd
}

// outputFlag adds -o to a command that reports. The function that it returns
// prints a result on standard output, as JSON or as its own text.
func outputFlag(cmd *cobra.Command) func(result fmt.Stringer) error {
	format := "text"
	choiceFlag(cmd, &format, "output", "o", "the form of the result", "text", "json")
	return func(result fmt.Stringer) error {
		if format == "text" {
			_, err := fmt.Fprintln(cmd.OutOrStdout(), result)
			return err
		}
		encoder := json.NewEncoder(cmd.OutOrStdout())
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		return encoder.Encode(result)
	}
}
