// Generate writes internal/schema/crds. Run it with `go generate ./internal/schema`.
package main

import (
	"log"
	"os"
	"testing/fstest"

	"slipway/internal/schema"
)

const outputDir = "crds"

func main() {
	files, err := generate()
	if err == nil {
		err = os.RemoveAll(outputDir)
	}
	if err == nil {
		err = os.CopyFS(outputDir, files)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// generate returns the files that belong in outputDir. It runs in internal/schema.
func generate() (fstest.MapFS, error) {
	c := newCatalog()
	for _, source := range sources {
		dir, err := download(source.moduleVersion)
		if err != nil {
			return nil, err
		}
		if err := c.addRelease(source.release, os.DirFS(dir)); err != nil {
			return nil, err
		}
	}
	installConfig, err := installConfigSchema("../installconfig")
	if err != nil {
		return nil, err
	}
	c.files[schema.InstallConfigFile] = &fstest.MapFile{Data: installConfig}
	return c.files, c.finish()
}
