package cli

import (
	"context"
	"fmt"
	"log/slog"
	"os"

	"github.com/spf13/cobra"

	"slipway/internal/install"
)

type versionReport struct {
	install.Build
	ReleaseImage        string `json:"releaseImage,omitempty"`
	ReleaseArchitecture string `json:"releaseArchitecture,omitempty"`
}

func (v versionReport) String() string {
	text := fmt.Sprintf("%s %s\nbuilt from commit %s", os.Args[0], v.Version, v.Commit)
	if v.ReleaseImage != "" {
		text += fmt.Sprintf("\nrelease image %s\nrelease architecture %s", v.ReleaseImage, v.ReleaseArchitecture)
	}
	return text
}

func (a *app) version() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "version",
		Short:   "Print Slipway's version, and the release that it would install",
		Example: "  slipway version",
		Args:    noArguments,
	}
	releaseOptions := releaseFlags(cmd)
	return reporting(cmd, func(ctx context.Context, _ []string) (versionReport, error) {
		report := versionReport{Build: install.ThisBuild()}
		if current, err := install.CurrentRelease(ctx, a.dir, releaseOptions()); err != nil {
			slog.Warn(err.Error())
		} else {
			report.ReleaseImage, report.ReleaseArchitecture = current.Image, current.Architecture()
		}
		return report, nil
	})
}
