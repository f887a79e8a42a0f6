package explain_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"strings"
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"sigs.k8s.io/yaml"

	"slipway/internal/explain"
	"slipway/internal/installconfig"
	"slipway/internal/release"
	"slipway/internal/schema"
)

var target = schema.Target{Release: release.Newest, FeatureSet: configv1.DevPreviewNoUpgrade}

// compile checks a kind's JSON Schema against the standard's own.
func compile(t *testing.T, query explain.Query) *jsonschema.Schema {
	t.Helper()
	text, err := explain.JSONSchema(query)
	if err != nil {
		t.Fatal(err)
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("kind.json", parse(t, text)); err != nil {
		t.Fatal(err)
	}
	compiled, err := compiler.Compile("kind.json")
	if err != nil {
		t.Fatalf("%s: %v", query.Name, err)
	}
	return compiled
}

func parse(t *testing.T, text []byte) any {
	t.Helper()
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func TestEveryKindIsExplainedAndHasASchema(t *testing.T) {
	for _, kind := range explain.Kinds(target) {
		query := explain.Query{Name: kind.Kind, APIVersion: kind.APIVersion, Target: target}
		if explanation, err := explain.Explain(query, true); err != nil || len(explanation.Fields) == 0 {
			t.Errorf("%s: %v", kind.Kind, err)
		}
		compile(t, query)
	}
}

func TestEveryInstallConfigFieldIsDescribed(t *testing.T) {
	explanation, err := explain.Explain(explain.Query{Name: "installconfig", Target: target}, true)
	if err != nil {
		t.Fatal(err)
	}
	for queue := explanation.Fields; len(queue) > 0; queue = append(queue[1:], queue[0].Fields...) {
		if queue[0].Description == "" {
			t.Errorf("%s has no comment in internal/installconfig", queue[0].Name)
		}
	}
}

const config = `apiVersion: v1
baseDomain: example.com
metadata: {name: demo, creationTimestamp: null}
platform: {local: null}
compute: [{replicas: 1, hyperthreading: Enabled, platform: {}}]
networking: {serviceNetwork: [172.30.0.0/16]}
`

func TestSchemasJudgeDocuments(t *testing.T) {
	const pool = "{apiVersion: machineconfiguration.openshift.io/v1, kind: MachineConfigPool, metadata: {name: a, labels: {a: b}}, spec: {maxUnavailable: 1}}"
	for _, c := range []struct {
		kind, text string
		valid      bool
	}{
		{"installconfig", config, true},
		{"installconfig", config + "fibs: true", false},
		{"installconfig", config + "publish: Everywhere", false},
		{"installconfig", config + "fips: maybe", false},
		{"mcp", pool, true},
		{"mcp", strings.Replace(pool, ": 1", ": 10%", 1), true},
		{"mcp", strings.Replace(pool, ": 1", ": true", 1), false},
	} {
		data, _ := yaml.YAMLToJSON([]byte(c.text))
		if err := compile(t, explain.Query{Name: c.kind, Target: target}).Validate(parse(t, data)); (err == nil) != c.valid {
			t.Errorf("%s: got %v, want valid = %v", c.text, err, c.valid)
		}
	}
}

func TestRequiredFieldsAreThoseThatLoadingRequires(t *testing.T) {
	var whole map[string]any
	if err := yaml.Unmarshal([]byte(config), &whole); err != nil {
		t.Fatal(err)
	}
	editor := compile(t, explain.Query{Name: "installconfig", Target: target})
	for name := range whole {
		without := maps.Clone(whole)
		delete(without, name)
		data, _ := json.Marshal(without)
		_, findings := installconfig.Load(data, installconfig.Options{})
		if err := editor.Validate(parse(t, data)); (err == nil) != (findings.Err() == nil) {
			t.Errorf("without %s, the schema says %v and loading says %v", name, err, findings)
		}
	}
}
