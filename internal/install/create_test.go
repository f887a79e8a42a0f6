package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"
	"time"

	"slipway/internal/assets"
	"slipway/internal/manifests"
	"slipway/internal/merge"
	"slipway/internal/pki"
)

// expectValid fails if a certificate in bootstrap.ign has expired.
func (s *site) expectValid() {
	s.t.Helper()
	for name, text := range s.shipped() {
		if cert, err := (pki.Pair{Cert: []byte(text)}).Certificate(); err == nil && !s.Now.Before(cert.NotAfter) {
			s.t.Fatalf("%s expired at %s", name, cert.NotAfter)
		}
	}
}

// removeAll does what "rm -r dir/*" does.
func (s *site) removeAll() {
	s.t.Helper()
	names, err := fs.Glob(os.DirFS(s.Dir), "[^.]*")
	s.check(err)
	s.remove(names...)
}

func (s *site) expectNothingInCommon(old State) {
	s.t.Helper()
	now := s.state()
	if now.InfraID == old.InfraID || now.ClusterID == old.ClusterID || now.Secrets.Kubeadmin.Generated == old.Secrets.Kubeadmin.Generated {
		s.t.Fatalf("the identity or the password was reused")
	}
	for name, pair := range now.Secrets.PKI {
		if string(pair.Key) == string(old.Secrets.PKI[name].Key) {
			s.t.Fatalf("the key %s was reused", name)
		}
	}
}

func TestRenewal(t *testing.T) {
	s := newSite(t, oneWorker)
	s.create(assets.Ignition)
	s.contains(s.log.String(), "Boot the machines by 2030-01-02T00:00:00Z")
	s.set("bootstrap.ign", "systemd.units", []any{map[string]any{"name": "mine.service", "mask": true}})
	s.Now = s.Now.Add(time.Hour)
	s.create(assets.Ignition)
	before := s.files()

	s.Now = s.Now.Add(10 * time.Hour)
	s.create(assets.Ignition)
	s.unchanged(before)

	s.Now = s.Now.Add(14 * time.Hour)
	s.create(assets.Manifests)
	s.contains(s.log.String(), "have expired")
	s.unchanged(before)

	s.progress(Progress{InfrastructureStarted: true})
	s.create(assets.Ignition)
	s.lacks(s.log.String(), "Renewed", "Boot the machines")
	s.progress(Progress{})
	s.unchanged(before)

	s.create(assets.Ignition)
	s.contains(s.log.String(), "Earlier copies of bootstrap.ign are stale", "Boot the machines by 2030-01-03T01:00:00Z")
	s.expectValid()
	s.contains(s.read("bootstrap.ign"), "mine.service")
	for _, name := range []string{"master.ign", assets.KubeconfigPath, assets.KubeadminPasswordPath, assets.MetadataPath} {
		if s.read(name) != before[name] {
			t.Errorf("%s has changed", name)
		}
	}
}

func TestEmptiedDirectoryStartsAfresh(t *testing.T) {
	for name, config := range map[string]string{"the same config": oneWorker, "another cluster's": strings.Replace(oneWorker, "demo", "other", 1)} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, oneWorker)
			s.create(assets.Ignition)
			old := s.state()
			s.removeAll()
			s.write(configFile, config)
			s.Now = s.Now.Add(25 * time.Hour)
			s.create(assets.Ignition)
			s.expectValid()
			s.expectNothingInCommon(old)
		})
	}
}

func TestFreshStart(t *testing.T) {
	for reason, change := range map[string]func(*site){
		"the cluster's name has changed": func(s *site) { s.replace(configFile, "demo", "other") },
		"the base domain has changed":    func(s *site) { s.replace(configFile, "baseDomain: example.com", "baseDomain: example.org") },
		"the platform has changed":       func(s *site) { s.replace(configFile, "none: {}", "external: {platformName: mine}") },
		"no generated file is left":      func(s *site) { s.removeAll(); s.write(configFile, oneWorker) },
	} {
		t.Run(reason, func(t *testing.T) {
			s := newSite(t, oneWorker)
			s.create(assets.Manifests)
			old := s.state()
			change(s)

			s.progress(Progress{InfrastructureStarted: true})
			s.refused(reason, old.InfraID, "destroy cluster")

			s.progress(Progress{})
			s.create(assets.Manifests)
			s.contains(s.log.String(), reason, "previous-"+old.InfraID)
			s.expectNothingInCommon(old)
		})
	}
}

func TestCreateAfterDestroySetsTheOldClusterAside(t *testing.T) {
	s := newSite(t, oneWorker)
	s.create(assets.Ignition)
	s.replace(schedulerFile, "false", "true")
	s.write("manifests/mine.yaml", configMap("mine"))
	s.progress(Progress{InfrastructureStarted: true, InstallComplete: true, Destroyed: true})
	old, kubeconfig := s.state(), s.read(assets.KubeconfigPath)

	s.create(assets.Manifests)
	s.expectNothingInCommon(old)
	archive := "previous-" + old.InfraID + "/"
	s.contains(s.read(archive+assets.KubeconfigPath), kubeconfig)
	s.contains(s.read(archive+schedulerFile), "true")
	if s.state().Progress != (Progress{}) || s.exists("bootstrap.ign") || !s.exists("manifests/mine.yaml") {
		t.Errorf("the progress is %+v, and bootstrap.ign exists: %t", s.state().Progress, s.exists("bootstrap.ign"))
	}
}

