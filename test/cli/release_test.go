package cli_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
)

const (
	override   = "OPENSHIFT_INSTALL_RELEASE_IMAGE_OVERRIDE"
	published  = "quay.io/openshift-release-dev/ocp-release"
	someDigest = "sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"
)

// offlineUser fails the test if a command asks for any registry that is not on loopback.
func offlineUser(t *testing.T, config string) *user {
	t.Helper()
	trap := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		t.Errorf("a command asked for %s", request.Host)
		w.WriteHeader(http.StatusForbidden)
	}))
	t.Cleanup(trap.Close)
	u := newUser(t, config)
	u.setenv("HTTPS_PROXY", trap.URL)
	return u
}

// configFor trusts a registry, and has credentials for some scopes.
func configFor(r *registry, scopes ...string) string {
	before, _, _ := strings.Cut(config, "pullSecret:")
	return fmt.Sprintf("%spullSecret: %q\nadditionalTrustBundle: %q\n", before, pullSecretFor(scopes...), r.certificate())
}

func mirrorsOf(source string, mirrors ...string) string {
	return fmt.Sprintf("imageDigestSources:\n- source: %s\n  mirrors: [%s]\n", source, strings.Join(mirrors, ", "))
}

func TestTheReleaseIsChosenStoredAndPrinted(t *testing.T) {
	t.Parallel()
	u := offlineUser(t, config)
	u.run(0, "create manifests").has("OpenShift 4.20.0, from "+published+":4.20.0-x86_64", "the default")
	u.run(0, "create manifests --release-version 4.19.3").has(published + ":4.19.3-x86_64").lacks("the default")
	u.run(0, "create ignition-configs").has(published + ":4.19.3-x86_64")
	u.shipped().has("channel: stable-4.19", published+":4.19.3-x86_64")
	u.run(0, "version").stdout.has("release image " + published + ":4.19.3-x86_64\nrelease architecture amd64\n")

	u.setenv(override, "registry.example.com/okd:4.21.0-okd-scos.2@"+someDigest+"\r")
	u.run(0, "create manifests").has("OKD 4.21.0-okd-scos.2, from registry.example.com/okd@"+someDigest, "stale")
	u.shipped().has("channel: stable-scos-4", "registry.example.com/okd@"+someDigest).lacks("4.19.3")
	u.run(0, "create manifests --release-image registry.example.com/ocp:4.22.1-multi").has("OpenShift 4.22.1")

	u.setenv(override, "")
	u.replace("install-config.yaml", "name: demo", "name: renamed")
	u.run(0, "create manifests").has("new cluster", "OpenShift 4.22.1")
	for _, path := range must(filepath.Glob(u.path("[^.]*"))) {
		u.check(os.RemoveAll(path))
	}
	u.write("install-config.yaml", config+"controlPlane: {architecture: arm64}\n")
	u.run(0, "create manifests").has(published + ":4.20.0-aarch64")
}

func TestBadChoicesChangeNothing(t *testing.T) {
	t.Parallel()
	u := offlineUser(t, config)
	u.run(1, "create manifests --release-version 4.18.9").has("release 4.18 is not supported")
	u.run(1, "create manifests --release-image r.example.com/ocp:4.19.0-x86_64 --release-version 4.20").has("tag says 4.19.0")
	u.run(1, "create manifests --release-image me:hunter2@r.example.com/ocp:4.19.0").has("not a pull spec").lacks("hunter2")
	u.run(3, "create manifests --release-image r.example.com/ocp:4.19.0-s390x").
		has("controlPlane.architecture: is amd64, but the release image is for s390x")
	if _, err := os.Stat(u.path(".slipway")); err == nil {
		t.Error("a refused command left state")
	}
}

