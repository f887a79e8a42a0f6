package gather

import (
	"encoding/json"
	"errors"
	"path"
	"slices"
	"strings"
	"unicode"

	"slipway/internal/gather/remote"
)

const renderedAssets = "rendered-assets/openshift"

// Of a longer log, the last so many lines are taken.
const (
	journalLines = "2000000"
	logLines     = "200000"
)

func openShiftBootstrap() []source {
	return slices.Concat(
		anyHost("", "bootstrap", "release-image", "release-image-download", "node-image-pull", "node-image-overlay",
			"crio-configure", "crio", "kubelet", "bootkube", "approve-csr", "progress", "sssd"),
		coreOS("bootstrap", "bootstrap/pods"),
		[]source{
			assets(),
			directory("bootstrap/services", "/var/log/openshift"),
			directory("bootstrap/containers/bootstrap-control-plane", "/var/log/bootstrap-control-plane"),
			beforeReboot(),
		})
}

func openShiftMaster(dir string) []source {
	return slices.Concat(
		anyHost(dir, dir, "crio", "kubelet", "machine-config-daemon-firstboot", "machine-config-daemon-pull",
			"nodeip-configuration", "ovs-configuration", "openshift-azure-routes", "sssd"),
		coreOS(dir, dir+"/containers"))
}

func localBootstrap() []source { return append(anyHost("", "bootstrap", "bootkube"), assets()) }

var localControlPlane = []string{
	"etcd", "kube-apiserver", "kube-apiserver-ready", "kube-controller-manager", "kube-scheduler", "machine-config-operator",
}

// localNode takes containers' logs from the disk, since the node image has no crictl.
func localNode(dir string, units ...string) []source {
	units = slices.Concat(units, []string{"containerd", "kubelet", "kubelet-join", "machine-config-daemon"})
	return append(anyHost(dir, dir, units...), directory(dir+"/containers", "/var/log/pods"))
}

// anyHost is what systemd and the network can tell. The bootstrap host's failed units go at the bundle's top, apart from the rest.
func anyHost(unitsDir, dir string, units ...string) []source {
	everything := output(dir+"/journals/journal.log.gz", "journalctl", "--no-pager", "--output=with-unit", "--lines="+journalLines)
	everything.Gzip, everything.bulky = true, true
	sources := []source{
		everything,
		failedUnits(unitsDir),
		output(dir+"/network/ip-addr.txt", "ip", "address"),
		output(dir+"/network/ip-route.txt", "ip", "route", "show", "table", "all"),
		output(dir+"/network/hostname.txt", "uname", "--nodename"),
		output(dir+"/network/resolv.conf", "cat", "/etc/resolv.conf"),
		asRoot(output(dir+"/network/netstat.txt", "ss", "--all", "--numeric", "--processes")),
		output(dir+"/date.txt", "date", "--utc", "--iso-8601=seconds"),
		output(dir+"/df.txt", "df", "--human-readable", "--local", "/", "/var", "/run"),
	}
	for _, unit := range units {
		sources = append(sources, journal(dir+"/journals/"+unit+".log", unit, "--boot"))
	}
	return sources
}

func coreOS(dir, podmanDir string) []source {
	return []source{
		containers(dir+"/containers", "crictl", parseCRI, "--output=json"),
		containers(podmanDir, "podman", parsePodman, "--format={{.ID}} {{.Names}}"),
		asRoot(output(dir+"/rpm-ostree/status", "rpm-ostree", "status")),
		asRoot(output(dir+"/rpm-ostree/history", "rpm-ostree", "ex", "history")),
	}
}

func output(path string, args ...string) source {
	return source{path: path, Command: remote.Command{Args: args}}
}

func asRoot(s source) source {
	s.Root = true
	return s
}

func journal(path, unit string, flags ...string) source {
	return output(path, append([]string{"journalctl", "--no-pager", "--quiet", "--output=short", "--lines=" + logLines, "--unit=" + unit}, flags...)...)
}

func directory(path, onHost string, flags ...string) source {
	const changedWhileRead = 1
	args := slices.Concat([]string{"tar", "--create", "--gzip", "--file=-", "--directory=" + onHost}, flags, []string{"."})
	return source{path: path, form: tree, bulky: true, Command: remote.Command{Args: args, Root: true, IfExists: onHost, AlsoFine: changedWhileRead}}
}

// assets leaves on the host the files that are nothing but secrets.
func assets() source {
	var flags []string
	for _, name := range []string{"*secret*", "*kubeconfig*", "*password*", "*.key", ".kube", "*.ign", "*.tar.gz", "slipway-seed.json"} {
		flags = append(flags, "--exclude="+name)
	}
	return directory(renderedAssets, "/opt/openshift", flags...)
}

// beforeReboot is the bundle that a single node made while it was its own bootstrap host.
func beforeReboot() source {
	const archive = "/var/log/log-bundle-bootstrap.tar.gz"
	return source{path: "log-bundle-bootstrap", form: tree, bulky: true, Command: remote.Command{Args: []string{"cat", archive}, Root: true, IfExists: archive}}
}

// failedUnits asks as root, who needs no D-Bus.
func failedUnits(dir string) source {
	const notRunning = 3
	list := asRoot(output(path.Join(dir, "failed-units.txt"), "systemctl", "list-units", "--state=failed", "--full", "--no-pager"))
	list.leadsTo = func(table []byte) (sources []source, _ error) {
		for line := range strings.Lines(string(table)) {
			// A row is a bullet, and then the columns UNIT, LOAD and ACTIVE.
			if row := strings.Fields(strings.TrimLeft(line, "*● ")); len(row) > 2 && row[2] == "failed" {
				name := path.Join(dir, "unit-status", fileName(row[0]))
				status := asRoot(output(name+".txt", "systemctl", "status", "--full", "--no-pager", "--", row[0]))
				status.AlsoFine = notRunning
				sources = append(sources, status, journal(name+".log", row[0]))
			}
		}
		return sources, nil
	}
	return list
}

type container struct {
	ID       string `json:"id"`
	Metadata struct {
		Name string `json:"name"`
	} `json:"metadata"`
}

// containers takes the log and the description of each that a runtime lists.
func containers(dir, runtime string, parse func([]byte) ([]container, error), format string) source {
	list := asRoot(output(dir, runtime, "ps", "--all", format))
	list.form = listing
	list.leadsTo = func(text []byte) (sources []source, err error) {
		all, err := parse(text)
		for _, c := range all {
			name := path.Join(dir, fileName(c.Metadata.Name+"-"+c.ID))
			log := asRoot(output(name+".log", runtime, "logs", "--tail="+logLines, "--", c.ID))
			log.WithErrors = true
			sources = append(sources, log, asRoot(output(name+".inspect", runtime, "inspect", "--", c.ID)))
		}
		return sources, err
	}
	return list
}

func parseCRI(text []byte) ([]container, error) {
	var list struct {
		Containers []container `json:"containers"`
	}
	if json.Unmarshal(text, &list) != nil {
		return nil, errors.New("crictl did not list its containers in JSON")
	}
	return list.Containers, nil
}

func parsePodman(text []byte) (all []container, _ error) {
	for line := range strings.Lines(string(text)) {
		var c container
		if c.ID, c.Metadata.Name, _ = strings.Cut(strings.TrimSpace(line), " "); c.ID != "" {
			all = append(all, c)
		}
	}
	return all, nil
}

// fileName keeps a name that a machine chose from being a path.
func fileName(name string) string {
	return strings.Map(func(c rune) rune {
		if c == '/' || !unicode.IsPrint(c) {
			return '_'
		}
		return c
	}, name)
}