func TestMovedIgnitionIsWrittenAgain(t *testing.T) {
	s := newSite(t, oneWorker)
	s.create(assets.Ignition)
	before := s.files()
	s.remove("bootstrap.ign", "master.ign", "worker.ign", "auth", assets.MetadataPath, "openshift")
	s.create(assets.Ignition)
	s.unchanged(before)

	s.remove(manifests.NetworkPath)
	s.refused(manifests.NetworkPath, "cannot boot without it")
}

func TestManifestsAloneNeedOnlyTheSharedKeys(t *testing.T) {
	s := newSite(t, oneWorker)
	s.check(s.try(assets.Manifests, merge.Refuse))
	if pairs := s.state().Secrets.PKI; len(pairs) != 2 || s.exists("master.ign") || s.exists("auth") {
		t.Errorf("made %d pairs, or wrote more than manifests", len(pairs))
	}
}

func TestRefusedAssetsAreNotWritten(t *testing.T) {
	s := newSite(t, oneWorker)
	before, refusal := s.files(), errors.New("not on this host")
	dir, err := Open(t.Context(), s.Dir, "test")
	s.check(err)
	_, err = UpdateAssets(t.Context(), dir, s.Options, func(*assets.Output) error { return refusal })
	dir.Close()
	if !errors.Is(err, refusal) {
		t.Errorf("got %v", err)
	}
	s.unchanged(before)
}

func TestUpdateAssetsReturnsWhatIsOnDisk(t *testing.T) {
	s := newSite(t, oneWorker)
	s.create(assets.Ignition)
	s.set("master.ign", "systemd.units", []any{map[string]any{"name": "mine.service", "mask": true}})
	dir, err := Open(t.Context(), s.Dir, "test")
	s.check(err)
	defer dir.Close()
	out, err := UpdateAssets(t.Context(), dir, s.Options, nil)
	s.check(err)
	for _, role := range []string{assets.Bootstrap, "master", "worker"} {
		if string(out.Ignition[role]) != s.read(assets.IgnitionPath(role)) {
			t.Errorf("the config for %s differs from its file", role)
		}
	}
	if string(out.Kubeconfig) != s.read(assets.KubeconfigPath) || out.Cluster.Identity != dir.State.Identity {
		t.Error("the kubeconfig or the identity differs from what is stored")
	}
}

func TestFilesWithSecretsAreForTheirOwnerOnly(t *testing.T) {
	s := newSite(t, oneWorker+"proxy: {httpProxy: 'http://me:hunter2@proxy.example.com'}\n")
	s.create(assets.Ignition)
	for name, text := range s.files() {
		info, err := os.Stat(s.path(name))
		s.check(err)
		public := strings.HasSuffix(name, "er.ign") || name == assets.MetadataPath ||
			strings.HasPrefix(text, "apiVersion") && !strings.Contains(text, "kind: Secret") && !strings.Contains(text, "hunter2") && name != assets.KubeconfigPath
		if !public && info.Mode().Perm() != 0o600 {
			t.Errorf("%s has mode %s", name, info.Mode())
		}
	}
}

func TestEmptyManifests(t *testing.T) {
	s := newSite(t, oneWorker)
	s.write("openshift/chrony.yaml", "\n")
	s.create(assets.Manifests)
	s.contains(s.log.String(), "openshift/chrony.yaml: is empty")

	generated := s.read(manifests.InfrastructurePath)
	for _, text := range []string{strings.Replace(generated, "name: cluster", "name: other", 1), ""} {
		s.write(manifests.InfrastructurePath, text)
		err := s.try(assets.Manifests, merge.Refuse)
		s.contains(fmt.Sprint(err), "Infrastructure cluster was deleted")
		s.lacks(fmt.Sprint(err), "config-2.yml", "overwrite")
	}
	s.check(s.try(assets.Manifests, merge.Generated))
	s.contains(s.read(manifests.InfrastructurePath), generated)
}

func TestReplacingOursWithACopyIsAnnounced(t *testing.T) {
	s := newSite(t, oneWorker)
	s.create(assets.Manifests)
	s.write("manifests/mine.yaml", s.read(schedulerFile))
	s.create(assets.Manifests)
	s.contains(s.log.String(), schedulerFile+" is removed, because your manifests/mine.yaml")
}

func TestDiffShowsEditsBeforeAFreshStart(t *testing.T) {
	s := newSite(t, oneWorker)
	s.create(assets.Manifests)
	s.replace(schedulerFile, "false", "true")
	s.replace("openshift/99_kubeadmin-password-secret.yaml", "\ndata:", "\nstringData: {note: hunter2}\ndata:")
	s.replace(configFile, "demo", "other")
	changes, err := Diff(t.Context(), s.Options)
	s.check(err)
	s.contains(changes.String(), "spec.mastersSchedulable: false -> true", "stringData", "would begin a new cluster")
	s.lacks(changes.String(), "hunter2")
}
