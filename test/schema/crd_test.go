// Package schema_test holds our schemas against a real API server.
package schema_test

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"slipway/internal/release"
	"slipway/internal/schema"
	"slipway/internal/testutil"
	"slipway/internal/testutil/apiserver"
)

// startServer leaves out what these tests never use, and trades memory for less garbage collection.
func startServer(t *testing.T) *apiserver.Server {
	t.Helper()
	t.Setenv("GOGC", "400")
	return apiserver.Start(t, "--watch-cache=false", "--enable-priority-and-fairness=false", "--authorization-mode=AlwaysAllow")
}

// oc runs the real client against a server.
type oc struct{ program, kubeconfig, home string }

func (c oc) run(input string, args ...string) (string, error) {
	command := exec.Command(c.program, args...)
	command.Env = append(os.Environ(), "KUBECONFIG="+c.kubeconfig, "HOME="+c.home)
	command.Stdin = strings.NewReader(input)
	output, err := command.CombinedOutput()
	return string(output), err
}

func TestMachineConfigCRDs(t *testing.T) {
	program := testutil.Program(t, "oc")
	server := startServer(t)
	var definitions [][]byte
	for _, kind := range schema.MachineConfigKinds() {
		definition, found := schema.CRD(release.Default, mcfgv1.GroupName, kind)
		if !found {
			t.Fatalf("%s has no definition", kind)
		}
		definitions = append(definitions, definition)
	}
	server.InstallCRDs(t, definitions...)
	client := oc{program, server.Kubeconfig, t.TempDir()}

	t.Run("admission", func(t *testing.T) { testAdmission(t, client) })
	t.Run("explain", func(t *testing.T) { testExplain(t, client) })
	t.Run("columns", func(t *testing.T) { testColumns(t, client) })
}

func object(kind, spec string) string {
	return "{apiVersion: machineconfiguration.openshift.io/v1, kind: " + kind + ", metadata: {name: test}, spec: " + spec + "}\n"
}

func testAdmission(t *testing.T, client oc) {
	t.Helper()
	for name, c := range map[string]struct{ kind, spec, stored, refusal string }{
		"unknown fields are pruned": {kind: "MachineConfig", spec: `{fips: true, fibs: true}`, stored: `{"fips":true}`},
		"wrong type":                {kind: "MachineConfig", spec: `{fips: "yes"}`, refusal: "spec.fips"},
		"wrong type in Ignition": {
			kind: "MachineConfig", spec: `{config: {storage: {files: [{mode: "0644"}]}}}`, refusal: "spec.config.storage.files[0].mode",
		},
		"null is kept": {kind: "MachineConfig", spec: `{kernelArguments: null}`, stored: `{"kernelArguments":null}`},
		"networkd is kept": {
			kind: "MachineConfig", spec: `{config: {networkd: {units: [{name: a.network}]}}}`,
			stored: `{"config":{"networkd":{"units":[{"name":"a.network"}]}}}`,
		},
		"spec 2 and slips are kept at any depth": {
			kind: "MachineConfig", spec: `{config: {storage: {files: [{append: true, contents: {inline: x}, filesystem: root, user: null}]}}}`,
			stored: `{"config":{"storage":{"files":[{"append":true,"contents":{"inline":"x"},"filesystem":"root","user":null}]}}}`,
		},
		"a number":     {kind: "MachineConfigPool", spec: `{maxUnavailable: 2}`, stored: `{"maxUnavailable":2}`},
		"a percentage": {kind: "MachineConfigPool", spec: `{maxUnavailable: 25%}`, stored: `{"maxUnavailable":"25%"}`},
		"a word":       {kind: "MachineConfigPool", spec: `{maxUnavailable: two}`, refusal: "spec.maxUnavailable"},
	} {
		t.Run(name, func(t *testing.T) {
			output, err := client.run("---\n"+object(c.kind, c.spec), "create", "-f-", "--dry-run=server", "--validate=false", "-o=jsonpath={.spec}")
			if c.refusal != "" && (err == nil || !strings.Contains(output, c.refusal)) {
				t.Errorf("got %s, want a refusal of %s", output, c.refusal)
			}
			if c.stored != "" && output != c.stored {
				t.Errorf("got %s, want %s", output, c.stored)
			}
		})
	}
}

func testExplain(t *testing.T, client oc) {
	t.Helper()
	for field, want := range map[string]string{
		"machineconfig.spec.config.storage.files.mode":      "644 is decimal",
		"mc.spec.config.systemd.units.dropins.contents":     "contents of the drop-in",
		"mc.spec.config.passwd.users.sshAuthorizedKeys":     "SSH keys",
		"mcp.spec.maxUnavailable":                           "percentage",
		"controllerconfig.spec.clusterDNSIP":                "cluster DNS",
		"kubeletconfig.spec.machineConfigPoolSelector":      "selects which pools",
		"ctrcfg.spec.containerRuntimeConfig.pidsLimit":      "maximum number of processes",
		"mcp.spec.nodeSelector.matchExpressions.operator":   "relationship to a set of values",
		"controllerconfig.spec.infra.status.platformStatus": "underlying infrastructure",
	} {
		// The server publishes a new kind's OpenAPI document a moment after it serves the kind.
		var output string
		_ = wait.PollUntilContextTimeout(t.Context(), 200*time.Millisecond, time.Minute, true, func(context.Context) (bool, error) {
			var err error
			output, err = client.run("", "explain", field)
			return err == nil, nil
		})
		if !strings.Contains(strings.Join(strings.Fields(output), " "), want) {
			t.Errorf("oc explain %s does not mention %q:\n%s", field, want, output)
		}
	}
}

func testColumns(t *testing.T, client oc) {
	t.Helper()
	for _, c := range []struct{ kind, spec, want string }{
		{"MachineConfig", `{config: {ignition: {version: 3.5.0}}}`, "3.5.0"},
		{"MachineConfigPool", `{}`, "DEGRADEDMACHINECOUNT"},
		{"KubeletConfig", `{}`, "SUCCESS"},
		{"ContainerRuntimeConfig", `{containerRuntimeConfig: {}}`, "SUCCESS"},
	} {
		if output, err := client.run("---\n"+object(c.kind, c.spec), "create", "-f-"); err != nil {
			t.Fatal(output)
		}
		if output, _ := client.run("", "get", c.kind); !strings.Contains(output, c.want) {
			t.Errorf("oc get %s does not show %s:\n%s", c.kind, c.want, output)
		}
	}
}

func TestEveryDefaultCRDInstalls(t *testing.T) {
	server := startServer(t)
	var definitions [][]byte
	for _, resource := range schema.Resources() {
		definition, found := schema.CRD(release.Default, resource.Group, resource.Kind)
		if found && !slices.ContainsFunc(definitions, func(other []byte) bool { return bytes.Equal(other, definition) }) {
			definitions = append(definitions, definition)
		}
	}
	if len(definitions) < 50 {
		t.Fatalf("only %d definitions", len(definitions))
	}
	server.InstallCRDs(t, definitions...)
}
