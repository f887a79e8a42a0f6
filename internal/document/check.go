package document

import (
	"fmt"
	"slices"

	"go.yaml.in/yaml/v4"

	"slipway/internal/diag"
)

// nodeCost is the size charged for a node besides its text, so that aliases
// cannot multiply empty values for free.
const nodeCost = 16

// extent is how large a node is once its aliases are expanded.
type extent struct{ size, depth int }

// checker finds what YAML allows but JSON cannot hold, and aliases that expand
// without bound. It visits each node once.
type checker struct {
	file     string
	anchors  map[*yaml.Node]extent // of the anchored nodes visited to their end
	expanded int                   // what aliases have added so far
	findings diag.List
}

func check(file string, documents []*yaml.Node) diag.List {
	c := checker{file: file, anchors: map[*yaml.Node]extent{}}
	for _, document := range documents {
		c.visit(document.Content[0], 0)
	}
	return c.findings
}

func (c *checker) report(node *yaml.Node, problem, fix string) {
	c.findings = append(c.findings, diag.ErrorAt(PositionOf(c.file, node), "", problem, fix))
}

func (c *checker) visit(node *yaml.Node, depth int) extent {
	switch {
	case len(c.findings) >= MaxFindings:
		return extent{}
	case node.Kind == yaml.AliasNode:
		return c.alias(node, depth)
	case node.Kind != yaml.ScalarNode && depth == MaxDepth: // The library counts block and flow levels apart.
		c.report(node, errTooDeep.Error(), "flatten it")
		return extent{}
	case node.Kind == yaml.MappingNode:
		c.keys(node)
	case node.Kind == yaml.ScalarNode && !isText(node):
		if _, ok := scalar(node); !ok {
			c.report(node, "has a value that JSON cannot hold", "if it is text, put it in quotes without a tag")
		}
	}
	total := extent{size: nodeCost + len(node.Value)}
	for _, child := range node.Content {
		inner := c.visit(child, depth+1)
		total = extent{total.size + inner.size, max(total.depth, inner.depth+1)}
	}
	if node.Anchor != "" {
		c.anchors[node] = total
	}
	return total
}

func (c *checker) alias(node *yaml.Node, depth int) extent {
	if c.expanded > MaxSize {
		return extent{}
	}
	target, complete := c.anchors[node.Alias]
	c.expanded += target.size
	switch {
	case !complete:
		c.report(node, "has an alias inside the value that it refers to", "write the value out")
	case c.expanded > MaxSize:
		c.report(node, fmt.Sprintf("has aliases that expand past the limit of %d MiB", MaxSize>>20), "use fewer aliases")
	case depth+target.depth > MaxDepth:
		c.report(node, errTooDeep.Error(), "flatten it")
	default:
		return target
	}
	return extent{}
}

func (c *checker) keys(mapping *yaml.Node) {
	lines := map[string]int{}
	for pair := range slices.Chunk(mapping.Content, 2) {
		key, value := pair[0], pair[1]
		name := keyName(key)
		switch line, repeated := lines[name]; {
		case len(c.findings) >= MaxFindings:
			return
		case isMerge(key):
			if slices.ContainsFunc(mergeSources(value), func(n *yaml.Node) bool { return n.Kind != yaml.MappingNode }) {
				c.report(key, "merges something other than a mapping", "give << a mapping or a list of mappings")
			}
		case Resolve(key).Kind != yaml.ScalarNode || IsNull(key):
			c.report(key, "has a key that is not text", "if this is a {{ placeholder }}, replace it with its value")
		case repeated:
			c.findings = append(c.findings, diag.ErrorAt(PositionOf(c.file, key), Printable(name),
				fmt.Sprintf("is already set on line %d", line), "keep one of the two"))
		default:
			lines[name] = key.Line
		}
	}
}