func TestTheDefaultIsRefusedWhereItIsLikelyWrong(t *testing.T) {
	t.Parallel()
	u := offlineUser(t, config+mirrorsOf(published, "mirror.example.com/ocp"))
	u.run(1, "create manifests").has("has mirrors", "--release-image")
	u.run(0, "create manifests --release-image", published+":4.19.0-x86_64@"+someDigest)
	u.run(0, "create manifests --release-image mirror.example.com/ocp:4.19.0-x86_64").has("from mirror.example.com/ocp:4.19.0-x86_64")

	u = offlineUser(t, config)
	u.program = "openshift-install"
	u.run(1, "create manifests").has("carries no release", override)
	u.run(0, "version").stdout.lacks("release image")
	u.setenv(override, published+":4.19.0-x86_64")
	u.run(0, "version").stdout.has("release image " + published + ":4.19.0-x86_64")
	u.run(0, "create manifests")
	u.setenv(override, "")
	u.run(0, "create ignition-configs").has("OpenShift 4.19.0")
}

func TestLocalClustersHaveNoRelease(t *testing.T) {
	t.Parallel()
	u := offlineUser(t, localConfig)
	u.program = "openshift-install"
	u.setenv(override, "not even a pull spec")
	u.run(0, "create manifests").lacks("release", "Release")
	u.run(1, "create manifests --release-version 4.19").has("local clusters", "leave out")
	u.run(1, "create manifests --release-image r.example.com/ocp:latest").has("local clusters")
	u.run(1, "coreos print-stream-json").has("is local")
}

func TestThePayloadIsReadOnceAndPinned(t *testing.T) {
	t.Parallel()
	r := newRegistry(t)
	digest := r.push(t, "ocp:latest", payloadOf("4.21.7", "amd64"))
	u := offlineUser(t, configFor(r, r.host))
	u.run(0, "create ignition-configs --release-image", r.host+"/ocp:latest").has("OpenShift 4.21.7, from " + r.host + "/ocp@" + digest)
	u.shipped().has("channel: stable-4.21", r.host+"/ocp@"+digest)
	printed{t, r.asked()}.has("/blobs/").lacks(must(baseLayer.Digest()).String())

	r.push(t, "ocp:latest", payloadOf("4.22.0", "amd64"))
	r.Close()
	u.run(0, "create manifests --release-image", r.host+"/ocp:latest").has("OpenShift 4.21.7")

	// Another directory of the same user finds the digest in the cache.
	u.dir = t.TempDir()
	u.write("install-config.yaml", config)
	u.run(0, "create manifests --release-image", r.host+"/ocp@"+digest).has("OpenShift 4.21.7")
	u.run(1, "create manifests --release-image", r.host+"/ocp@"+someDigest).has("connection refused", "--release-version")
	u.run(0, "create manifests --release-version 4.19 --release-image", r.host+"/ocp@"+someDigest).has("OpenShift 4.19,")
}

func TestTheInstallConfigIsCheckedForThePayloadsRelease(t *testing.T) {
	t.Parallel()
	r := newRegistry(t)
	r.push(t, "ocp:old", payloadOf("4.19.2", "amd64"))
	r.push(t, "ocp:new", payloadOf("4.22.2", "amd64"))
	r.push(t, "ocp:ancient", payloadOf("4.12.0", "amd64"))
	u := offlineUser(t, configFor(r, r.host)+"controlPlane: {replicas: 2}\narbiter: {replicas: 1}\n")
	u.run(3, "create manifests").has("arbiter: is not available on platform none in release 4.20")
	u.run(3, "create manifests --release-image", r.host+"/ocp:old").has("in release 4.19")
	u.run(1, "create manifests --release-image", r.host+"/ocp:ancient").has("release 4.12 is not supported")
	u.run(0, "create manifests --release-image", r.host+"/ocp:new")
	u.run(0, "diff")
}

func TestRegistriesThatRefuse(t *testing.T) {
	t.Parallel()
	r := newRegistry(t)
	r.push(t, "team/ocp:latest", payloadOf("4.20.1", "amd64"))
	r.push(t, "team/other:latest", imageOf("amd64", baseLayer))
	const wrongAuth = "cmVhZGVyOndyb25n"
	for _, c := range []struct{ config, image, want string }{
		{configFor(r, r.host+"/another-team"), "team/ocp:latest", "it needs credentials"},
		{strings.ReplaceAll(configFor(r, r.host), registryAuth, wrongAuth), "team/ocp:latest", "refused the pull secret's credentials"},
		{config, "team/ocp:latest", "additionalTrustBundle"},
		{configFor(r, r.host+"/team"), "team/ocp:missing", "no such image"},
		{configFor(r, "https://"+r.host+"/v1/"), "team/other:latest", "not an OpenShift or OKD release"},
	} {
		u := offlineUser(t, c.config)
		u.run(1, "create manifests --release-image", r.host+"/"+c.image).has(c.want)
		printed{t, u.read(".openshift_install.log")}.lacks(registryAuth, wrongAuth, registryPassword)
	}
}

