// Command manual writes the documentation that comes from the code.
//
//	go run ./tools/manual                  the two references in docs/
//	go run ./tools/manual -package DIR     man pages and shell completions, for a release
package main

import (
	"errors"
	"flag"
	"log"
	"os"
	"path/filepath"
)

// references returns the generated pages, by their names in docs/.
func references() (map[string]string, error) {
	fields, err := installConfig()
	return map[string]string{"commands.md": commands(), "install-config-reference.md": fields}, err
}

const generated = "<!-- Written by `make docs`. Change the code, not this file. -->\n\n"

func main() {
	packageDir := flag.String("package", "", "write man pages and completions into this `directory`")
	flag.Parse()
	write := writeReferences
	if *packageDir != "" {
		write = func() error { return errors.Join(writeManPages(*packageDir), writeCompletions(*packageDir)) }
	}
	if err := write(); err != nil {
		log.Fatal(err)
	}
}

func writeReferences() error {
	pages, err := references()
	if err != nil {
		return err
	}
	for name, text := range pages {
		if err := os.WriteFile(filepath.Join("docs", name), []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}
