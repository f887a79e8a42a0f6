package infra

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway/internal/document"
	"slipway/internal/installconfig"
	"slipway/internal/manifests"
	"slipway/internal/platform"
	"slipway/internal/platform/aws/render"
	"slipway/internal/testutil/awstest"
	"slipway/internal/testutil/cloudtest"
)

func TestMain(m *testing.M) {
	slog.SetDefault(slog.New(slog.DiscardHandler))
	os.Exit(m.Run())
}

const (
	infraID = "demo-x7k2p"
	// small and oneZone make the least of clusters.
	small   = "controlPlane: {name: master, replicas: 1}\ncompute: [{name: worker, replicas: 0}]\n"
	oneZone = "defaultMachinePlatform: {zones: [REGIONa]}"
)

var provisioner Provisioner

// fixture is a cluster's manifests, and an account for it.
type fixture struct {
	*testing.T
	aws   *awstest.Account
	order platform.Order
	// files are the manifests' texts by path.
	files map[string]string
	// calls are those that have been taken from the account.
	calls []cloudtest.Call
}

// inAccount also checks, at the test's end, that each call that was made is among the documented permissions.
func inAccount(t *testing.T, region string) *fixture {
	t.Helper()
	f := &fixture{T: t, aws: awstest.NewIn(t, region)}
	f.aws.Setenv()
	t.Cleanup(func() {
		f.take()
		for _, name := range distinct(mapped(f.calls, func(call cloudtest.Call) string { return call.Name })) {
			if !documented(name) {
				t.Errorf("the call %s is not among the documented permissions", name)
			}
		}
	})
	return f
}

func (f *fixture) take() []cloudtest.Call {
	calls := f.aws.Faults().Take()
	f.calls = append(f.calls, calls...)
	return calls
}

func smallCluster(t *testing.T) *fixture {
	t.Helper()
	return inAccount(t, "us-east-1").configure(oneZone, small)
}

// configure renders the manifests for settings under platform.aws, and other top-level entries.
func (f *fixture) configure(settings string, entries ...string) *fixture {
	f.Helper()
	text := fmt.Sprintf(`apiVersion: v1
baseDomain: example.com
metadata: {name: demo}
pullSecret: '{"auths":{"registry.example.com":{"auth":"ZHVtbXk6ZHVtbXk="}}}'
platform: {aws: {region: REGION, %s}}
%s`, settings, strings.Join(entries, "\n"))
	config, findings := installconfig.Load([]byte(strings.ReplaceAll(text, "REGION", f.aws.Region())), installconfig.Options{})
	f.check(findings.Err())
	cluster := platform.Cluster{
		Config: config, Identity: platform.Identity{InfraID: infraID, ClusterID: "0b9c2f34-1111-4222-8333-444455556666"},
		BootImages: func(context.Context) ([]byte, error) { return f.aws.BootImages(), nil },
	}
	var renderer render.Renderer
	cluster.Facts = must(renderer.Discover(f.Context(), cluster))
	cluster.Metadata = must(renderer.Metadata(cluster))
	rendered := must(renderer.Manifests(cluster))
	f.files = map[string]string{}
	for _, manifest := range append(rendered.Own,
		manifests.Manifest{Path: "dns.yaml", Object: &configv1.DNS{TypeMeta: configKind("DNS"), ObjectMeta: metav1.ObjectMeta{Name: "cluster"}, Spec: rendered.DNS}},
		manifests.Manifest{Path: "proxy.yaml", Object: &configv1.Proxy{TypeMeta: configKind("Proxy"), ObjectMeta: metav1.ObjectMeta{Name: "cluster"}}}) {
		f.files[manifest.Path] = string(must(manifest.YAML()))
	}
	f.order = platform.Order{Cluster: cluster, Timeout: time.Minute, Ignition: map[string][]byte{"bootstrap": []byte(`{"for": "bootstrap"}`), "master": []byte(`{"for": "master"}`)}}
	return f.reread()
}

