package installconfig

import (
	"encoding/json"
	"fmt"
	"math"
	"net/netip"
	"reflect"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"slipway/internal/diag"
	"slipway/internal/document"
)

// decode fills target from a node. The target's type decides how a value is
// read, so `name: no` is text and `replicas: "3"` is a number.
func (l *loader) decode(node *yaml.Node, target reflect.Value, path string) {
	switch kind := target.Kind(); {
	case kind == reflect.Pointer:
		target.Set(reflect.New(target.Type().Elem()))
		l.decode(node, target.Elem(), path)
	case document.IsNull(node):
	case path == "pullSecret" && node.Kind == yaml.MappingNode:
		// JSON pasted without quotes is a YAML mapping.
		text, _ := json.Marshal(document.Value(node))
		target.SetString(string(text))
	case target.Type() == reflect.TypeFor[netip.Prefix]():
		l.decodePrefix(node, target, path)
	case target.Type() == reflect.TypeFor[Platform]():
		l.decodePlatform(node, target)
	case kind == reflect.Struct && node.Kind == yaml.MappingNode:
		l.decodeStruct(node, target, path)
	case kind == reflect.Map && node.Kind == yaml.MappingNode:
		l.decodeMap(node, target, path)
	case kind == reflect.Slice && node.Kind == yaml.SequenceNode:
		l.decodeList(node, target, path)
	case kind == reflect.String && node.Kind == yaml.ScalarNode:
		l.decodeText(node.Value, target, path)
	case kind == reflect.Int && node.Kind == yaml.ScalarNode:
		l.decodeInt(node, target, path)
	case kind == reflect.Bool && node.Kind == yaml.ScalarNode:
		l.decodeBool(node.Value, target, path)
	default:
		l.reject(path, "is "+document.Describe(node), "make it "+shape(target.Type()))
	}
}

// reject reports a value that cannot be decoded.
func (l *loader) reject(path, problem, fix string) {
	l.fail(path, problem, fix)
	l.unreadable[path] = true
}

// shape describes what a type looks like in the file.
func shape(t reflect.Type) string {
	switch {
	case t.Kind() == reflect.Slice:
		return "a list, with `- ` before each item"
	case t.Kind() == reflect.Struct && t.NumField() > 0:
		return fmt.Sprintf("a mapping, with keys such as `%s:`", fieldNames(t)[0])
	default:
		return document.Expected(t)
	}
}

func (l *loader) decodeStruct(node *yaml.Node, target reflect.Value, path string) {
	known := fieldNames(target.Type())
	lines := map[string]int{}
	for _, entry := range document.Fields(node) {
		name, found := matchCase(entry.Name, known...)
		field := document.Child(path, name)
		switch line, repeated := lines[name]; {
		case !found && node.Style == yaml.FlowStyle && document.IsNull(entry.Value) && entry.Value.Value == "":
			// This key is the rest of the value before it, which may be a password.
			l.add(diag.ErrorAt(position(entry.Key), path,
				"has text that belongs to no field", "between { and }, put quotes around a value that has a comma"))
		case !found:
			l.unknownField(entry, path, known)
		case repeated:
			l.add(diag.ErrorAt(position(entry.Key), field,
				fmt.Sprintf("is already set on line %d, in another letter case", line), "keep one of the two"))
		default:
			lines[name] = entry.Key.Line
			if !document.IsNull(entry.Value) {
				l.source.positions[field] = position(entry.Key)
				l.decode(entry.Value, fieldByName(target, name), field)
			}
		}
	}
}

func (l *loader) unknownField(entry document.Field, parent string, known []string) {
	meant, fix := suggest(entry.Name, parent, known)
	finding := diag.Finding{
		Position: position(entry.Key), Severity: diag.Warning,
		Field: document.Child(parent, document.Printable(entry.Name)), Problem: "is not a known field", Fix: fix,
	}
	if !l.opts.AllowUnknownFields {
		finding.Severity = diag.Error
		l.misplaced[meant] = true
	}
	l.add(finding)
}

func (l *loader) decodeMap(node *yaml.Node, target reflect.Value, path string) {
	target.Set(reflect.MakeMap(target.Type()))
	for _, entry := range document.Fields(node) {
		field, value := document.Child(path, document.Printable(entry.Name)), reflect.New(target.Type().Elem()).Elem()
		// Keys that are withheld share one path, so they keep their mapping's position.
		if document.Printable(entry.Name) == entry.Name {
			l.source.positions[field] = position(entry.Key)
		}
		l.decode(entry.Value, value, field)
		target.SetMapIndex(reflect.ValueOf(entry.Name), value)
	}
}

func (l *loader) decodeList(node *yaml.Node, target reflect.Value, path string) {
	if len(node.Content) > MaxItems {
		l.reject(path, fmt.Sprintf("has more than the limit of %d items", MaxItems), "shorten it")
		return
	}
	target.Set(reflect.MakeSlice(target.Type(), len(node.Content), len(node.Content)))
	for i, item := range node.Content {
		field := document.Index(path, i)
		l.source.positions[field] = position(item)
		if document.IsNull(item) {
			l.reject(field, "is empty", "fill it in or remove its `-`")
		}
		l.decode(document.Resolve(item), target.Index(i), field)
	}
}

func (l *loader) decodeText(text string, target reflect.Value, path string) {
	if enum, ok := target.Interface().(Enum); ok && text != "" {
		if text, ok = matchCase(text, enum.Values()...); !ok {
			l.reject(path, "is not a known value", "use "+oneOf(enum.Values()))
			l.unknownValues[path] = text
			return
		}
	}
	target.SetString(text)
}

func (l *loader) decodeInt(node *yaml.Node, target reflect.Value, path string) {
	number, err := strconv.ParseFloat(strings.TrimSpace(node.Value), 64)
	switch asYAML, isInt := document.Value(node).(int); {
	case err != nil || number != math.Trunc(number):
		l.reject(path, "is not a whole number", "write one in digits")
	case math.Abs(number) > math.MaxInt32:
		l.reject(path, "is out of range", "use a smaller number")
	case isInt && asYAML != int(number):
		l.reject(path, fmt.Sprintf("starts with 0, which makes it the octal for %d", asYAML), "remove the 0")
	default:
		target.SetInt(int64(number))
	}
}

func (l *loader) decodeBool(text string, target reflect.Value, path string) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "true", "yes", "y", "on":
		target.SetBool(true)
	case "false", "no", "n", "off":
	default:
		l.reject(path, "is not a boolean", "use true or false")
	}
}

func (l *loader) decodePrefix(node *yaml.Node, target reflect.Value, path string) {
	const fix = "write an address and a prefix length, such as 10.0.0.0/16 or fd00::/48"
	switch prefix, err := netip.ParsePrefix(strings.TrimSpace(node.Value)); {
	case node.Kind != yaml.ScalarNode:
		l.reject(path, "is "+document.Describe(node), fix)
	case err != nil || prefix.Addr().Is4In6():
		l.reject(path, "is not an address range", fix)
	default:
		target.Set(reflect.ValueOf(prefix))
	}
}
