package install

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"slipway/internal/assets"
	"slipway/internal/manifests"
	"slipway/internal/merge"
	"slipway/internal/testutil"
)

const (
	sshFile     = "openshift/99_openshift-machineconfig_99-worker-ssh.yaml"
	ingressFile = "manifests/cluster-ingress-02-config.yml"
)

// choices is the part of the install-config that a sequence changes.
type choices struct {
	workers                     int
	proxy, services, machineKey string
}

var firstChoices = choices{workers: 1, proxy: "http://a.example.com", services: "172.30.0.0/16", machineKey: sshKey}

func (c choices) yaml() string {
	return strings.Replace(sized(3, c.workers, ""), sshKey, fmt.Sprintf("%q", c.machineKey), 1) +
		fmt.Sprintf("proxy: {httpProxy: %q}\nnetworking: {serviceNetwork: [%s]}\n", c.proxy, c.services)
}

// An editable is a field, the values that the user may give it, and the value that we generate.
type editable struct {
	file, field string
	values      []any
	generated   func(choices) any
}

func absent(choices) any { return nil }

var editables = []*editable{
	{schedulerFile, "spec.mastersSchedulable", []any{true, false}, func(c choices) any { return c.workers == 0 }},
	{manifests.ProxyPath, "spec.httpProxy", []any{"http://b.example.com", "http://c.example.com"}, func(c choices) any { return c.proxy }},
	{manifests.NetworkPath, "spec.serviceNetwork", []any{[]any{"172.31.0.0/16"}, []any{"172.29.0.0/16"}}, func(c choices) any { return []any{c.services} }},
	{manifests.InfrastructurePath, "metadata.labels.team", []any{"red", "blue"}, absent},
	{manifests.ClusterConfigPath, "data.note", []any{"one", "two"}, absent},
	{ingressFile, "spec.appsDomain", []any{"a.example.org", "b.example.org"}, absent},
	{sshFile, "spec.kernelType", []any{"realtime", "default"}, absent},
}

func same(a, b any) bool { return fmt.Sprint(a) == fmt.Sprint(b) }

// model predicts what a directory must hold, from the rules alone.
type model struct {
	*site
	// base is the install-config of the last create, and config the one on disk.
	base, config choices
	edits        map[*editable]any
	deleted      map[string]bool
	added        map[string]string
}

func (m *model) edit(t *rapid.T) {
	e := rapid.SampledFrom(editables).Draw(t, "field")
	if !m.exists(e.file) {
		return
	}
	m.edits[e] = rapid.SampledFrom(e.values).Draw(t, "value")
	m.set(e.file, e.field, m.edits[e])
	m.forgetEditsEqualToBase()
}

func (m *model) forgetEditsEqualToBase() {
	maps.DeleteFunc(m.edits, func(e *editable, value any) bool { return same(value, e.generated(m.base)) })
}

func (m *model) delete(t *rapid.T) {
	file := rapid.SampledFrom([]string{schedulerFile, ingressFile, sshFile, manifests.ProxyPath, "manifests/mine-a.yaml"}).Draw(t, "file")
	if _, mine := m.added[file]; mine {
		delete(m.added, file)
	} else if m.exists(file) {
		m.deleted[file] = true
	}
	m.remove(file)
	maps.DeleteFunc(m.edits, func(e *editable, _ any) bool { return e.file == file })
}

func (m *model) add(t *rapid.T) {
	name := rapid.SampledFrom([]string{"mine-a", "mine-b"}).Draw(t, "name")
	file := "manifests/" + name + ".yaml"
	m.added[file] = fmt.Sprintf("# Version %d.\r\n%s", rapid.IntRange(1, 9).Draw(t, "version"), configMap(name))
	m.write(file, m.added[file])
}

func (m *model) reconfigure(t *rapid.T) {
	m.config = choices{
		workers:    rapid.IntRange(0, 2).Draw(t, "workers"),
		proxy:      rapid.SampledFrom([]string{"http://a.example.com", "http://b.example.com"}).Draw(t, "proxy"),
		services:   rapid.SampledFrom([]string{"172.30.0.0/16", "172.31.0.0/16"}).Draw(t, "services"),
		machineKey: rapid.SampledFrom([]string{sshKey, sshKey + " laptop", ""}).Draw(t, "key"),
	}
	m.write(configFile, m.config.yaml())
}

