// Package testutil holds the few helpers that tests in several packages share.
package testutil

import (
	"flag"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"testing"

	"pgregory.net/rapid"
)

// Reference returns the path of a file or folder of reference data, which is
// kept beside the repository. It skips the test when there is none.
func Reference(tb testing.TB, elem ...string) string {
	tb.Helper()
	_, source, _, _ := runtime.Caller(0)
	root := filepath.Join(filepath.Dir(source), "..", "..", "..", "shared", "reference")
	if _, err := os.Stat(root); err != nil {
		tb.Skip("the reference data in ../shared/reference is absent")
	}
	return filepath.Join(root, filepath.Join(elem...))
}

// Property checks a property on generated inputs, the same ones on every run
// unless -rapid.seed is given. Rapid's settings are global, so a test that
// calls Property must not be parallel.
func Property(t *testing.T, checks int, property func(*rapid.T)) {
	t.Helper()
	setDefault(t, "rapid.seed", "1")
	setDefault(t, "rapid.checks", strconv.Itoa(checks))
	setDefault(t, "rapid.nofailfile", "true")
	rapid.Check(t, property)
}

// setDefault sets a flag until the test ends, unless the command line set it.
func setDefault(t *testing.T, name, value string) {
	t.Helper()
	f := flag.Lookup(name)
	if f.Value.String() != f.DefValue {
		return
	}
	if err := f.Value.Set(value); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = f.Value.Set(f.DefValue) })
}