func configKind(kind string) metav1.TypeMeta {
	return metav1.TypeMeta{APIVersion: configv1.GroupVersion.String(), Kind: kind}
}

func (f *fixture) reread() *fixture {
	f.order.Documents = nil
	for path, text := range f.files {
		objects, findings := document.Parse(path, []byte(text))
		f.check(findings.Err())
		f.order.Documents = append(f.order.Documents, objects...)
	}
	return f
}

// The files that users edit.
const (
	clusterFile = "cluster-api/02_infra-cluster.yaml"
	masterFile  = "cluster-api/machines/10_inframachine_" + infraID + "-master-0.yaml"
)

func (f *fixture) edit(path, from, to string) {
	f.Helper()
	if !strings.Contains(f.files[path], from) {
		f.Fatalf("%s lacks %q:\n%s", path, from, f.files[path])
	}
	f.files[path] = strings.Replace(f.files[path], from, to, 1)
	f.reread()
}

func (f *fixture) create() platform.Changes {
	f.Helper()
	changes, err := provisioner.Create(f.Context(), f.order)
	f.check(err)
	return changes
}

func (f *fixture) tryDestroy() (platform.Changes, error) {
	ctx, cancel := context.WithTimeout(f.Context(), time.Minute)
	defer cancel()
	return provisioner.Destroy(ctx, platform.Removal{Cluster: platform.Cluster{Identity: f.order.Identity, Metadata: f.order.Metadata}})
}

// destroyTo fails the test unless destroy leaves just what is listed.
func (f *fixture) destroyTo(want []string) {
	f.Helper()
	f.check(errOf(f.tryDestroy()))
	f.expectInventory(want)
}

func (f *fixture) expectInventory(want []string) {
	f.Helper()
	got := f.aws.Inventory()
	if !slices.Equal(got, want) {
		lacks := func(lines []string) func(string) bool {
			return func(line string) bool { return !slices.Contains(lines, line) }
		}
		f.Fatalf("the account also has:\n%s\nand lacks:\n%s", strings.Join(where(got, lacks(want)), "\n"), strings.Join(where(want, lacks(got)), "\n"))
	}
}

// loseDirectory keeps only what a user can type.
func (f *fixture) loseDirectory() {
	f.order.ClusterID, f.order.Metadata = "", fmt.Appendf(nil, `{"region": %q}`, f.aws.Region())
}

// site gives the SDK's clients.
func (f *fixture) site() *site {
	s, err := open(f.Context(), f.order.Cluster)
	f.check(err)
	return s
}

// aside makes calls that are the test's own, and need no documented permission.
func (f *fixture) aside(calls func(ctx context.Context, s *site)) {
	f.take()
	calls(f.Context(), f.site())
	f.aws.Faults().Take()
}

// lines picks those of the inventory that describe one kind and hold all the words.
func (f *fixture) lines(kind string, words ...string) []string {
	return where(f.aws.Inventory(), func(line string) bool {
		return strings.HasPrefix(line, kind+"{") && !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(line, word) })
	})
}

func (f *fixture) expect(count int, kind string, words ...string) {
	f.Helper()
	if got := len(f.lines(kind, words...)); got != count {
		f.Errorf("%d of kind %s have %q, want %d, among:\n%s", got, kind, words, count, strings.Join(f.lines(kind), "\n"))
	}
}

func (f *fixture) expectError(err error, words ...string) {
	f.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			f.Fatalf("got the error %v, want one with %q", err, word)
		}
	}
	for _, internal := range []string{"operation error", "RequestID", "StatusCode", "X-Amz"} {
		if strings.Contains(err.Error(), internal) {
			f.Errorf("the error shows %q: %v", internal, err)
		}
	}
}

func (f *fixture) check(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// namedID returns the ID of the resource with a Name tag.
func namedID[T any](f *fixture, list lister[T], name string) string {
	f.Helper()
	found, ok, err := byID(f.Context(), list, "tag:Name", name)
	if !ok {
		f.Fatalf("there is no %s: %v", name, err)
	}
	return found.id
}