// conflicts lists the edits that the next create must report.
func (m *model) conflicts() []*editable {
	return slices.DeleteFunc(slices.Clone(editables), func(e *editable) bool {
		mine, edited := m.edits[e]
		next := e.generated(m.config)
		retired := e.file == sshFile && m.config.machineKey == ""
		return !edited || !retired && (same(next, mine) || same(next, e.generated(m.base)))
	})
}

func (m *model) createAndCheck(t *rapid.T, target assets.Target) {
	conflicts, resolution := m.conflicts(), merge.Refuse
	var reported []string
	for _, e := range conflicts {
		reported = append(reported, e.file, e.field)
	}
	if m.deleted[manifests.ProxyPath] {
		reported = append(reported, "Proxy cluster was deleted")
	}
	if len(reported) > 0 {
		m.refusedAt(target, reported...)
		resolution = merge.Generated
		// A retired file that the user keeps is theirs from then on, which the model does not follow.
		if !m.deleted[manifests.ProxyPath] && m.config.machineKey != "" && rapid.Bool().Draw(t, "keep mine") {
			resolution = merge.Mine
		}
	}
	m.check(m.try(target, resolution))

	if resolution == merge.Generated {
		maps.DeleteFunc(m.edits, func(e *editable, _ any) bool { return slices.Contains(conflicts, e) })
		delete(m.deleted, manifests.ProxyPath)
	}
	if m.config.machineKey == "" {
		delete(m.deleted, sshFile)
	}
	m.base = m.config
	m.forgetEditsEqualToBase()

	files := m.files()
	m.expect(files)
	if target == assets.Ignition {
		m.expect(m.shipped())
	}
	m.rebuild(target)
	m.unchanged(files)
}

func (m *model) expect(files map[string]string) {
	for _, e := range editables {
		want, edited := m.edits[e]
		if !edited {
			want = e.generated(m.config)
		}
		text, present := files[e.file]
		if gone := m.deleted[e.file] || e.file == sshFile && m.config.machineKey == ""; present == gone {
			m.t.Fatalf("%s is there: %t", e.file, present)
		}
		if present && !same(m.field(text, e.field), want) {
			m.t.Fatalf("%s should be %v in:\n%s", e.field, want, text)
		}
	}
	for file, text := range m.added {
		if files[file] != text {
			m.t.Fatalf("%s is not as the user wrote it", file)
		}
	}
	topology := "HighlyAvailable"
	if m.config.workers == 1 && m.field(files[schedulerFile], "spec.mastersSchedulable") != true {
		topology = "SingleReplica"
	}
	m.contains(files[manifests.InfrastructurePath], "infrastructureTopology: "+topology)
	services := strings.Trim(fmt.Sprint(m.field(files[manifests.NetworkPath], "spec.serviceNetwork")), "[]")
	m.contains(files[manifests.ClusterConfigPath], services)
	m.contains(files[manifests.ProxyPath], services)
}

// TestNoEditIsLost runs random sequences of edit, delete, add, config change and create.
func TestNoEditIsLost(t *testing.T) {
	// Every sequence starts from a copy of one of these.
	withManifests, withIgnition := newSite(t, firstChoices.yaml()), newSite(t, firstChoices.yaml())
	withManifests.create(assets.Manifests)
	withIgnition.create(assets.Ignition)
	scratch := memoryDir(t)

	testutil.Property(t, 2000, func(t *rapid.T) {
		start, target := withManifests, assets.Manifests
		if rapid.IntRange(0, 7).Draw(t, "target") == 4 {
			start, target = withIgnition, assets.Ignition
		}
		m := &model{
			site: &site{t: t, Options: Options{Dir: scratch, Now: start.Now}, log: withIgnition.log},
			base: firstChoices, config: firstChoices,
			edits: map[*editable]any{}, deleted: map[string]bool{}, added: map[string]string{},
		}
		m.remove(".")
		m.check(os.CopyFS(scratch, os.DirFS(start.Dir)))

		create := func(t *rapid.T) { m.createAndCheck(t, target) }
		actions := []func(*rapid.T){m.edit, m.reconfigure, m.edit, m.edit, create, m.reconfigure, m.delete, m.add}
		for range rapid.IntRange(2, 8).Draw(t, "length") {
			actions[rapid.IntRange(0, len(actions)-1).Draw(t, "action")](t)
		}
		create(t)
	})
}