func TestCredentialsNeverTravelInTheClear(t *testing.T) {
	t.Parallel()
	var requests atomic.Int32
	plain := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer plain.Close()
	host := plain.Listener.Addr().String()
	offlineUser(t, configFor(newRegistry(t), host)).run(1, "create manifests --release-image", host+"/ocp:latest").has("does not serve HTTPS")
	if requests.Load() > 0 {
		t.Error("the registry was asked over plain HTTP")
	}
}

func TestContentThatDoesNotMatchItsDigestIsRefused(t *testing.T) {
	t.Parallel()
	r := newRegistry(t)
	wanted, other := r.push(t, "ocp:a", payloadOf("4.20.1", "amd64")), r.push(t, "ocp:b", payloadOf("4.20.2", "amd64"))
	u := offlineUser(t, configFor(r, r.host))
	r.swap(wanted, other)
	u.run(1, "create manifests --release-image", r.host+"/ocp@"+wanted).has("does not match")
	r.swap(must(releaseLayer("4.20.1").Digest()).String(), must(releaseLayer("4.20.2").Digest()).String())
	u.run(1, "create manifests --release-image", r.host+"/ocp@"+wanted).has("cannot read the release image").lacks("4.20.2")
	r.swap("", "")
	u.run(0, "create manifests --release-image", r.host+"/ocp@"+wanted).has("OpenShift 4.20.1")
}

func TestMirrorsAreTriedInOrderAndTagsResolved(t *testing.T) {
	t.Parallel()
	source, bare, mirror := newRegistry(t), newRegistry(t), newRegistry(t)
	digest := mirror.push(t, "copy/release:4.19.5-x86_64", payloadOf("4.19.5", "amd64"))
	mirror.push(t, "copy/release:4.19.6-x86_64", payloadOf("4.19.5", "amd64"))
	source.push(t, "ocp/release:4.20.0-x86_64", payloadOf("4.20.0", "amd64"))
	mirrored := configFor(source, source.host, bare.host, mirror.host) + mirrorsOf(source.host+"/ocp", bare.host+"/copy", mirror.host+"/copy")
	create := "create manifests --release-image " + source.host + "/ocp/release"

	u := offlineUser(t, mirrored)
	u.run(0, create+":4.19.5-x86_64").has("OpenShift 4.19.5, from " + source.host + "/ocp/release@" + digest)
	if bare.asked() == "" || source.asked() != "" {
		t.Error("the mirrors were not asked first")
	}
	u.run(1, create+":4.19.6-x86_64").has(`holds "4.19.5", not 4.19.6`)
	u.run(0, create+":4.20.0-x86_64").has("OpenShift 4.20.0, from " + source.host + "/ocp/release@sha256:")

	source.asked()
	u = offlineUser(t, mirrored+"  sourcePolicy: NeverContactSource\n")
	u.run(0, create+"@"+digest).has("OpenShift 4.19.5")
	u.run(1, create+":4.20.0-x86_64").has(bare.host+"/copy/release: it has no such image", "only by digest")
	if asked := source.asked(); asked != "" {
		t.Errorf("the source was asked for:\n%s", asked)
	}
}

