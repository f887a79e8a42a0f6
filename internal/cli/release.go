package cli

import (
	"cmp"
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
