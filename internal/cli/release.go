package cli

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"slipway/internal/install"
)

// releaseFlags adds the flags that name a release. The function that it returns gives their values, with the environment's.
func releaseFlags(cmd *cobra.Command) func() install.ReleaseOptions {
	image := cmd.Flags().String("release-image", "", "the release's pull spec, in place of $OPENSHIFT_INSTALL_RELEASE_IMAGE_OVERRIDE")
	version := cmd.Flags().String("release-version", "", "the release's version, such as 4.19.3; alone, it names the published release")
	return func() install.ReleaseOptions {
		opts := releaseEnvironment()
		opts.Flags.Image, opts.Flags.Version = strings.TrimSpace(*image), strings.TrimSpace(*version)
		return opts
	}
}

func releaseEnvironment() install.ReleaseOptions {
	return install.ReleaseOptions{
		Override:           strings.TrimSpace(os.Getenv("OPENSHIFT_INSTALL_RELEASE_IMAGE_OVERRIDE")),
		AsOpenShiftInstall: strings.HasPrefix(filepath.Base(os.Args[0]), "openshift-install"),
	}
}

// bootImagesFlag adds --boot-images. The function that it returns gives its value, or the environment's.
func bootImagesFlag(cmd *cobra.Command) func() string {
	file := cmd.Flags().String("boot-images", "", "a `file` of CoreOS stream metadata to use instead of the release's, in place of $SLIPWAY_BOOT_IMAGES")
	return func() string { return cmp.Or(*file, os.Getenv("SLIPWAY_BOOT_IMAGES")) }
}

func (a *app) coreOS() *cobra.Command {
	const example = "  slipway coreos print-stream-json --release-version 4.19.3 --pull-secret pull-secret.json"
	var opts install.BootImagesOptions
	cmd := &cobra.Command{
		Use:   "print-stream-json",
		Short: "Print the release's boot images, as CoreOS stream metadata",
		Long: "Read the list of boot images from the release image. In an install directory, this uses\n" +
			"its release, mirrors, proxy, trust bundle and pull secret.",
		Example: example,
		Args:    cobra.NoArgs,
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
