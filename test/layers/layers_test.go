// Package layers_test holds the code to the shape that docs/architecture.md describes.
package layers_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"strings"
	"testing"
)

// layers lists the packages in internal/ from the top down. A name stands for all below it
// too, unless one of those has a place of its own. Names on one line may not import each other.
var layers = [][]string{
	{"cli"},
	{"install"},
	{"assets", "gather", "operator"},
	{"platform/aws", "platform/azure", "platform/local"},
	{"platform/cloud", "platform/none"},
	{"platform"},
	{"bootstrap/openshift", "explain", "preflight", "validate"},
	{"machineconfig", "manifests"},
	{"bootstrap", "release/payload", "schema", "workdir"},
	{"installconfig", "merge", "wait"},
	{"document", "kube", "release"},
	{"diag", "graph", "health", "parallel", "pki", "progress", "shell", "table"},
}

// placeOf returns the name that a package goes by in layers, and how far down that is.
func placeOf(pkg string) (name string, depth int, found bool) {
	for i, layer := range layers {
		for _, candidate := range layer {
			if strings.HasPrefix(pkg+"/", candidate+"/") && len(candidate) > len(name) {
				name, depth, found = candidate, i, true
			}
		}
	}
	return name, depth, found
}

func TestImportsPointDownward(t *testing.T) {
	internal, checked := os.DirFS("../../internal"), 0
	err := fs.WalkDir(internal, ".", func(file string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(file) != ".go" || strings.HasSuffix(file, "_test.go") || strings.HasPrefix(file, "testutil/") {
			return err
		}
		from, fromDepth, placed := placeOf(path.Dir(file))
		if !placed {
			t.Errorf("%s has no layer; give it one", path.Dir(file))
		}
		source, err := parser.ParseFile(token.NewFileSet(), "../../internal/"+file, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range source.Imports {
			if imported, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), "slipway/internal/"); ours {
				checked++
				if to, toDepth, _ := placeOf(imported); to != from && toDepth <= fromDepth {
					t.Errorf("%s imports %s, which is not below it", file, imported)
				}
			}
		}
		return nil
	})
	if err != nil || checked == 0 {
		t.Fatalf("checked %d imports: %v", checked, err)
	}
}
