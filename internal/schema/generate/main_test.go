package main

import (
	"bytes"
	"io/fs"
	"os"
	"testing"

	"slipway/internal/release"
)

func TestSchemasAreCurrent(t *testing.T) {
	t.Chdir("..")
	want, err := generate()
	if err != nil {
		t.Fatal(err)
	}
	committed := os.DirFS(outputDir)
	for name, file := range want {
		if data, _ := fs.ReadFile(committed, name); !bytes.Equal(data, file.Data) {
			t.Errorf("%s is stale; run go generate ./internal/schema", name)
		}
	}
	err = fs.WalkDir(committed, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && want[name] == nil {
			t.Errorf("%s is no longer generated; run go generate ./internal/schema", name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestEveryReleaseHasASource(t *testing.T) {
	for version := release.Oldest; version <= release.Newest; version++ {
		if i := int(version - release.Oldest); i >= len(sources) || sources[i].release != version {
			t.Errorf("release %s has no module version", version)
		}
	}
}
