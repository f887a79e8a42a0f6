package schema_test

import (
	"bytes"
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"

	"slipway/internal/release"
	"slipway/internal/schema"
)

func TestDescriptionsReachNearlyEveryField(t *testing.T) {
	target := schema.Target{Release: release.Default, FeatureSet: configv1.DevPreviewNoUpgrade}
	fields, described := 0, 0
	for _, resource := range schema.Resources() {
		if !resource.ServedBy(target) {
			continue
		}
		schema.EditAll(schema.Root(resource.Described(target)), func(s *schema.Schema) {
			for _, property := range s.Properties {
				if fields++; property.Description != "" {
					described++
				}
			}
		})
	}
	// The API library documents most fields, and has dropped a few that older releases have.
	if described < fields*9/10 || fields < 1000 {
		t.Errorf("%d of %d fields are described", described, fields)
	}
	t.Logf("%d of %d fields are described", described, fields)
}

func TestIgnitionIsDescribedThroughout(t *testing.T) {
	root := schema.Root(schema.Versions(mcfgv1.GroupName, "MachineConfig")[0].Described(schema.Target{Release: release.Default}))
	fields := 0
	schema.EditAll(new(root.Properties["spec"]), func(s *schema.Schema) {
		for name, property := range s.Properties {
			if fields++; property.Description == "" {
				t.Errorf("%s has no description", name)
			}
		}
	})
	if fields < 100 {
		t.Errorf("spec has only %d fields", fields)
	}
}

func TestCRDFollowsTheRelease(t *testing.T) {
	for version, want := range map[release.Version]bool{release.V419: false, release.V420: false, release.V422: true} {
		definition, _ := schema.CRD(version, mcfgv1.GroupName, "MachineConfigPool")
		if got := bytes.Contains(definition, []byte(`"osImageStream"`)); got != want {
			t.Errorf("release %s has osImageStream: %v, want %v", version, got, want)
		}
	}
	for _, kind := range []string{"Nonesuch", "Backup"} {
		if _, found := schema.CRD(release.Default, configv1.GroupName, kind); found {
			t.Errorf("the default feature set has %s", kind)
		}
	}
}
