package openshift_test

import (
	"context"
	"net/netip"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	ignitionconfig "github.com/coreos/ignition/v2/config/v3_2"
	ignition "github.com/coreos/ignition/v2/config/v3_2/types"

	"slipway/internal/bootstrap"
	"slipway/internal/bootstrap/openshift"
	"slipway/internal/install"
	"slipway/internal/release"
)

const installConfig = `apiVersion: v1
baseDomain: example.com
metadata: {name: demo}
platform: {none: {}}
pullSecret: '{"auths":{"registry.example.com":{"auth":"ZHVtbXk6ZHVtbXk="}}}'
`

// assetFiles is what a real bootstrap.ign has in the asset directory.
var assetFiles = sync.OnceValues(func() ([]ignition.File, error) {
	dir, err := os.MkdirTemp("", "assets")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if err := os.WriteFile(filepath.Join(dir, "install-config.yaml"), []byte(installConfig), 0o600); err != nil {
		return nil, err
	}
	if err := install.CreateIgnitionConfigs(context.Background(), install.Options{Dir: dir, Now: time.Now()}); err != nil {
		return nil, err
	}
	data, err := os.ReadFile(filepath.Join(dir, "bootstrap.ign"))
	if err != nil {
		return nil, err
	}
	config, _, err := ignitionconfig.Parse(data)
	return slices.DeleteFunc(config.Storage.Files, func(f ignition.File) bool { return !strings.HasPrefix(f.Path, bootstrap.AssetDir) }), err
})

func settings(version release.Version) openshift.Settings {
	return openshift.Settings{
		ReleaseImage: "registry.example.com/release:stable", Version: version,
		APIHost: "api.demo.example.com", InternalAPIHost: "api-int.demo.example.com",
	}
}

func config(t *testing.T, s openshift.Settings) ignition.Config {
	t.Helper()
	config, err := openshift.Config(s)
	if err != nil {
		t.Fatal(err)
	}
	return config
}

func bootstrapNode(t *testing.T, s openshift.Settings) *node {
	t.Helper()
	n := newNode(t)
	files, err := assetFiles()
	n.check(err)
	n.ignite(ignition.Config{Storage: ignition.Storage{Files: files}})
	n.ignite(config(t, s))
	return n
}

func TestBootsToCompletion(t *testing.T) {
	t.Parallel()
	s := settings(release.Oldest)
	s.IPv6Primary = true
	n := bootstrapNode(t, s)
	n.boot()

	for _, service := range []string{"release-image", "node-image-pull", "node-image-overlay", "crio-configure", "bootkube", "approve-csr", "progress"} {
		n.ended(service, "", "success")
		for _, entry := range n.records(service) {
			if _, err := time.Parse("2006-01-02T15:04:05Z", entry.Timestamp); err != nil || entry.Result == "failure" {
				t.Errorf("%s: %+v", service, entry)
			}
		}
	}
	n.called(1, "ostree container", "/ostree/repo ostree-unverified-image:docker://registry.example.com/rhel-coreos@")
	if got, want := n.read("/test/skip-list"), "/usr/etc/containers/registries.conf\n/usr/etc/NetworkManager/system-connections/Wired connection 1\n"; got != want {
		t.Errorf("the overlay spares %q, want %q", got, want)
	}
	if got := n.read("/etc/crio/crio.conf.d/50-bootstrap-override.conf"); !strings.Contains(got, `pause_image = "registry.example.com/pod@`) {
		t.Errorf("CRI-O's configuration is:\n%s", got)
	}
	n.called(1, "kubelet --", "--node-ip=::", "--pod-infra-container-image=registry.example.com/pod@")
	n.called(0, "podman pull", "console")
	n.called(1, "--name=kube-apiserver-bootstrap", "--payload-version=4.99.1 ", "--operand-kubernetes-version=1.32.3")
	n.called(2, "--release-image=registry.example.com/release@sha256:1111")
	n.called(0, "--cluster-version-manifest-path")
	n.called(0, "--cloud-config-file")
	n.called(1, "--required-pods=openshift-kube-apiserver/kube-apiserver,")
	n.called(0, "certificate approve", "old")
	n.called(2, "oc get kubeapiserver")
	n.called(1, "oc create configmap bootstrap --namespace=kube-system --from-literal=status=complete")
	if n.has("/etc/kubernetes/manifests/machineconfigoperator-bootstrap-pod.yaml") {
		t.Error("the config server was left running")
	}
}

