package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"

	"slipway/internal/release"
)

const module = "github.com/openshift/api"

// sources are the module versions that the Machine Config Operator's release
// branches build with, oldest first.
var sources = []struct {
	release       release.Version
	moduleVersion string
}{
	{release.V419, "v0.0.0-20250425163235-9b80d67473bc"},
	{release.V420, "v0.0.0-20250811150514-cc869c87a7f0"},
	{release.V421, "v0.0.0-20251124235416-c11dd82e305c"},
	// The module proxy does not serve 4.22's own v0.0.0-20260717133910-57eb58a15422.
	// This one is from the release after, and may accept fields that 4.22 prunes.
	{release.V422, "v0.0.0-20260810132456-8f52beb625b5"},
}

// download returns the directory of a module version in Go's module cache.
func download(version string) (string, error) {
	command := exec.Command("go", "mod", "download", "-json", module+"@"+version)
	command.Dir = os.TempDir() // outside our module, whose go.sum lists one version only
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("downloading %s@%s: %w\n%s", module, version, err, output)
	}
	var downloaded struct{ Dir string }
	err = json.Unmarshal(output, &downloaded)
	return downloaded.Dir, err
}
