// Package validate_test times whole slipway processes that validate and explain:
//
//	go test -bench . -benchtime 11x ./bench/validate -args -slipway $PWD/bin/slipway [-peer openshift-install]
package validate_test

import (
	"encoding/base64"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

var (
	slipway = flag.String("slipway", "slipway", "the program to time")
	peer    = flag.String("peer", "", "an openshift-install to compare explain with")
)

const installConfig = `apiVersion: v1
baseDomain: example.com
metadata: {name: bench}
platform: {none: {}}
pullSecret: '{"auths":{"registry.example.com":{"auth":"ZHVtbXk6ZHVtbXk="}}}'
`

// manifests are taken in turn. MachineConfigs are the most work, since they also merge.
var manifests = []string{machineConfig, machineConfig, `apiVersion: v1
kind: ConfigMap
metadata: {name: added-%[1]d, namespace: default}
data: {text: %[2]s}
`, `apiVersion: operator.openshift.io/v1
kind: IngressController
metadata: {name: added-%[1]d, namespace: openshift-ingress-operator}
spec:
  domain: apps-%[1]d.example.com
  replicas: 2
  endpointPublishingStrategy: {type: HostNetwork}
`}

const machineConfig = `apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfig
metadata:
  name: added-%[1]d
  labels:
    machineconfiguration.openshift.io/role: worker
spec:
  config:
    ignition:
      version: 3.2.0
    storage:
      files:
      - path: /etc/added/%[1]d.conf
        mode: 0644
        contents:
          source: data:;base64,%[2]s
    systemd:
      units:
      - name: added-%[1]d.service
        enabled: true
        contents: |
          [Service]
          ExecStart=/usr/bin/true
          [Install]
          WantedBy=multi-user.target
`

func BenchmarkValidate(b *testing.B) {
	text := base64.StdEncoding.EncodeToString([]byte(strings.Repeat("server 10.0.0.1 iburst\n", 10)))
	for _, count := range []int{0, 1000, 10000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			dir := b.TempDir()
			write(b, filepath.Join(dir, "install-config.yaml"), installConfig)
			run(b, *slipway, "create", "manifests", "--dir", dir)
			for i := range count {
				write(b, filepath.Join(dir, "openshift", fmt.Sprintf("added-%d.yaml", i)), fmt.Sprintf(manifests[i%len(manifests)], i, text))
			}
			measure(b, *slipway, "validate", "--dir", dir)
		})
	}
}

func BenchmarkExplain(b *testing.B) {
	b.Run("version", func(b *testing.B) { measure(b, *slipway, "version") })
	for _, topic := range []string{"installconfig.networking", "mc.spec.config.storage.files.mode", "infrastructure.spec", "deploy.spec"} {
		b.Run(topic, func(b *testing.B) { measure(b, *slipway, "explain", topic) })
	}
	if *peer != "" {
		b.Run("peer", func(b *testing.B) { measure(b, *peer, "explain", "installconfig.networking") })
	}
}

// measure also reports processor time, which other load on the machine disturbs less.
func measure(b *testing.B, program string, args ...string) {
	b.Helper()
	var processor time.Duration
	for b.Loop() {
		processor += run(b, program, args...)
	}
	b.ReportMetric(processor.Seconds()*1000/float64(b.N), "cpu-ms/op")
}

func run(b *testing.B, program string, args ...string) time.Duration {
	b.Helper()
	command := exec.Command(program, args...)
	if output, err := command.CombinedOutput(); err != nil {
		b.Fatalf("%s: %v\n%s", command, err, output)
	}
	return command.ProcessState.UserTime() + command.ProcessState.SystemTime()
}

func write(b *testing.B, path, text string) {
	b.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		b.Fatal(err)
	}
}