func TestRecordsFailuresAndResumes(t *testing.T) {
	t.Parallel()
	s := settings(release.Newest)
	s.NodeIP, s.IPv6Primary = netip.MustParseAddr("fd00::5"), true
	n := bootstrapNode(t, s)
	n.write("/opt/openshift/openshift/cloud-provider-config.yaml", "", 0o644)
	n.breaks("pull-release", "ostree", "pull-hyperkube", "kube-apiserver-bootstrap", "killed", "dns-api-int.demo.example.com")
	n.boot()

	n.ended("release-image", "pull-release-image", "failure success")
	n.ended("release-image", "", "success")
	n.ended("node-image-pull", "pull-node-image", "failure success")
	n.ended("bootkube", "", "failure failure failure success")
	for _, stage := range []string{"pull-images", "kube-apiserver-bootstrap", "cb-bootstrap", "resolve-api-int-url"} {
		n.ended("bootkube", stage, "failure success")
	}
	for _, stage := range []string{"etcd-bootstrap", "cvo-bootstrap", "mco-bootstrap"} {
		n.called(1, "--name="+stage)
	}
	n.ended("progress", "", "success")

	const message = "two\na \"quoted\" $(line)\nkube-apiserver-bootstrap broke"
	var phases []string
	for _, entry := range n.records("bootkube") {
		if entry.ErrorMessage == message && regexp.MustCompile(`^\d+ container /usr/local/lib/slipway/bootkube.sh$`).MatchString(entry.ErrorLine) {
			phases = append(phases, entry.Phase)
		}
	}
	if !slices.Equal(phases, []string{"stage end", "service end"}) {
		t.Errorf("the failed render is explained at %q in %+v", phases, n.records("bootkube"))
	}

	n.called(1, "kubelet --", "--node-ip=fd00::5 --address=fd00::5")
	n.called(0, "--pod-infra-container-image")
	n.called(1, "--cluster-version-manifest-path=/assets/manifests/cvo-overrides.yaml")
	n.called(1, "--name=config-bootstrap", "--cloud-provider-config-input-file=")
	n.called(1, "--name=mco-bootstrap", "--cloud-config-file=")
}

func TestRefusesAnotherArchitecture(t *testing.T) {
	t.Parallel()
	n := bootstrapNode(t, settings(release.Default))
	n.write("/test/architecture", "arm64", 0o644)
	if _, err := n.run("release-image-download.sh"); err == nil {
		t.Fatal("an arm64 release was accepted")
	}
	records := n.records("release-image")
	if last := records[len(records)-1]; last.Phase != "service end" || last.ErrorMessage != "The release is for arm64, but this machine is amd64." {
		t.Errorf("the last record is %+v", last)
	}
}

func TestPrefersOKDsNodeImage(t *testing.T) {
	t.Parallel()
	n := bootstrapNode(t, settings(release.Default))
	n.write("/test/image-references", strings.ReplaceAll(n.read("/test/image-references"), "console", "stream-coreos"), 0o644)
	n.mustRun("release-image-download.sh && node-image-pull.sh")
	n.called(1, "ostree container", "/stream-coreos@")
}

func TestNoOverlayOnAnImageThatIsComplete(t *testing.T) {
	t.Parallel()
	n := bootstrapNode(t, settings(release.Default))
	n.write("/test/node-image", "", 0o644)
	n.mustRun("/etc/systemd/system-generators/node-image-overlay-generator /run")
	if n.has("/run/default.target") {
		t.Error("the boot was diverted")
	}
}

func TestAStoppedServiceIsNoSuccess(t *testing.T) {
	t.Parallel()
	n := bootstrapNode(t, settings(release.Default))
	n.mustRun(`report-progress.sh & until grep -qs "stage start" /var/log/openshift/progress.json; do sleep 1; done; kill $!; ! wait $!`)
	n.ended("progress", "", "failure")
}
