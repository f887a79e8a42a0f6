package plan

import (
	"fmt"
	"net/netip"
	"testing"

	"pgregory.net/rapid"

	"slipway/internal/installconfig"
	"slipway/internal/testutil"
)

// Whatever the install-config admits, every node has an address and a pod subnet to itself.
func TestNodesFitAndNeverCollide(t *testing.T) {
	admitted := 0
	testutil.Property(t, 300, func(t *rapid.T) {
		prefix := func(base string, shortest, longest int) netip.Prefix {
			return netip.PrefixFrom(netip.MustParseAddr(base), rapid.IntRange(shortest, longest).Draw(t, base))
		}
		p := Plan{
			Masters: rapid.SampledFrom([]int{1, 3}).Draw(t, "masters"), Workers: rapid.IntRange(0, 70).Draw(t, "workers"),
			Machines: prefix("10.213.0.0", 22, 28), Pods: prefix("10.128.0.0", 16, 22), Services: prefix("172.30.0.0", 16, 29),
			HostPrefix: rapid.IntRange(21, 29).Draw(t, "hostPrefix"),
		}
		_, findings := installconfig.Load(fmt.Appendf(nil, `{apiVersion: v1, metadata: {name: a}, baseDomain: example.test, platform: {local: {}},
			controlPlane: {replicas: %d}, compute: [{name: worker, replicas: %d}],
			networking: {machineNetwork: [{cidr: %s}], clusterNetwork: [{cidr: %s, hostPrefix: %d}], serviceNetwork: [%s]}}`,
			p.Masters, p.Workers, p.Machines, p.Pods, p.HostPrefix, p.Services), installconfig.Options{})
		if findings.Err() != nil {
			return
		}
		admitted++

		taken := map[netip.Addr]bool{p.Machines.Addr(): true, p.Gateway(): true}
		for _, node := range p.Nodes() {
			// The last address is for broadcast, so the next one must be in the network too.
			if taken[node.Address] || !p.Machines.Contains(node.Address.Next()) {
				t.Fatalf("%s has the address %s", node.Name, node.Address)
			}
			taken[node.Address] = true
		}
		for _, node := range p.Members() {
			if taken[node.Pods.Addr()] || node.Pods != node.Pods.Masked() || !p.Pods.Contains(node.Pods.Addr()) {
				t.Fatalf("%s has the pod subnet %s", node.Name, node.Pods)
			}
			taken[node.Pods.Addr()] = true
		}
		if len(p.Members()) != p.Masters+p.Workers || !p.Services.Contains(p.DNSService()) {
			t.Fatalf("members %v, DNS at %s", p.Members(), p.DNSService())
		}
	})
	if admitted < 30 {
		t.Errorf("only %d plans were admitted", admitted)
	}
}
