package local

import (
	"strings"
	"testing"

	"slipway/internal/document"
	"slipway/internal/installconfig"
	"slipway/internal/platform"
)

func TestCheck(t *testing.T) {
	const (
		required = `{apiVersion: config.openshift.io/v1, kind: Proxy, metadata: {name: cluster}}
---
{apiVersion: config.openshift.io/v1, kind: Network, metadata: {name: cluster},
			spec: {networkType: Routed, clusterNetwork: [{cidr: 10.128.0.0/14, hostPrefix: 23}], serviceNetwork: [172.30.0.0/16]}}`
		machineConfig = `{apiVersion: machineconfiguration.openshift.io/v1, kind: MachineConfig,
			metadata: {name: 50-mine, labels: {machineconfiguration.openshift.io/role: worker}}, spec: `
		route = `{apiVersion: route.openshift.io/v1, kind: Route, metadata: {name: web}}`
	)
	config, findings := installconfig.Load([]byte("{apiVersion: v1, metadata: {name: a}, baseDomain: example.test, platform: {local: {}}}"), installconfig.Options{})
	if err := findings.Err(); err != nil {
		t.Fatal(err)
	}
	for manifest, want := range map[string]string{
		machineConfig + `{config: {ignition: {version: 3.5.0}, storage: {files: [{path: /etc/a, contents: {source: "data:,a"}}]}}}}`:                                                                                                        "",
		machineConfig + `{config: {ignition: {version: 3.2.0}, storage: {disks: [{device: /dev/sda}]}}}}`:                                                                                                                                   "error spec.config.storage.disks",
		machineConfig + `{kernelArguments: [nosmt], kernelType: default}}`:                                                                                                                                                                  "warning spec.kernelArguments",
		`{apiVersion: machineconfiguration.openshift.io/v1, kind: KubeletConfig, metadata: {name: pods}, spec: {autoSizingReserved: true, machineConfigPoolSelector: {matchLabels: {machineconfiguration.openshift.io/mco-built-in: ""}}}}`: "error spec.autoSizingReserved",
		`{apiVersion: config.openshift.io/v1, kind: OAuth, metadata: {name: cluster}}`:                                                                                                                                                      "",
		route: "error kind",
		route + "\n---\n" + `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: routes.route.openshift.io},
			spec: {group: route.openshift.io, names: {kind: Route}}}`: "",
	} {
		documents, findings := document.Parse("mine.yaml", []byte(required+"\n---\n"+manifest))
		var got []string
		for _, finding := range append(findings, (Platform{}).Check(platform.Cluster{Config: config, Documents: documents})...) {
			got = append(got, string(finding.Severity)+" "+finding.Field)
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%s\ngot %q, want %q", manifest, got, want)
		}
	}
}
