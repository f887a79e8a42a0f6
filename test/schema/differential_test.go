package schema_test

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"

	"slipway/internal/document"
	"slipway/internal/release"
	"slipway/internal/schema"
	"slipway/internal/validate"
)

func TestVerdictsEqualTheAPIServers(t *testing.T) {
	text, err := os.ReadFile("testdata/valid.yaml")
	if err != nil {
		t.Fatal(err)
	}
	seeds, findings := document.Parse("valid.yaml", text)
	if len(findings) > 0 {
		t.Fatal(findings)
	}
	compared := map[string]bool{} // by the definition's file
	for _, target := range []schema.Target{{Release: release.Default}, {Release: release.Newest, FeatureSet: configv1.TechPreviewNoUpgrade}} {
		t.Run(target.String(), func(t *testing.T) {
			server := startServer(t)
			server.Config.WarningHandler = rest.NoWarnings{}
			j := judges{checker: validate.CheckerFor(target), api: discovery.NewDiscoveryClientForConfigOrDie(server.Config).RESTClient()}
			for _, seed := range seeds {
				resource := schema.Versions(seed.Group, seed.Kind)[0]
				if file := resource.Files[target.String()]; !compared[file] {
					compared[file] = true
					server.InstallCRDs(t, marshal(t, resource.Definition(target)))
					j.compareAll(t, resource, seed)
				}
			}
			t.Logf("%d mutations accepted and %d refused", j.accepted, j.refused)
			if min(j.accepted, j.refused) < 500 {
				t.Error("too few mutations have one of the verdicts")
			}
		})
	}
}

// judges are our validator and a real API server.
type judges struct {
	checker           *validate.Checker
	api               rest.Interface
	accepted, refused int
}

func (j *judges) compareAll(t *testing.T, resource schema.Resource, seed *document.Object) {
	t.Helper()
	if ours, theirs := j.ours(seed.JSON), j.theirs(t, resource, seed.JSON); ours != nil || theirs != nil {
		t.Fatalf("%s is not valid: we say %v, and the server %v", seed.Key, ours, theirs)
	}
	// These decide where a request goes, not whether it is valid.
	routing := []string{".apiVersion", ".kind", ".metadata.namespace"}
	for _, m := range mutateMapping(document.Value(seed.Node).(map[string]any)) {
		if slices.ContainsFunc(routing, func(field string) bool { return strings.HasPrefix(m.what, field) }) {
			continue
		}
		data := marshal(t, m.value)
		switch ours, theirs := j.ours(data), j.theirs(t, resource, data); {
		case (ours == nil) != (theirs == nil):
			t.Errorf("%s%s:\nwe:     %v\nserver: %v", seed.Kind, m.what, ours, theirs)
		case ours == nil:
			j.accepted++
		case strings.Contains(ours.Error(), "No Such/Value!"):
			t.Errorf("%s%s: a finding quotes the value: %v", seed.Kind, m.what, ours)
		default:
			j.refused++
		}
	}
}

func (j *judges) ours(data []byte) error {
	objects, findings := document.Parse("mutated.json", data)
	for _, object := range objects {
		findings, _ = j.checker.Check(object)
	}
	return findings.Err()
}

func (j *judges) theirs(t *testing.T, resource schema.Resource, data []byte) error {
	t.Helper()
	err := j.api.Post().AbsPath("/apis", resource.Group, resource.Version).NamespaceIfScoped("default", resource.Namespaced).Resource(resource.Plural).
		Param("dryRun", "All").Param("fieldValidation", "Strict").SetHeader("Content-Type", "application/json").Body(data).Do(t.Context()).Error()
	if err != nil && !apierrors.IsInvalid(err) && !apierrors.IsBadRequest(err) {
		t.Fatalf("the server gave no verdict: %v", err)
	}
	return err
}

func marshal(t *testing.T, value any) []byte {
	t.Helper()
	data, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return data
}
