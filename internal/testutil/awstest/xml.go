package awstest

import (
	"bytes"
	"encoding/xml"
	"slices"
	"strings"
)

// node is an XML element. A nil one is empty, so that look-ups can be chained.
type node struct {
	name, text string
	kids       []*node
}

func leaf(name, text string) *node { return &node{name: name, text: text} }

func branch(name string, kids ...*node) *node { return &node{name: name, kids: kids} }

// parse returns nil for what is not XML.
func parse(data []byte) *node {
	if !bytes.HasPrefix(bytes.TrimSpace(data), []byte("<")) {
		return nil
	}
	open := []*node{{}}
	for decoder := xml.NewDecoder(bytes.NewReader(data)); ; {
		token, err := decoder.RawToken()
		if err != nil {
			return nil
		}
		top := open[len(open)-1]
		switch token := token.(type) {
		case xml.StartElement:
			kid := &node{name: token.Name.Local}
			top.kids, open = append(top.kids, kid), append(open, kid)
		case xml.CharData:
			top.text += strings.TrimSpace(string(token))
		case xml.EndElement:
			if open = open[:len(open)-1]; len(open) <= 1 {
				return top
			}
		}
	}
}

func (n *node) bytes() []byte {
	var out bytes.Buffer
	n.write(&out)
	return out.Bytes()
}

func (n *node) write(out *bytes.Buffer) {
	out.WriteString("<" + n.name + ">")
	_ = xml.EscapeText(out, []byte(n.text)) // A buffer takes all.
	for _, kid := range n.kids {
		kid.write(out)
	}
	out.WriteString("</" + n.name + ">")
}

// every lists the element and all below it, the nearest first.
func (n *node) every() []*node {
	if n == nil {
		return nil
	}
	all := []*node{n}
	for i := 0; i < len(all); i++ {
		all = append(all, all[i].kids...)
	}
	return all
}

// find returns the nearest element of a name.
func (n *node) find(name string) *node {
	return first(n.every(), func(n *node) bool { return n.name == name })
}

// get returns the text of the nearest element of a name.
func (n *node) get(name string) string {
	if found := n.find(name); found != nil {
		return found.text
	}
	return ""
}

// list returns the children of the nearest element of a name.
func (n *node) list(name string) []*node {
	if found := n.find(name); found != nil {
		return found.kids
	}
	return nil
}

// has reports whether any element of a name has a text.
func (n *node) has(name, text string) bool {
	return slices.ContainsFunc(n.every(), func(n *node) bool { return n.name == name && n.text == text })
}

// set gives the element just one child of a name.
func (n *node) set(name, text string) {
	n.drop(name)
	n.kids = append(n.kids, leaf(name, text))
}

func (n *node) drop(names ...string) {
	n.keep(func(kid *node) bool { return !slices.Contains(names, kid.name) })
}

func (n *node) keep(wanted func(*node) bool) {
	if n != nil {
		n.kids = slices.DeleteFunc(n.kids, func(kid *node) bool { return !wanted(kid) })
	}
}

func first(nodes []*node, wanted func(*node) bool) *node {
	if i := slices.IndexFunc(nodes, wanted); i >= 0 {
		return nodes[i]
	}
	return nil
}

// with returns the first of the nodes in which some element of a name has a text.
func with(nodes []*node, name, text string) *node {
	return first(nodes, func(n *node) bool { return n.has(name, text) })
}

// tagsOf reads the tags of a resource of any service.
func tagsOf(n *node) map[string]string {
	tags := map[string]string{}
	for _, tag := range n.list("tagSet") {
		tags[tag.get("key")] = tag.get("value")
	}
	for _, tag := range slices.Concat(n.list("Tags"), n.list("TagSet")) {
		tags[tag.get("Key")] = tag.get("Value")
	}
	return tags
}
