package machineconfig_test

import (
	"fmt"
	"strings"
	"testing"

	"slipway/internal/diag"
	"slipway/internal/document"
	"slipway/internal/machineconfig"
)

// manifest writes a MachineConfig whose spec is on line 5.
func manifest(name, role, spec string) string {
	return fmt.Sprintf("---\napiVersion: machineconfiguration.openshift.io/v1\nkind: MachineConfig\n"+
		"metadata: {name: %s, labels: {machineconfiguration.openshift.io/role: %s}}\nspec: {%s}\n", name, role, spec)
}

// ignition writes the config field of a spec.
func ignition(version, sections string) string {
	return fmt.Sprintf("config: {ignition: {version: %s}, %s}", version, sections)
}

func files(list string) string { return ignition("3.5.0", "storage: {files: ["+list+"]}") }

func parse(t *testing.T, manifests ...string) ([]machineconfig.Config, diag.List) {
	t.Helper()
	documents, findings := document.Parse("mc.yaml", []byte(strings.Join(manifests, "")))
	if len(findings) > 0 {
		t.Fatal(findings)
	}
	return machineconfig.Parse(documents)
}

func mustParse(t *testing.T, manifests ...string) []machineconfig.Config {
	t.Helper()
	configs, findings := parse(t, manifests...)
	if err := findings.Err(); err != nil {
		t.Fatal(err)
	}
	return configs
}

// expect checks that there is one finding for each wanted text, in order, which
// "severity field: problem; fix" starts with. Fields are relative to spec.config.
func expect(t *testing.T, findings diag.List, want ...string) {
	t.Helper()
	if len(findings) != len(want) {
		t.Fatalf("got %d findings, want %d:\n%v", len(findings), len(want), findings)
	}
	for i, f := range findings {
		got := fmt.Sprintf("%s %s: %s; %s", f.Severity, strings.TrimPrefix(f.Field, "spec.config."), f.Problem, f.Fix)
		if !strings.HasPrefix(got, want[i]) {
			t.Errorf("got  %s\nwant %s", got, want[i])
		}
	}
}

// renderRole renders the usual pool of a role.
func renderRole(role string, configs []machineconfig.Config) (machineconfig.Config, diag.List) {
	rendering, findings := machineconfig.RenderPool(machineconfig.Pool(role), configs)
	return rendering.Config, findings
}
