package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"slipway/internal/install"
	"slipway/internal/installconfig"
	"slipway/internal/release"
)

type versionReport struct {
	install.Build
	ReleaseImage        string                     `json:"releaseImage"`
	ReleaseArchitecture installconfig.Architecture `json:"releaseArchitecture"`
}

func (v versionReport) String() string {
	return fmt.Sprintf("%s %s\nbuilt from commit %s\nrelease image %s\nrelease architecture %s",
		os.Args[0], v.Version, v.Commit, v.ReleaseImage, v.ReleaseArchitecture)
}

func versionCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "version",
		Short:   "Print Slipway's version and its default release",
		Example: "  slipway version",
		Args:    cobra.NoArgs,
	}
	show := outputFlag(cmd)
	cmd.RunE = func(*cobra.Command, []string) error {
		return show(versionReport{
			Build:               install.ThisBuild(),
			ReleaseImage:        fmt.Sprintf("quay.io/openshift-release-dev/ocp-release:%s.0-x86_64", release.Default),
			ReleaseArchitecture: installconfig.AMD64,
		})
	}
	return cmd
}