func TestThePayloadIsReadThroughTheClustersProxy(t *testing.T) {
	t.Parallel()
	r := newRegistry(t)
	r.push(t, "ocp:latest", payloadOf("4.20.1", "amd64"))
	p := newProxy(t, r)
	u := offlineUser(t, configFor(r, "registry.example.com")+"proxy: {httpsProxy: '"+p.url+"'}\n")
	u.run(0, "create manifests --release-image registry.example.com/ocp:latest").has("OpenShift 4.20.1").lacks(registryPassword)
	if p.tunnels.Load() == 0 {
		t.Error("the proxy was not used")
	}
	u.replace("install-config.yaml", ":"+registryPassword+"@", ":wrong-password@")
	u.run(1, "create manifests --release-image registry.example.com/ocp:other").has("Proxy Authentication Required").lacks("wrong-password")
}

func TestThePayloadsArchitecturesMustIncludeThePools(t *testing.T) {
	t.Parallel()
	r := newRegistry(t)
	index := r.push(t, "ocp:multi", multiPayloadOf("4.20.3", "arm64", "amd64"))
	r.push(t, "ocp:single", payloadOf("4.20.3", "amd64"))
	u := offlineUser(t, configFor(r, r.host)+"controlPlane: {architecture: arm64}\n")
	u.run(3, "create manifests --release-image", r.host+"/ocp:single").has("is arm64, but the release image is for amd64")
	u.run(0, "create manifests --release-image", r.host+"/ocp:multi").has("/ocp@" + index)
	u.run(0, "version").stdout.has("release architecture multi")
	u.replace("install-config.yaml", "arm64", "s390x")
	u.run(3, "create manifests").has("is s390x, but the release image is for amd64, arm64")
}

func TestPrintStreamJSON(t *testing.T) {
	t.Parallel()
	r := newRegistry(t)
	r.push(t, "ocp:4.19.1-x86_64", payloadOf("4.19.1", "amd64"))
	r.push(t, "ocp:bare", imageOf("amd64", layerOf("./release-manifests/release-metadata", `{"version":"4.19.1"}`)))
	const printStream = "coreos print-stream-json "
	image := "--release-image " + r.host + "/ocp:4.19.1-x86_64 "
	expect := func(got outcome) {
		t.Helper()
		if got.stdout.text != bootImages+"\n" {
			t.Fatalf("got %q", got.stdout.text)
		}
	}

	u := offlineUser(t, configFor(r, r.host))
	u.run(0, "create manifests "+image)
	expect(u.run(0, printStream))
	u.run(1, printStream+"--release-image", r.host+"/ocp:bare").has("lists no boot images", "--boot-images")

	u = offlineUser(t, "")
	u.write("ca.pem", r.certificate())
	u.write("secret.json", "\ufeff"+pullSecretFor(r.host)+"\r\n")
	u.setenv("SSL_CERT_FILE", u.path("ca.pem"))
	u.run(1, printStream+image).has("it needs credentials", "--pull-secret")
	u.run(1, printStream+image+"--pull-secret", registryAuth).has("--pull-secret").lacks(registryAuth)
	expect(u.run(0, printStream+image+"--pull-secret secret.json"))

	u.write("stream.json", bootImages)
	expect(u.run(0, printStream+"--boot-images stream.json"))
	u.setenv("SLIPWAY_BOOT_IMAGES", "stream.json")
	expect(u.run(0, printStream))
	u.run(1, printStream+"--boot-images secret.json").has("secret.json is not CoreOS stream metadata").lacks(registryAuth)
	u.write("cut.json", "{\n  \"architectures\": {},\n}")
	u.run(1, printStream+"--boot-images cut.json").has("stops being JSON on line 3")
}

func TestFIPSClustersGetTheirKeysInFIPSMode(t *testing.T) {
	t.Parallel()
	const inMode = "in Go's FIPS 140 mode"
	u := offlineUser(t, config+"fips: true\n")
	u.setenv("GODEBUG", "fips140=off")
	if said := u.run(0, "create ignition-configs").has(inMode).lacks("outside FIPS"); strings.Count(said.text, "The release is") != 1 {
		t.Errorf("the restart shows:\n%s", said.text)
	}
	expectOneCluster(t, u.dir)

	u = offlineUser(t, config)
	u.run(0, "create manifests").lacks("FIPS")
	u.write("install-config.yaml", config+"fips: true\n")
	u.run(0, "create ignition-configs").has(inMode, "made before fips was turned on")
}
