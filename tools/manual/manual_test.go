package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"slipway/internal/cli"
)

func TestTheReferencesAreCurrent(t *testing.T) {
	pages, err := references()
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range pages {
		if got, _ := os.ReadFile(filepath.Join("..", "..", "docs", name)); string(got) != want {
			t.Errorf(`docs/%s is out of date; run "make docs"`, name)
		}
	}
}

func TestEveryCommandHasAnExampleOfItself(t *testing.T) {
	for _, cmd := range all(cli.Root()) {
		if !strings.Contains(cmd.Example, cmd.CommandPath()) {
			t.Errorf("%q has none", cmd.CommandPath())
		}
	}
}

func TestAPackageGetsItsPagesAndCompletions(t *testing.T) {
	dir := t.TempDir()
	for _, write := range []func(string) error{writeManPages, writeCompletions} {
		if err := write(dir); err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range []string{"man/slipway.1.gz", "man/slipway-create-cluster.1.gz", "completions/slipway", "completions/_slipway", "completions/slipway.fish"} {
		if info, err := os.Stat(filepath.Join(dir, name)); err != nil || info.Size() < 200 {
			t.Errorf("%s is missing or empty", name)
		}
	}
}
