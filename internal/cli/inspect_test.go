package cli

import (
	"strings"
	"testing"

	"slipway/internal/testutil/azuretest"
)

func TestInspectPrintsJSON(t *testing.T) {
	cloud := azuretest.New(t)
	cloud.Setenv()
	inspect := func() string {
		t.Helper()
		var out strings.Builder
		root := Root()
		root.SetOut(&out)
		root.SetArgs([]string{"inspect", "architecture", "--platform", "azure", "-o", "json"})
		if err := root.ExecuteContext(t.Context()); err != nil {
			t.Fatal(err)
		}
		return strings.Join(strings.Fields(out.String()), " ")
	}
	if got := inspect(); got != "[]" {
		t.Errorf("an empty subscription gives %s", got)
	}
	cloud.Seed(azuretest.Cluster{Name: "old", InfraID: "old-x7k2p", Generation: azuretest.Release45})
	got := inspect()
	for _, want := range []string{
		`[ { "infraID": "old-x7k2p", "platform": "azure", "region": "centralus", "fits": "4.5-4.8",`,
		`{ "name": "securityGroups", "layouts": [ { "generation": "4.5+", "resources": [ "old-x7k2p-nsg" ] } ] }`,
		`"difference": { "what": "`, `"risk": "`, `"steps": [ "Replace each`,
	} {
		if !strings.Contains(got, want) {
			t.Errorf("%s is not in %s", want, got)
		}
	}
}
