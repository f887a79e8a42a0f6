package cli

import (
	"bytes"
	"fmt"

	"github.com/spf13/cobra"

	"slipway/internal/install"
)

func (a *app) coreOS() *cobra.Command {
	const example = "  slipway coreos print-stream-json --release-version 4.19.3 --pull-secret pull-secret.json"
	var opts install.BootImagesOptions
	cmd := &cobra.Command{
		Use:   "print-stream-json",
		Short: "Print the release's boot images, as CoreOS stream metadata",
		Long: "Read the list of boot images from the release image. In an install directory, this uses\n" +
			"its release, mirrors, proxy, trust bundle and pull secret.",
		Example: example,
		Args:    noArguments,
	}
	releaseOptions := releaseFlags(cmd)
	cmd.Flags().StringVar(&opts.PullSecretFile, "pull-secret", "", "a file with the pull secret, in place of the install-config's")
	bootImages := bootImagesFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		opts.Options = install.Options{Dir: a.dir, Release: releaseOptions(), BootImagesFile: bootImages(), Invoker: invoker()}
		stream, err := install.BootImages(cmd.Context(), opts)
		if err == nil {
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s\n", bytes.TrimSpace(stream))
		}
		return err
	}
	return group("coreos", "Look up the images that machines boot from", example, cmd)
}
