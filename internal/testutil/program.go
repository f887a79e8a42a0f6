package testutil

import (
	"os"
	"os/exec"
	"testing"
)

// Program returns the path of a program on PATH. Without it the test is
// skipped, or fails when CI=true, so that CI cannot pass by skipping.
func Program(tb testing.TB, name string) string {
	tb.Helper()
	path, err := exec.LookPath(name)
	switch {
	case err == nil:
	case os.Getenv("CI") == "true":
		tb.Fatalf("this test needs %s on PATH", name)
	default:
		tb.Skipf("this test needs %s on PATH", name)
	}
	return path
}
