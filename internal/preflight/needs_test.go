package preflight

import (
	"testing"

	"slipway/internal/installconfig"
)

func TestRoutersAreWhereTheBalancerMustPoint(t *testing.T) {
	const base = `apiVersion: v1
metadata: {name: demo}
baseDomain: example.com
platform: {none: {}}
pullSecret: '{"auths":{"registry.example.com":{"auth":"ZHVtbXk6ZHVtbXk="}}}'
`
	for pools, want := range map[string]string{
		"compute: [replicas: 2]":                                     "the workers",
		"compute: [replicas: 0]":                                     "the workers that you add, and the masters if they stay schedulable",
		"compute: [replicas: 0]\ncontrolPlane: {schedulable: false}": "the workers",
		"compute: [replicas: 2]\ncontrolPlane: {replicas: 1}":        "the master",
	} {
		config, findings := installconfig.Load([]byte(base+pools), installconfig.Options{})
		if err := findings.Err(); err != nil {
			t.Fatal(err)
		}
		if got := routersOf(config); got != want {
			t.Errorf("%s: got %q, want %q", pools, got, want)
		}
	}
}
