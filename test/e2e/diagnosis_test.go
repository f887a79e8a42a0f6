//go:build e2e && linux

package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	ignition "github.com/coreos/ignition/v2/config/v3_5/types"

	"slipway/internal/gather/diagnose"
	"slipway/internal/machineconfig"
	"slipway/internal/pki"
	"slipway/internal/platform/local"
	"slipway/internal/platform/local/hub"
	"slipway/internal/platform/local/seed"
)

// Each test starts the machines and waits for its fault to show, however slow this machine is.
// Only then does "create cluster" get a moment in which to time out.
func TestBrokenInstalls(t *testing.T) {
	for _, broken := range []struct {
		name     string
		masters  int
		sabotage func(cluster)
		showing  func(cluster) error
		cause    string
		quote    string
	}{
		{"config server blocked", 1, blockConfigServer, onConsole("GET error"), "config-server", ":22623/config/master"},
		{"expired certificate", 1, expireConfigServer, onConsole("GET error"), "certificate-expired", "has expired"},
		{"unit that stops the kubelet", 1, stopKubelet, inJournal("master-0", "kubelet", "Stopped", 1), "kubelet-down", "Stopped kubelet"},
		{"etcd without quorum", 3, isolateEtcd, inJournal("master-0", "etcd", "new election", 3), "etcd-quorum", "new election"},
		{"master that never starts", 3, hangFirstMaster, inJournal("bootstrap", "bootkube", "not joined: master-0", 1), "masters-missing", "not joined: master-0"},
	} {
		t.Run(broken.name, func(t *testing.T) {
			c := newCluster(t, shape{name: "broken", masters: broken.masters})
			broken.sabotage(c)
			c.slipway("create", "infrastructure")
			c.eventually("the fault", func() error { return broken.showing(c) })
			c.fails(c.command("create", "cluster", "--timeout", "2s"), 5, "("+broken.cause+")")
			c.diagnosed(broken.cause, broken.quote)
		})
	}
}

// diagnosed expects the newest bundle to show a cause first, with a quote in its evidence.
func (c cluster) diagnosed(cause, quote string) {
	c.Helper()
	report := c.analyze()
	if len(report.Causes) == 0 || report.Causes[0].ID != cause || !strings.Contains(fmt.Sprint(report.Causes[0].Evidence), quote) {
		c.Errorf("want %s first, with %q, got:\n%s", cause, quote, report)
	}
}

func (c cluster) analyze() diagnose.Report {
	c.Helper()
	var report diagnose.Report
	if err := json.Unmarshal([]byte(c.slipway("analyze", "-o", "json")), &report); err != nil {
		c.Fatal(err)
	}
	return report
}

func blockConfigServer(c cluster) {
	const firewall = `[Service]
ExecStartPre=nft "add table ip wall; add chain ip wall in { type filter hook input priority 0; }; add rule ip wall in tcp dport 22623 drop"
`
	c.editBootstrap(func(config *ignition.Config) {
		config.Storage.Files = append(config.Storage.Files,
			machineconfig.File("/etc/systemd/system/bootkube.service.d/firewall.conf", 0o644, []byte(firewall)))
	})
}

// expireConfigServer gives it a certificate that was made two days ago, for one day.
func expireConfigServer(c cluster) {
	old, err := pki.Set{}.Ensure(c.Context(), []pki.Spec{pki.Authority("old", pki.ECDSA, 24*time.Hour)}, time.Now().Add(-48*time.Hour))
	c.editBootstrap(func(config *ignition.Config) {
		file := &config.Storage.Files[slices.IndexFunc(config.Storage.Files, func(f ignition.File) bool { return f.Path == seed.File })]
		var secrets seed.Seed
		data, errRead := machineconfig.Contents(*file)
		errDecode := json.Unmarshal(data, &secrets)
		secrets.ConfigServer = old["old"]
		data, errEncode := json.Marshal(secrets)
		if err := errors.Join(err, errRead, errDecode, errEncode); err != nil {
			c.Fatal(err)
		}
		*file = machineconfig.File(seed.File, 0o600, data)
	})
}

func (c cluster) editBootstrap(edit func(*ignition.Config)) {
	c.Helper()
	c.slipway("create", "ignition-configs")
	var config ignition.Config
	if err := json.Unmarshal([]byte(c.read("bootstrap.ign")), &config); err != nil {
		c.Fatal(err)
	}
	edit(&config)
	edited, err := json.Marshal(config)
	if err != nil {
		c.Fatal(err)
	}
	c.write("bootstrap.ign", string(edited))
}

func stopKubelet(c cluster) {
	c.addMasterUnit("After=kubelet.service", "systemctl stop kubelet", "kubelet.service")
}

// isolateEtcd leaves master-0's member by itself.
func isolateEtcd(c cluster) {
	c.addMasterUnit("Before=etcd.service\nConditionHost=!master-0", "sleep infinity", "etcd.service")
}

func hangFirstMaster(c cluster) {
	c.addMasterUnit("DefaultDependencies=no\nBefore=sysinit.target\nConditionHost=master-0", "sleep infinity", "sysinit.target")
}

func (c cluster) addMasterUnit(settings, command, wantedBy string) {
	unit := fmt.Sprintf("[Unit]\n%s\n[Service]\nType=oneshot\nExecStart=%s\n[Install]\nWantedBy=%s\n", settings, command, wantedBy)
	c.write("openshift/50-fault.yaml", machineConfig("50-fault", "master",
		fmt.Sprintf("config: {ignition: {version: 3.4.0}, systemd: {units: [{name: fault.service, enabled: true, contents: %q}]}}", unit)))
}

func onConsole(text string) func(cluster) error {
	return func(c cluster) error {
		console, err := os.ReadFile(local.DefaultHome().Cluster(c.infraID()).Path(hub.DiskOf("master-0").Console()))
		return errors.Join(err, has(string(console), text, 1))
	}
}

// infraID does not wait for the API, as status would.
func (c cluster) infraID() string {
	var metadata struct{ InfraID string }
	if err := json.Unmarshal([]byte(c.read("metadata.json")), &metadata); err != nil {
		c.Fatal(err)
	}
	return metadata.InfraID
}

func inJournal(node, unit, text string, times int) func(cluster) error {
	return func(c cluster) error {
		journal, err := try(c.command("ssh", node, "--", "sudo journalctl -u "+unit))
		return errors.Join(err, has(journal, text, times))
	}
}

func has(output, text string, times int) error {
	if strings.Count(output, text) < times {
		return fmt.Errorf("want %q %d times in:\n%s", text, times, output)
	}
	return nil
}
