package graph

import (
	"fmt"
	"strings"
)

// DOT describes the targets and all that they need in Graphviz's language.
// An arrow runs from a step to its input.
func DOT(targets ...Task) string {
	var dot strings.Builder
	dot.WriteString("digraph G {\n\trankdir=LR;\n")
	for _, n := range order(targets) {
		fmt.Fprintf(&dot, "\t%q;\n", n.name)
		for _, input := range n.inputs {
			fmt.Fprintf(&dot, "\t%q -> %q;\n", n.name, input.task().name)
		}
	}
	dot.WriteString("}\n")
	return dot.String()
}
