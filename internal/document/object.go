package document

import (
	"maps"
	"strings"

	"go.yaml.in/yaml/v4"

	"slipway/internal/diag"
)

// Key identifies an object, whichever file and API version it is written in.
type Key struct{ Group, Kind, Namespace, Name string }

// String gives "Kind name" or "Kind namespace/name".
func (k Key) String() string {
	if k.Namespace == "" {
		return k.Kind + " " + k.Name
	}
	return k.Kind + " " + k.Namespace + "/" + k.Name
}

// Object is one Kubernetes object, and where it was written.
type Object struct {
	Key
	APIVersion string
	Position   diag.Position
	// JSON is the object as Kubernetes' own YAML reader would pass it on.
	JSON []byte
	// Node is the object's mapping, with its comments and order.
	Node *yaml.Node
}

// Parse returns the objects in a YAML or JSON file, with lists of objects
// unpacked. An object that cannot be identified is reported and left out.
func Parse(file string, data []byte) (Set, diag.List) {
	documents, findings := ParseNodes(file, data)
	p := parser{file: file, findings: findings}
	for _, document := range documents {
		p.add(Resolve(document), itemType{})
	}
	return p.objects, p.findings
}

type parser struct {
	file     string
	objects  Set
	findings diag.List
}

// itemType is what a typed list, such as a ConfigMapList, says of items that do not say it themselves.
type itemType struct{ apiVersion, kind string }

func (p *parser) add(node *yaml.Node, implied itemType) {
	if IsNull(node) || len(p.findings) >= MaxFindings {
		return
	}
	object := &Object{Position: PositionOf(p.file, node), Node: node}
	if node.Kind != yaml.MappingNode {
		p.findings = append(p.findings, object.Error("", "is "+Describe(node)+", not a Kubernetes object",
			"give it apiVersion, kind and metadata.name"))
		return
	}
	if items, itemsAre, isList := listItems(node); isList {
		for _, item := range items {
			p.add(Resolve(item), itemsAre)
		}
		return
	}
	if findings := object.read(implied); len(findings) > 0 {
		p.findings = append(p.findings, findings...)
		return
	}
	p.objects = append(p.objects, object)
}

// listItems returns the items of a List, or of a typed list such as ConfigMapList.
func listItems(node *yaml.Node) (items []*yaml.Node, itemsAre itemType, isList bool) {
	var kind string
	var list *yaml.Node
	eachField(node, func(field Field) {
		switch field.Name {
		case "kind":
			kind = field.Value.Value
		case "apiVersion":
			itemsAre.apiVersion = field.Value.Value
		case "items":
			list = field.Value
		}
	})
	itemsAre.kind, isList = strings.CutSuffix(kind, "List")
	if list == nil || !isList {
		return nil, itemType{}, false
	}
	return list.Content, itemsAre, list.Kind == yaml.SequenceNode || IsNull(list)
}

// read fills in the object's JSON and identity from its node.
func (o *Object) read(implied itemType) diag.List {
	fields, _ := Value(o.Node).(map[string]any)
	if implied.kind != "" && fields["apiVersion"] == nil && fields["kind"] == nil {
		fields["apiVersion"], fields["kind"] = implied.apiVersion, implied.kind
	}
	o.JSON = encode(fields)
	var header struct {
		APIVersion string `json:"apiVersion"`
		Kind       string `json:"kind"`
		Metadata   struct {
			Name      string `json:"name"`
			Namespace string `json:"namespace"`
		} `json:"metadata"`
	}
	// The rest may be megabytes.
	maps.DeleteFunc(fields, func(name string, _ any) bool { return name != "apiVersion" && name != "kind" && name != "metadata" })
	findings := o.decode(encode(fields), &header, o.whole(), "")
	if len(findings) > 0 {
		return findings
	}
	require := func(field, value string) {
		if value == "" {
			findings = append(findings, o.Error(field, "is missing", "add it, since every Kubernetes object needs it"))
		}
	}
	require("apiVersion", header.APIVersion)
	require("kind", header.Kind)
	require("metadata.name", header.Metadata.Name)

	o.APIVersion = header.APIVersion
	o.Key = Key{Kind: header.Kind, Namespace: header.Metadata.Namespace, Name: header.Metadata.Name}
	if group, _, named := strings.Cut(header.APIVersion, "/"); named {
		o.Group = group
	}
	return findings
}

// Locate returns the position of a field such as spec.config.storage.files[0].mode
// or, when the object lacks it, of its nearest parent.
func (o *Object) Locate(field string) diag.Position {
	mark, _ := follow(o.Node, field)
	return PositionOf(o.Position.File, mark)
}

// Text returns a field's value as it is written, or "" unless the object has a single value there.
func (o *Object) Text(field string) string {
	if _, value := follow(o.Node, field); value != nil && value.Kind == yaml.ScalarNode && !IsNull(value) {
		return value.Value
	}
	return ""
}

// Len returns the length of a list, or 0 unless the object has one there.
func (o *Object) Len(field string) int {
	if _, value := follow(o.Node, field); value != nil && value.Kind == yaml.SequenceNode {
		return len(value.Content)
	}
	return 0
}

// Error returns an error at one of the object's fields.
func (o *Object) Error(field, problem, fix string) diag.Finding {
	return diag.ErrorAt(o.Locate(field), field, problem, fix)
}

// Warning returns a warning at one of the object's fields.
func (o *Object) Warning(field, problem, fix string) diag.Finding {
	return diag.WarningAt(o.Locate(field), field, problem, fix)
}
