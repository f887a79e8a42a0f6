package install

import (
	"strings"
	"testing"

	"slipway/internal/assets"
	"slipway/internal/merge"
)

const (
	workerAdditions = "openshift/99_openshift-machineconfig_99-installer-ignition-worker.yaml"
	myUnit          = "mine.service"
)

func (s *site) addUnit(file string) {
	s.t.Helper()
	s.set(file, "systemd.units", []any{map[string]any{"name": myUnit, "mask": true}})
}

func (s *site) expectGone(name string) {
	s.t.Helper()
	if s.exists(name) {
		s.t.Fatalf("%s is there", name)
	}
}

func TestFilesWithoutTheirStateAreRefused(t *testing.T) {
	for name, target := range map[string]assets.Target{"manifests/machine-config-server-ca-secret.yaml": assets.Manifests, "bootstrap.ign": assets.Ignition} {
		s := newSite(t, oneWorker)
		s.create(target)
		s.remove(".slipway")
		s.refused(name, "restore .slipway/")
		s.expectGone(".slipway")
	}
}

func TestOwnFilesMayPrecedeTheFirstCreate(t *testing.T) {
	const password = "a password of my own choosing"
	const scheduler = "apiVersion: config.openshift.io/v1\nkind: Scheduler\nmetadata: {name: cluster}\nspec: {mastersSchedulable: true}\n"
	s := newSite(t, oneWorker)
	s.write(schedulerFile, scheduler)
	s.write(assets.KubeadminPasswordPath, password)
	s.create(assets.Ignition)
	s.contains(s.shipped()[schedulerFile], scheduler)

	s.remove("auth")
	s.create(assets.Ignition)
	s.contains(s.read(assets.KubeadminPasswordPath), password)
}

func TestMovedFilesComeBackWithTheirEdits(t *testing.T) {
	s := newSite(t, oneWorker)
	s.create(assets.Ignition)
	s.addUnit("worker.ign")
	s.addUnit("bootstrap.ign")
	s.write(assets.KubeadminPasswordPath, "a password of my own choosing\n")
	s.create(assets.Ignition)
	before := s.files()

	s.remove("bootstrap.ign", "worker.ign", "auth")
	changes, err := Diff(t.Context(), s.Options)
	s.check(err)
	s.contains(changes.String(), "changed worker.ign", myUnit, "added worker.ign")
	s.create(assets.Ignition)
	s.contains(s.log.String(), "worker.ign was missing, and is written again with your edits")
	s.unchanged(before)

	// What we generate may change while the file is away.
	s.remove("bootstrap.ign")
	s.replace(schedulerFile, "false", "true")
	s.create(assets.Ignition)
	s.contains(s.read("bootstrap.ign"), myUnit)
	s.contains(s.shipped()[schedulerFile], "true")

	// A new cluster does not get them, and they are not lost.
	old := s.state()
	s.remove("worker.ign")
	s.replace(configFile, "demo", "other")
	s.create(assets.Ignition)
	s.lacks(s.read("worker.ign"), myUnit)
	s.contains(s.read("previous-"+old.InfraID+"/worker.ign"), myUnit)
}

func TestEditsAreDroppedOnlyOnRequest(t *testing.T) {
	s := newSite(t, oneWorker)
	s.create(assets.Ignition)
	s.addUnit("worker.ign")
	s.create(assets.Ignition)

	s.remove("worker.ign")
	s.check(s.try(assets.Ignition, merge.Generated))
	s.contains(s.read(workerAdditions), myUnit)

	s.write("worker.ign", "")
	s.refused("worker.ign: is empty", "--on-conflict=generated")
	s.check(s.try(assets.Ignition, merge.Generated))
	s.expectGone(workerAdditions)

	s.remove("worker.ign")
	s.create(assets.Ignition)
	s.lacks(s.read("worker.ign"), myUnit)
}

func TestIgnitionThatIsNoLongerGenerated(t *testing.T) {
	const file = "arbiter.ign"
	withArbiter := strings.Replace(oneWorker, "replicas: 3", "replicas: 2", 1) + "arbiter: {replicas: 1}\n"
	s := newSite(t, "")
	s.Release.Override = "registry.example.com/release:4.22.0-x86_64"
	shrink := func(edit bool) {
		s.write(configFile, withArbiter)
		s.create(assets.Ignition)
		if edit {
			s.addUnit(file)
			s.create(assets.Ignition)
		}
		s.write(configFile, oneWorker)
	}

	shrink(false)
	s.create(assets.Ignition)
	s.contains(s.log.String(), file+" is no longer generated")
	s.expectGone(file)

	shrink(true)
	s.refused(file+": systemd: was (absent)", myUnit, "no longer generated")
	s.check(s.try(assets.Ignition, merge.Generated))
	s.expectGone(file)

	shrink(true)
	s.remove(file)
	s.refused(file, "no longer generated")
	s.check(s.try(assets.Ignition, merge.Mine))
	s.create(assets.Ignition)
	s.contains(s.read(file), myUnit)

	s.write(configFile, withArbiter)
	s.create(assets.Ignition)
	s.contains(s.log.String(), file+": stands in place of the generated file")
}

func TestMissingManifestDirectoryIsAnnounced(t *testing.T) {
	s := newSite(t, oneWorker)
	s.create(assets.Manifests)
	s.lacks(s.log.String(), "was missing")
	s.remove("openshift")
	s.create(assets.Manifests)
	s.contains(s.log.String(), "openshift/ was missing")
	s.lacks(s.log.String(), "manifests/ was missing")
}

func TestJSONAsPythonWritesIt(t *testing.T) {
	s := newSite(t, oneWorker)
	s.write("manifests/mine.json", `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "mine", "namespace": "default"}, "data": {"a": "\ud83d\ude00"}}`)
	s.create(assets.Ignition)
	if got := s.field(s.shipped()["manifests/mine.json"], "data.a"); got != "😀" {
		t.Errorf("the release would read %q", got)
	}

	s.replace("worker.ign", "{", `{"passwd": {"users": [{"name": "core", "gecos": "\ud83d\ude00"}]},`)
	s.replace("bootstrap.ign", `"name":"core"`, `"name":"core","gecos":"\ud83d\ude00"`)
	s.create(assets.Ignition)
	s.contains(s.read("bootstrap.ign"), "😀")
}
