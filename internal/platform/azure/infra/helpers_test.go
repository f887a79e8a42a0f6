package infra_test

import (
	"context"
	"encoding/json"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"sigs.k8s.io/yaml"

	"slipway/internal/document"
	"slipway/internal/install"
	"slipway/internal/installconfig"
	"slipway/internal/platform"
	"slipway/internal/platform/azure/infra"
	"slipway/internal/testutil/azuretest"
	"slipway/internal/testutil/cloudtest"
)

var provisioner infra.Provisioner

func TestMain(m *testing.M) {
	slog.SetDefault(slog.New(slog.DiscardHandler))
	m.Run()
}

// fixture is a subscription, and a cluster "demo" that is to be in it. In what its methods take, @ stands for the infra ID.
type fixture struct {
	*testing.T
	azure *azuretest.Server
	order platform.Order
}

func start(t *testing.T) *fixture {
	t.Helper()
	f := &fixture{T: t, azure: azuretest.New(t)}
	f.azure.Marketplace = true
	f.azure.Setenv()
	return f
}

var (
	small  = cloudtest.Shape{Small: true}
	shared = cloudtest.Shape{Small: true, SharedNetwork: true}
)

const inMyGroup = "platform: {azure: {resourceGroupName: mine}}"

// configure renders the manifests of an install-config into which some YAML is merged.
func (f *fixture) configure(shape cloudtest.Shape, settings string) *fixture {
	f.Helper()
	azuretest.NeedBlobs(f)
	var config, patch azuretest.Object
	check(yaml.Unmarshal([]byte("apiVersion: v1\nbaseDomain: example.com\nmetadata: {name: demo}\n"+
		`pullSecret: '{"auths":{"registry.example.com":{"auth":"ZHVtbXk6ZHVtbXk="}}}'`+"\n"+f.azure.InstallConfig(shape)), &config))
	check(yaml.Unmarshal([]byte(settings), &patch))
	config.Merge(patch)
	opts := install.Options{Dir: f.TempDir(), BootImagesFile: filepath.Join(f.TempDir(), "images.json"), Now: time.Now()}
	text := must(yaml.Marshal(config))
	check(os.WriteFile(filepath.Join(opts.Dir, "install-config.yaml"), text, 0o600))
	check(os.WriteFile(opts.BootImagesFile, f.azure.BootImages(), 0o600))
	f.succeed(install.CreateManifests(f.Context(), opts))

	dir := must(install.Open(f.Context(), opts.Dir, "test"))
	defer dir.Close()
	f.order = platform.Order{
		Cluster:  platform.Cluster{Identity: dir.State.Identity, Facts: dir.State.Facts, Metadata: dir.State.Metadata},
		Ignition: map[string][]byte{"bootstrap": []byte(`{"for": "bootstrap"}`), "master": []byte(`{"for": "master"}`)},
		Timeout:  time.Minute,
	}
	f.order.Config, _ = installconfig.Load(text, installconfig.Options{})
	for _, sub := range []string{"cluster-api", "manifests", "openshift"} {
		check(fs.WalkDir(os.DirFS(opts.Dir), sub, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				objects, _ := document.Parse(path, must(os.ReadFile(filepath.Join(opts.Dir, path))))
				f.order.Documents = append(f.order.Documents, objects...)
			}
			return err
		}))
	}
	return f
}

func (f *fixture) expand(text string) string { return strings.ReplaceAll(text, "@", f.order.InfraID) }

// edit replaces some text in the JSON of an object, which is given as "KIND NAME".
func (f *fixture) edit(object, old, replacement string) {
	f.Helper()
	i := slices.IndexFunc(f.order.Documents, func(o *document.Object) bool { return o.Kind+" "+o.Name == f.expand(object) })
	if i < 0 || !strings.Contains(string(f.order.Documents[i].JSON), f.expand(old)) {
		f.Fatalf("%s does not hold %s", object, old)
	}
	edited := strings.Replace(string(f.order.Documents[i].JSON), f.expand(old), f.expand(replacement), 1)
	objects, findings := document.Parse(f.order.Documents[i].Position.File, must(yaml.JSONToYAML([]byte(edited))))
	f.succeed(findings.Err())
	f.order.Documents[i] = objects[0]
}

