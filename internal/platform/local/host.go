package local

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"slipway/internal/platform"
	"slipway/internal/platform/local/hub"
	"slipway/internal/platform/local/image"
	"slipway/internal/preflight"
)

// Preflight checks that this machine can run nodes.
func (Platform) Preflight(context.Context, platform.Cluster) []preflight.Check {
	err := checkHost("runc")
	if err == nil {
		_, err = NodeProgram()
	}
	return []preflight.Check{preflight.Outcome(preflight.Platform, "local", "able to make the machines", err)}
}

// BuildImage builds the node image, unless it is in the cache already.
func BuildImage(ctx context.Context) (image.Image, error) {
	if err := checkHost(); err != nil {
		return "", err
	}
	nodeImage := DefaultHome().Image()
	return nodeImage, nodeImage.Ensure(ctx)
}

// checkHost names, all at once, the missing tools and whatever is missing to build the image.
func checkHost(tools ...string) error {
	if err := checkRoot(); err != nil {
		return err
	}
	var missing []string
	if !DefaultHome().Image().Built() {
		tools = append(tools, "mmdebstrap")
		if _, err := os.Stat(image.Keyring); err != nil {
			missing = append(missing, "debian-archive-keyring")
		}
	}
	for _, tool := range tools {
		if _, err := exec.LookPath(tool); err != nil {
			missing = append(missing, tool)
		}
	}
	if len(missing) > 0 {
		return fmt.Errorf("local clusters need %s; on Debian or Ubuntu, run \"apt-get install %s\"",
			strings.Join(missing, " and "), strings.Join(missing, " "))
	}
	return nil
}

func checkRoot() error {
	switch {
	case runtime.GOOS != "linux":
		return errors.New("local clusters need Linux; run Slipway in a Linux virtual machine, or choose another platform")
	case os.Geteuid() != 0:
		self, _ := os.Executable() // sudo's PATH leaves out where "go install" puts programs
		return fmt.Errorf("local clusters need root; run the command again with sudo (as \"sudo %s\", if sudo does not find it)", shellescape.Quote(self))
	default:
		return nil
	}
}

// NodeProgram finds slipway-node, which is installed beside the running program.
func NodeProgram() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	program := filepath.Join(filepath.Dir(self), hub.Program)
	if _, err := exec.LookPath(program); err != nil {
		return "", fmt.Errorf(`local clusters need %s; put it there from the archive or package that slipway came in, or install both from the source with "go install ./cmd/..."`, program)
	}
	return program, nil
}
