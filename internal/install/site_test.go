package install

import (
	"bytes"
	"context"
	"encoding/json"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	ignitionconfig "github.com/coreos/ignition/v2/config/v3_2"
	"github.com/vincent-petithory/dataurl"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"slipway/internal/assets"
	"slipway/internal/bootstrap"
	"slipway/internal/merge"
	"slipway/internal/workdir"
)

const (
	configFile    = "install-config.yaml"
	schedulerFile = "manifests/cluster-scheduler-02-config.yml"
	sshKey        = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAABAgMEBQYHCAkKCwwNDg8QERITFBUWFxgZGhscHR4f"
	oneWorker     = `apiVersion: v1
baseDomain: example.com
metadata: {name: demo}
controlPlane: {name: master, replicas: 3}
compute: [{name: worker, replicas: 1}]
platform: {none: {}}
pullSecret: '{"auths":{"registry.example.com":{"auth":"ZHVtbXk6ZHVtbXk="}}}'
sshKey: ` + sshKey + "\n"
)

// failer is what testing.T and rapid.T have in common.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// site is an install directory, and the user at work in it.
type site struct {
	t failer
	Options
	log *bytes.Buffer
}

func newSite(t *testing.T, config string) *site {
	t.Helper()
	s := &site{t: t, Options: Options{Dir: memoryDir(t), Now: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)}, log: &bytes.Buffer{}}
	previous := slog.Default()
	slog.SetDefault(slog.New(slog.NewTextHandler(s.log, nil)))
	t.Cleanup(func() { slog.SetDefault(previous) })
	s.write(configFile, config)
	return s
}

func (s *site) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatalf("%v", err)
	}
}

func (s *site) try(target assets.Target, onConflict merge.Resolution) error {
	s.log.Reset()
	opts := s.Options
	opts.OnConflict = onConflict
	commands := map[assets.Target]func(context.Context, Options) error{
		assets.Manifests: CreateManifests, assets.Ignition: CreateIgnitionConfigs, assets.SingleNode: CreateSingleNodeIgnitionConfig,
	}
	return commands[target](context.Background(), opts)
}

// create expects success. Unlike try, it makes no new secrets for a directory's first cluster.
func (s *site) create(target assets.Target) {
	s.t.Helper()
	if !s.exists(".slipway/state.json") {
		s.borrowSecrets()
	}
	s.check(s.try(target, merge.Refuse))
}

// rebuild is a create that runs every step, even when the last run's receipt says that there is nothing to do.
func (s *site) rebuild(target assets.Target) *assets.Output {
	s.t.Helper()
	dir, err := Open(context.Background(), s.Dir, "test")
	s.check(err)
	defer dir.Close()
	out, err := update(context.Background(), dir, s.Options, target, nil)
	s.check(err)
	return out
}

// refused expects a create to fail with all of the texts, and to change nothing.
func (s *site) refused(texts ...string) {
	s.t.Helper()
	s.refusedAt(assets.Ignition, texts...)
}

func (s *site) refusedAt(target assets.Target, texts ...string) {
	s.t.Helper()
	before := s.files()
	err := s.try(target, merge.Refuse)
	if err == nil {
		s.t.Fatalf("the create succeeded, although it should say %q", texts)
	}
	s.contains(err.Error(), texts...)
	s.unchanged(before)
}

func (s *site) contains(text string, parts ...string) {
	s.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			s.t.Fatalf("%q is not in:\n%s", part, text)
		}
	}
}

func (s *site) lacks(text string, parts ...string) {
	s.t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			s.t.Fatalf("%q is in:\n%s", part, text)
		}
	}
}

func (s *site) read(name string) string {
	s.t.Helper()
	data, err := os.ReadFile(s.path(name))
	s.check(err)
	return string(data)
}

func (s *site) exists(name string) bool {
	_, err := os.Stat(s.path(name))
	return err == nil
}

func (s *site) write(name, text string) {
	s.t.Helper()
	s.check(os.MkdirAll(filepath.Dir(s.path(name)), 0o755))
	s.check(os.WriteFile(s.path(name), []byte(text), 0o600))
}

func (s *site) remove(names ...string) {
	s.t.Helper()
	for _, name := range names {
		s.check(os.RemoveAll(s.path(name)))
	}
}

func (s *site) replace(name, old, replacement string) {
	s.t.Helper()
	text := s.read(name)
	s.contains(text, old)
	s.write(name, strings.Replace(text, old, replacement, 1))
}

// set rewrites a file with one field changed, as yq or jq would.
func (s *site) set(name, field string, value any) {
	s.t.Helper()
	tree := s.parse(s.read(name))
	s.check(unstructured.SetNestedField(tree, value, strings.Split(field, ".")...))
	marshal := yaml.Marshal
	if merge.IsJSON(name) {
		marshal = json.Marshal
	}
	data, err := marshal(tree)
	s.check(err)
	s.write(name, string(data))
}

func (s *site) parse(text string) map[string]any {
	s.t.Helper()
	var tree map[string]any
	s.check(yaml.Unmarshal([]byte(text), &tree))
	return tree
}

func (s *site) field(text, field string) any {
	s.t.Helper()
	value, _, _ := unstructured.NestedFieldNoCopy(s.parse(text), strings.Split(field, ".")...)
	return value
}

// files returns the content of everything in the directory.
func (s *site) files() map[string]string {
	s.t.Helper()
	files := map[string]string{}
	s.check(fs.WalkDir(os.DirFS(s.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = s.read(name)
		}
		return err
	}))
	return files
}

func (s *site) unchanged(before map[string]string) {
	s.t.Helper()
	after := s.files()
	for name, text := range after {
		if before[name] != text {
			s.t.Fatalf("%s has changed", name)
		}
	}
	if len(after) != len(before) {
		s.t.Fatalf("there were %d files, and are now %d", len(before), len(after))
	}
}

// shipped returns the files of bootstrap.ign, which Ignition must accept without a warning.
// Paths under bootstrap.AssetDir are relative to it.
func (s *site) shipped() map[string]string {
	s.t.Helper()
	config, report, err := ignitionconfig.Parse([]byte(s.read(s.state().reached().BootstrapPath())))
	if err != nil || len(report.Entries) > 0 {
		s.t.Fatalf("bootstrap.ign: %v\n%s", err, report)
	}
	files := map[string]string{}
	for _, file := range config.Storage.Files {
		content, err := dataurl.DecodeString(*file.Contents.Source)
		s.check(err)
		files[strings.TrimPrefix(file.Path, bootstrap.AssetDir)] = string(content.Data)
	}
	return files
}

func (s *site) state() State {
	s.t.Helper()
	snapshot, err := workdir.Read[State](context.Background(), s.Dir)
	s.check(err)
	return snapshot.State
}

func (s *site) progress(progress Progress) {
	s.t.Helper()
	dir, err := Open(context.Background(), s.Dir, "test")
	s.check(err)
	defer dir.Close()
	state := dir.State
	state.Progress = progress
	s.check(dir.Save(state))
}
