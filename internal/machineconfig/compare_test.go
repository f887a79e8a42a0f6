package machineconfig_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	operatorv1 "github.com/openshift/api/operator/v1"
	"pgregory.net/rapid"

	"slipway/internal/document"
	"slipway/internal/machineconfig"
	"slipway/internal/testutil"
)

func readCluster(t *testing.T, text string) machineconfig.Cluster {
	t.Helper()
	documents, unreadable := document.Parse("a.yaml", []byte(text))
	cluster, findings := machineconfig.ReadCluster(documents)
	if err := append(unreadable, findings...).Err(); err != nil {
		t.Fatal(err)
	}
	return cluster
}

func other(apiVersion, kind, name, spec string) string {
	return fmt.Sprintf("---\n{apiVersion: %s.openshift.io/v1, kind: %s, metadata: {name: %s}, spec: {%s}}\n", apiVersion, kind, name, spec)
}

func TestCompareClusters(t *testing.T) {
	worker := func(spec string) string { return manifest("a", "worker", spec) }
	file := func(path, text string) string {
		return worker(files("{path: " + path + ", contents: {source: 'data:," + url.PathEscape(text) + "'}}"))
	}
	section := func(text string) string { return worker(ignition("3.5.0", text)) }
	policy := func(text string) string {
		return other("operator", "MachineConfiguration", "cluster", "nodeDisruptionPolicy: {"+text+"}")
	}
	kubelet := func(pods string) string {
		return other("machineconfiguration", "KubeletConfig", "pods", "kubeletConfig: {maxPods: "+pods+"}, "+
			`machineConfigPoolSelector: {matchLabels: {pools.operator.machineconfiguration.openshift.io/master: ""}}`)
	}
	infra := other("machineconfiguration", "MachineConfigPool", "infra",
		"machineConfigSelector: {matchExpressions: [{key: machineconfiguration.openshift.io/role, operator: In, values: [worker, infra]}]}")
	const conf, registry = "/etc/containers/registries.conf", "[[registry]]\nlocation = \"a.io\"\n[[registry.mirror]]\nlocation = \"b.io\"\n"
	const mirror, search = "[[registry.mirror]]\nlocation = \"c.io\"\n", "unqualified-search-registries = "

	for name, c := range map[string]struct{ older, newer, want string }{
		"renamed":       {file("/a", "x"), strings.Replace(file("/a", "x"), "name: a", "name: b", 1), ""},
		"a file":        {file("/a", "x"), file("/a", "y"), "worker reboot: changed file /a"},
		"a removal":     {file("/a", "x"), "", "worker reboot: removed file /a"},
		"a free file":   {"", file("/etc/nmstate/openshift/a.yml", "x"), "worker nothing: added file /etc/nmstate/openshift/a.yml"},
		"its neighbour": {"", file("/etc/nmstate/openshift2", "x"), "worker reboot: added file /etc/nmstate/openshift2"},
		"a reload":      {"", file("/etc/containers/policy.json", "{}"), "worker reload: added file /etc/containers/policy.json"},
		"a unit":        {"", section("systemd: {units: [{name: a.service, mask: true}]}"), "worker reboot: added unit a.service"},
		"a key":         {"", section("passwd: {users: [{name: core, sshAuthorizedKeys: [a]}]}"), "worker nothing: added user core"},
		"another user":  {"", section("passwd: {users: [{name: bob}]}"), "worker impossible: added user bob"},
		"arguments":     {worker("kernelArguments: [a, b]"), worker("kernelArguments: [b, a]"), "worker reboot: changed kernelArguments"},
		"fips":          {"", worker("fips: true"), "worker impossible: changed fips"},
		"a disk":        {"", section("storage: {disks: [{device: /dev/sdb}]}"), "worker impossible: changed config.storage.disks"},
		"a link":        {"", section("storage: {links: [{path: /a, target: /b}]}"), "worker impossible: changed config.storage.links"},
		"no more links": {section("storage: {links: [{path: /a, target: /b}]}"), "", "worker nothing: changed config.storage.links"},
		"the kubelet":   {kubelet("250"), kubelet("500"), "master reboot: changed KubeletConfig pods"},
		"a new pool":    {file("/a", "x"), file("/a", "x") + infra + manifest("b", "infra", "kernelType: realtime"), "infra reboot: changed kernelType"},

		"a digest mirror":  {file(conf, registry), file(conf, registry+mirror+`pull-from-mirror = "digest-only"`), "worker reload: changed file " + conf},
		"a tag mirror":     {file(conf, registry), file(conf, registry+mirror), "worker drain: changed file " + conf},
		"one mirror fewer": {file(conf, registry+mirror), file(conf, registry), "worker drain: changed file " + conf},
		"searched last":    {file(conf, search+`["a"]`), file(conf, search+`["a", "b"]`), "worker reload: changed file " + conf},
		"searched first":   {file(conf, search+`["a"]`), file(conf, search+`["b", "a"]`), "worker drain: changed file " + conf},

		"the nearest rule": {
			"", file("/etc/a/b", "x") + policy("files: [{path: /etc, actions: [{type: None}]}, {path: /etc/a/, actions: [{type: Drain}, {type: DaemonReload}]}]"),
			"worker drain: added file /etc/a/b",
		},
		"a unit's rule": {
			"", section("systemd: {units: [{name: a.service}]}") + policy("units: [{name: a.service, actions: [{type: Restart, restart: {serviceName: a.service}}]}]"),
			"worker reload: added unit a.service",
		},
		"the keys' rule": {
			"", section("passwd: {users: [{name: core, sshAuthorizedKeys: [a]}]}") + policy("sshkey: {actions: [{type: Reboot}]}"), "worker reboot: added user core",
		},
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			for _, pool := range machineconfig.CompareClusters(readCluster(t, c.older), readCluster(t, c.newer)) {
				for _, d := range pool.Differences {
					got = append(got, fmt.Sprintf("%s %s: %s %s", pool.Pool, pool.Cost, d.How, d.What))
				}
			}
			if strings.Join(got, "\n") != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestCompareSeesWhatTheNameSees(t *testing.T) {
	render := func(t *rapid.T) machineconfig.Config {
		rendered, _ := renderRole("worker", []machineconfig.Config{machineconfig.New("a", "worker", anyIgnition(t))})
		return rendered
	}
	testutil.Property(t, 300, func(t *rapid.T) {
		a, b := render(t), render(t)
		var policy operatorv1.NodeDisruptionPolicyConfig
		if same := machineconfig.Compare(a, a, policy); len(same.Differences) > 0 {
			t.Fatalf("a config differs from itself: %v", same)
		}
		// The order of units alone changes the name and nothing on a node.
		if len(a.Ignition.Systemd.Units) < 2 && (len(machineconfig.Compare(a, b, policy).Differences) == 0) != (a.Name() == b.Name()) {
			t.Fatalf("%s and %s", a.Object.Spec.Config.Raw, b.Object.Spec.Config.Raw)
		}
	})
}

func TestInventory(t *testing.T) {
	cluster := readCluster(t, manifest("a", "worker", "kernelArguments: [quiet], "+ignition("3.5.0",
		"storage: {files: [{path: /a, contents: {source: 'data:,abc'}}]}, systemd: {units: [{name: a.service, enabled: true}]}"))+
		manifest("b", "worker", "extensions: [ipsec], "+ignition("3.5.0",
			"storage: {files: [{path: /a, mode: 0600}]}, systemd: {units: [{name: a.service, dropins: [{name: b.conf}]}]}")))
	rendering, _ := cluster.Render(cluster.Pool("worker"))
	want := []machineconfig.Item{
		{Type: "file", Name: "/a", Detail: "0600, 3 bytes", From: []string{"a", "b"}},
		{Type: "unit", Name: "a.service", Detail: "enabled, drop-in b.conf", From: []string{"a", "b"}},
		{Type: "extension", Name: "ipsec", From: []string{"b"}},
		{Type: "kernel argument", Name: "quiet", From: []string{"a"}},
	}
	if diff := cmp.Diff(want, rendering.Inventory()); diff != "" {
		t.Error(diff)
	}
}