// create returns what was made, and checks that the permissions which that took are among those that we ask for.
func (f *fixture) create() platform.Changes {
	f.Helper()
	f.succeed(provisioner.Admit(f.Context(), f.order))
	changes, err := provisioner.Create(f.Context(), f.order)
	f.succeed(err)
	f.order.Resumed = true
	f.expectListedActions()
	return changes
}

func (f *fixture) createFails(with string) {
	f.Helper()
	_, err := provisioner.Create(f.Context(), f.order)
	f.expectError(err, with)
	f.order.Resumed = true
}

// lost is the cluster as its user knows it without the directory.
func lost(infraID string) platform.Cluster {
	return platform.Cluster{Identity: platform.Identity{InfraID: infraID}, Metadata: json.RawMessage(`{"region": "centralus"}`)}
}

// inherit seeds a cluster that openshift-install made, and returns it as its metadata.json describes it.
func (f *fixture) inherit(seed azuretest.Cluster) platform.Cluster {
	seed.Name, seed.InfraID = "old", "old-b2c4d"
	var metadata struct{ Azure json.RawMessage }
	check(json.Unmarshal(f.azure.Seed(seed), &metadata))
	f.order.Cluster = platform.Cluster{Identity: platform.Identity{InfraID: seed.InfraID}, Metadata: metadata.Azure}
	return f.order.Cluster
}

// destroy fails the test if it is asked a question.
func (f *fixture) destroy(cluster platform.Cluster) (platform.Changes, error) {
	ctx, cancel := context.WithTimeout(f.Context(), time.Minute)
	defer cancel()
	return provisioner.Destroy(ctx, platform.Removal{Cluster: cluster, Confirm: func(question string) error {
		f.Errorf("destroy asked: %s", question)
		return context.Canceled
	}})
}

func (f *fixture) destroyTo(cluster platform.Cluster, want []string) {
	f.Helper()
	_, err := f.destroy(cluster)
	f.succeed(err)
	f.expectInventory(want)
	f.expectListedActions()
}

// id returns the ID that ends in "TYPE/NAME", or nothing.
func (f *fixture) id(suffix string) string {
	for _, id := range f.azure.IDs("") {
		if strings.HasSuffix(id, "/"+f.expand(suffix)) {
			return id
		}
	}
	return ""
}

// expect takes for each "TYPE/NAME PATH" the values there, sorted, with IDs shortened to names.
func (f *fixture) expect(values map[string]string) {
	f.Helper()
	for where, want := range values {
		suffix, path, _ := strings.Cut(where, " ")
		var got []string
		if id := f.id(suffix); id != "" {
			got = f.azure.Get(id).Texts(path)
		}
		for i, value := range got {
			if strings.HasPrefix(value, "/") {
				got[i] = filepath.Base(value)
			}
		}
		if slices.Sort(got); strings.Join(got, " ") != f.expand(want) {
			f.Errorf("%s is %q, want %q", where, got, f.expand(want))
		}
	}
}

func (f *fixture) expectInventory(want []string) {
	f.Helper()
	if diff := cmp.Diff(want, f.azure.Inventory()); diff != "" {
		f.Errorf("the subscription differs (-want +got):\n%s", diff)
	}
}

func (f *fixture) expectIDs(want []string) {
	f.Helper()
	if diff := cmp.Diff(want, f.azure.IDs(""), cmpopts.SortSlices(strings.Compare)); diff != "" {
		f.Errorf("the subscription differs (-want +got):\n%s", diff)
	}
}

func (f *fixture) succeed(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) expectError(err error, with string) {
	f.Helper()
	if err == nil || !strings.Contains(err.Error(), f.expand(with)) {
		f.Errorf("got the error %v, want one with %q", err, f.expand(with))
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
