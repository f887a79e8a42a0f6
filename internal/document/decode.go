package document

import (
	"reflect"
	"strings"

	"go.yaml.in/yaml/v4"
	kjson "sigs.k8s.io/json"

	"slipway/internal/diag"
)

// Decode fills the value that into points to, as the API server would: names
// are case-sensitive and unknown fields are ignored. Each value that does not
// fit is a finding, up to MaxFindings.
func (o *Object) Decode(into any) diag.List {
	return o.decode(o.JSON, into, o.whole(), "")
}

// DecodeAt is Decode for what lies under some keys, one inside the other, and also returns
// that as Value does. Where the object has nothing there, it leaves into alone.
func (o *Object) DecodeAt(into any, names ...string) (any, diag.List) {
	if len(names) == 0 {
		return Value(o.Node), o.Decode(into)
	}
	branch, found := FieldAt(o.Node, names...)
	if !found {
		return nil, nil
	}
	value := Value(branch.Value)
	return value, o.decode(encode(value), into, branch, strings.Join(names, "."))
}

func (o *Object) whole() Field { return Field{Key: o.Node, Value: o.Node} }

// decode reads data, which is the JSON of the branch at path.
func (o *Object) decode(data []byte, into any, branch Field, path string) diag.List {
	if kjson.UnmarshalCaseSensitivePreserveInts(data, into) == nil {
		return nil
	}
	search := misfitSearch{file: o.Position.File, target: reflect.TypeOf(into).Elem()}
	search.within(branch, path, func(value any) any { return value })
	if len(search.findings) == 0 {
		return diag.List{o.Error("", "is not a valid "+o.Kind, "compare it with `slipway explain "+strings.ToLower(o.Kind)+"`")}
	}
	return search.findings
}

// misfitSearch finds the values that a type rejects. The JSON decoder names
// only the first, without list indexes, and a type that decodes itself names
// none. So the search decodes each branch of the object alone, and follows
// those that fail.
type misfitSearch struct {
	file     string
	target   reflect.Type
	findings diag.List
}

// within searches one branch. alone builds an object that holds nothing but the
// given value, in that branch's place.
func (s *misfitSearch) within(branch Field, path string, alone func(any) any) {
	if len(s.findings) == MaxFindings {
		return
	}
	node := branch.Value
	err := s.try(alone(Value(node)))
	if err == nil {
		return
	}
	switch {
	case node.Kind == yaml.MappingNode && s.try(alone(map[string]any{})) == nil:
		for _, field := range Fields(node) {
			inside := func(value any) any { return alone(map[string]any{field.Name: value}) }
			s.within(field, Child(path, field.Name), inside)
		}
	case node.Kind == yaml.SequenceNode && s.try(alone([]any{})) == nil:
		inside := func(value any) any { return alone([]any{value}) }
		for i, item := range node.Content {
			s.within(Field{Key: item, Value: Resolve(item)}, Index(path, i), inside)
		}
	default:
		problem, fix := explainMisfit(node, err)
		s.findings = append(s.findings, diag.ErrorAt(PositionOf(s.file, branch.Key), path, problem, fix))
	}
}

func (s *misfitSearch) try(object any) error {
	return kjson.UnmarshalCaseSensitivePreserveInts(encode(object), reflect.New(s.target).Interface())
}
