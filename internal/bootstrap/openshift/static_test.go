package openshift_test

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	ignitionconfig "github.com/coreos/ignition/v2/config/v3_2"

	"slipway/internal/bootstrap"
	"slipway/internal/bootstrap/openshift"
	"slipway/internal/release"
	"slipway/internal/testutil"
)

// variants are settings that between them give every line of every file.
func variants() map[string]openshift.Settings {
	inPlace := settings(release.Newest)
	inPlace.InstallationDisk = "/dev/sda"
	inPlace.Proxy.HTTPSProxy = "http://user:p%40ss@proxy.example.com"
	return map[string]openshift.Settings{"oldest": settings(release.Oldest), "newest in place": inPlace}
}

func TestIgnitionAcceptsEveryRelease(t *testing.T) {
	for version := release.Oldest; version <= release.Newest; version++ {
		for _, disk := range []string{"", "/dev/sda"} {
			s := settings(version)
			s.InstallationDisk = disk
			data, err := bootstrap.Marshal(config(t, s))
			if err != nil {
				t.Fatal(err)
			}
			if _, report, err := ignitionconfig.Parse(data); err != nil || len(report.Entries) > 0 {
				t.Errorf("%s, disk %q: %v\n%s", version, disk, err, report)
			}
		}
	}
}

func TestScriptsPassShellcheck(t *testing.T) {
	t.Parallel()
	shellcheck := testutil.Program(t, "shellcheck")
	checked := map[string]bool{}
	for name, s := range variants() {
		n := &node{t: t, root: t.TempDir()}
		args := []string{"--external-sources", "--check-sourced", "--source-path=" + n.root}
		for _, file := range config(t, s).Storage.Files {
			text, copied := contents(t, file), "/."+file.Path // This keeps usr/local where shellcheck looks.
			n.write(copied, text, 0o644)
			if strings.HasPrefix(text, "#!") && !checked[text] {
				args, checked[text] = append(args, n.path(copied)), true
			}
		}
		if output, err := exec.Command(shellcheck, args...).CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", name, err, output)
		}
	}
}

func TestUnitsPassSystemdAnalyze(t *testing.T) {
	t.Parallel()
	testutil.Program(t, "systemd-analyze")
	n := newNode(t)
	n.ignite(config(t, variants()["newest in place"]))
	afterReboot := n.butane("/usr/local/lib/slipway/master.bu").Systemd.Units[0]
	afterReboot.Name = "installed-" + afterReboot.Name

	// These come with the node's image.
	for _, name := range []string{"crio", "sshd", "NetworkManager", "systemd-journal-gatewayd"} {
		n.write("/etc/systemd/system/"+name+".service", "[Service]\nExecStart=/bin/true\n", 0o644)
	}
	names := []string{"systemd-journal-gatewayd.service"}
	for _, unit := range append(n.units, afterReboot) {
		if unit.Contents != nil {
			n.write(filepath.Join("/etc/systemd/system", unit.Name), *unit.Contents, 0o644)
			names = append(names, unit.Name)
		}
	}
	output, _ := n.run(fmt.Sprintf("systemd-analyze verify --man=no %s; echo finished", strings.Join(names, " ")))
	// It exits 0 for most faults, so it must be silent, except that this machine may lack the journal gateway.
	output = regexp.MustCompile(`(?m)^.*Command /usr/lib/systemd/systemd-journal-gatewayd is not executable.*\n`).ReplaceAllString(output, "")
	if output != "finished\n" {
		t.Error(output)
	}
}
