package cloudtest

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// CheckLayouts holds each component's names and shapes, one a line, against testdata/layouts/COMPONENT-VERSION.txt.
// Such a file is written once, when its version is new, and never again: clusters have been built as it says.
func CheckLayouts(tb testing.TB, versions map[string]int, shapes map[string][]string) {
	tb.Helper()
	for component, version := range versions {
		lines := slices.Sorted(slices.Values(shapes[component]))
		path := filepath.Join("testdata", "layouts", fmt.Sprintf("%s-%d.txt", component, version))
		recorded, err := os.ReadFile(path)
		switch {
		case len(lines) == 0:
			tb.Errorf("nothing describes the layout of %s", component)
		case os.IsNotExist(err):
			if err = os.MkdirAll(filepath.Dir(path), 0o755); err == nil {
				err = os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o644)
			}
			tb.Errorf("%s is new; commit it, and describe the version in the docs (error in writing it: %v)", path, err)
		default:
			if diff := cmp.Diff(strings.Split(strings.TrimSpace(string(recorded)), "\n"), lines); diff != "" {
				tb.Errorf("the layout of %s is no longer that of %s; give it a new version (-recorded +made):\n%s", component, path, diff)
			}
		}
	}
}
