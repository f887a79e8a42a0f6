package release

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"slipway/internal/testutil"
)

var digest = "sha256:" + strings.Repeat("ab", 32)

func TestDescribe(t *testing.T) {
	const ocp, own = "quay.io/openshift-release-dev/ocp-release", "mirror.example.com:5000/ocp"
	for choice, want := range map[Choice]string{
		{}:                              ocp + ":4.20.0-aarch64 4.20.0 arm64",
		{Version: "4.19"}:               ocp + ":4.19.0-aarch64 4.19.0 arm64",
		{Version: "v4.21.0-rc.1"}:       ocp + ":4.21.0-rc.1-aarch64 4.21.0-rc.1 arm64",
		{Version: "4.20.0-okd-scos.3"}:  "quay.io/okd/scos-release:4.20.0-okd-scos.3 4.20.0-okd-scos.3 unknown",
		{Image: own + ":4.19.2-x86_64"}: own + ":4.19.2-x86_64 4.19.2 amd64",
		{Image: own + ":4.19.2-ppc64le@" + digest}:          own + "@" + digest + " 4.19.2 ppc64le",
		{Image: own + ":4.22.0-multi"}:                      own + ":4.22.0-multi 4.22.0 multi",
		{Image: own + ":4.22.0-multi-s390x"}:                own + ":4.22.0-multi-s390x 4.22.0 s390x",
		{Image: own + ":4.19.10-x86_64", Version: "4.19"}:   own + ":4.19.10-x86_64 4.19.10 amd64",
		{Image: own + ":4.19", Version: "4.19.10"}:          own + ":4.19 4.19 unknown",
		{Image: own + "@" + digest, Version: "4.21.4"}:      own + "@" + digest + " 4.21.4 unknown",
		{Image: own + ":v1.2.3"}:                            own + ":v1.2.3  unknown",
		{Image: own + ":4.19.10-x86_64", Version: "4.19.1"}: "the release image's tag says 4.19.10",
		{Image: own + ":4.18.1-x86_64"}:                     "release 4.18 is not supported",
		{Version: "latest"}:                                 `"latest" is not a release version`,
		{Image: own}:                                        "the release image has no tag or digest",
		{Image: "ocp/release:4.19.0"}:                       "the release image names no registry",
		{Image: "docker://" + own + ":4.19.0"}:              "the release image is not a pull spec",
		{Image: own + ":$(reboot)"}:                         "the release image is not a pull spec",
		{Image: own + "@" + digest[:40]}:                    "the release image's digest does not have 64 digits",
	} {
		described, err := choice.Describe("arm64")
		got := fmt.Sprintf("%s %s %s", described.Image, described.Name, described.Architecture())
		if err != nil {
			got = err.Error()
		}
		if !strings.HasPrefix(got, want) {
			t.Errorf("%+v: got %q, want %q", choice, got, want)
		}
	}
}

func TestAVersionAndItsPublishedImageAreTheSameRelease(t *testing.T) {
	testutil.Property(t, 200, func(t *rapid.T) {
		version := rapid.StringMatching(`4\.(19|2[0-2])\.[0-9]{1,2}(-(rc|ec|okd-scos)\.[0-9])?`).Draw(t, "version")
		architecture := rapid.SampledFrom([]string{"amd64", "arm64", "ppc64le", "s390x"}).Draw(t, "architecture")
		byVersion, _ := Choice{Version: version}.Describe(architecture)
		byImage, err := Choice{Image: byVersion.Image + "@" + digest}.Describe("")
		if err != nil || byImage.Name != version || byImage.Version.String() != version[:4] || !byImage.RunsOn(architecture) {
			t.Fatalf("%s gives %+v, %v", byVersion.Image, byImage, err)
		}
	})
}
