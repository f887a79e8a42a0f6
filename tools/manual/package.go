package main

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra/doc"

	"slipway/internal/cli"
)

func writeManPages(dir string) error {
	root := cli.Root()
	root.DisableAutoGenTag = true
	for _, cmd := range all(root) {
		// The generator reads help text as Markdown.
		cmd.Long = escape(cmd.Long)
		var page bytes.Buffer
		packed := gzip.NewWriter(&page)
		if err := cmp.Or(doc.GenMan(cmd, &doc.GenManHeader{Source: "Slipway", Manual: "Slipway manual"}, packed), packed.Close()); err != nil {
			return err
		}
		if err := save(page.Bytes(), dir, "man", strings.ReplaceAll(cmd.CommandPath(), " ", "-")+".1.gz"); err != nil {
			return err
		}
	}
	return nil
}

// writeCompletions saves what "slipway completion" prints, under the name that each shell looks for.
func writeCompletions(dir string) error {
	for shell, name := range map[string]string{"bash": "slipway", "fish": "slipway.fish", "zsh": "_slipway"} {
		var script bytes.Buffer
		root := cli.Root()
		root.SetArgs([]string{"completion", shell})
		root.SetOut(&script)
		if err := root.Execute(); err != nil {
			return err
		}
		if err := save(script.Bytes(), dir, "completions", name); err != nil {
			return err
		}
	}
	return nil
}

func save(data []byte, path ...string) error {
	file := filepath.Join(path...)
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	return os.WriteFile(file, data, 0o644)
}
