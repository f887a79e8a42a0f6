package machineconfig_test

import (
	"strings"
	"testing"

	operatorv1 "github.com/openshift/api/operator/v1"

	"slipway/internal/document"
	"slipway/internal/machineconfig"
)

// FuzzTranslate checks that whatever is accepted, in any version of Ignition's
// spec, renders to a config that is accepted in turn and means the same.
func FuzzTranslate(f *testing.F) {
	f.Add(files(`{path: /etc/a, mode: 420, contents: {source: "data:,a%20b"}}, {path: /etc/b, contents: {compression: gzip, source: "data:;base64,H4sIAAAAAAAAA0sEAEO+t+gBAAAA"}}`))
	f.Add(ignition("2.2.0", `storage: {files: [{filesystem: root, path: /etc/a, mode: 420, contents: {source: "data:,a"}}, {filesystem: root, path: /etc/a, append: true}]}`))
	f.Add(ignition("2.2.0", `systemd: {units: [{name: a.service, enable: true, contents: "[Unit]"}, {name: a.service, dropins: [{name: b.conf}]}]}, passwd: {users: [{name: core, sshAuthorizedKeys: [a, a]}]}`))
	f.Add(ignition("3.2.0", `systemd: {units: [{name: a.service, mask: true}]}, storage: {links: [{path: /etc/l, target: /etc/a}], directories: [{path: /etc/d}]}`) + ", kernelArguments: [a=b], extensions: [usbguard]")
	f.Fuzz(func(t *testing.T, spec string) {
		documents, _ := document.Parse("mc.yaml", []byte(manifest("a", machineconfig.Worker, spec)))
		configs, parsed := machineconfig.Parse(documents)
		rendered, findings := renderRole(machineconfig.Worker, configs)
		for _, finding := range append(parsed, findings...) {
			if strings.HasPrefix(finding.Field, "spec.config.") && finding.Fix == "" {
				t.Fatalf("%v does not say what to do", finding)
			}
		}
		if findings.Err() != nil {
			return
		}
		again, findings := machineconfig.FromObject(rendered.Object)
		if err := findings.Err(); err != nil {
			t.Fatalf("%v\n%s", err, rendered.Object.Spec.Config.Raw)
		}
		if update := machineconfig.Compare(rendered, again, operatorv1.NodeDisruptionPolicyConfig{}); len(update.Differences) > 0 {
			t.Fatalf("read back, it differs: %v", update.Differences)
		}
	})
}
