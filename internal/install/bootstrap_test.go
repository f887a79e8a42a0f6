package install

import (
	"crypto/x509"
	"encoding/pem"
	"strings"
	"testing"
	"time"

	"slipway/internal/assets"
	"slipway/internal/manifests"
	"slipway/internal/pki"
	"slipway/internal/platform"
)

const (
	settingsFile = "/usr/local/lib/slipway/settings.sh"
	liveISOFile  = "bootstrap-in-place-for-live-iso.ign"
)

var singleNode = strings.NewReplacer("replicas: 3", "replicas: 1", "replicas: 1", "replicas: 0").Replace(oneWorker) +
	"bootstrapInPlace: {installationDisk: /dev/vda}\n"

func TestBootstrapNodeFollowsTheManifests(t *testing.T) {
	s := newSite(t, oneWorker+`proxy: {httpsProxy: "http://old.example.com:3128"}
networking:
  machineNetwork: [{cidr: "fd00::/64"}]
  clusterNetwork: [{cidr: "fd01::/48", hostPrefix: 64}]
  serviceNetwork: ["fd02::/112"]
`)
	s.Release.Flags.Image = "registry.example.com/release:4.22.1"
	s.create(assets.Manifests)
	s.set(manifests.ProxyPath, "spec.httpsProxy", "http://new.example.com:3128")
	s.write("openshift/mirrors.yaml", `apiVersion: config.openshift.io/v1
kind: ImageDigestMirrorSet
metadata: {name: newer}
spec: {imageDigestMirrors: [{source: a.example.com/x, mirrors: [mirror.example.com/a]}]}
---
apiVersion: operator.openshift.io/v1alpha1
kind: ImageContentSourcePolicy
metadata: {name: older}
spec: {repositoryDigestMirrors: [{source: b.example.com/x, mirrors: [mirror.example.com/b]}]}
`)
	s.create(assets.Ignition)

	files := s.shipped()
	s.contains(files["/etc/profile.d/proxy.sh"], "HTTPS_PROXY='http://new.example.com:3128'", "api-int.demo.example.com")
	s.contains(files["/etc/containers/registries.conf"], "mirror.example.com/a", "mirror.example.com/b")
	s.contains(files[settingsFile], "release_image='registry.example.com/release:4.22.1'", "ipv6_primary='true'", "kubelet_takes_pause_image='false'")
}

func TestAddedMirrorsCannotServeATag(t *testing.T) {
	const image = "registry.example.com/ocp/release:4.19.1"
	s := newSite(t, oneWorker)
	s.Release.Flags.Image = image
	s.create(assets.Manifests)
	s.write("openshift/mirrors.yaml", `apiVersion: config.openshift.io/v1
kind: ImageDigestMirrorSet
metadata: {name: added}
spec:
  imageDigestMirrors:
  - {source: registry.example.com/oc, mirrors: [mirror.example.com/oc], mirrorSourcePolicy: AllowContactingSource}
`)
	s.create(assets.Ignition)
	s.lacks(s.log.String(), "only by digest")

	s.replace("openshift/mirrors.yaml", "source: registry.example.com/oc", "source: registry.example.com/ocp")
	s.create(assets.Ignition)
	s.contains(s.log.String(), "openshift/mirrors.yaml:", "only by digest")

	s.replace("openshift/mirrors.yaml", "AllowContactingSource", "NeverContactSource")
	s.refused("openshift/mirrors.yaml:", "only by digest")
	s.Release.Flags.Image = image + "@sha256:" + strings.Repeat("1", 64)
	s.create(assets.Ignition)
}

func TestBootstrapNodeIP(t *testing.T) {
	const variable = "OPENSHIFT_INSTALL_BOOTSTRAP_NODE_IP"
	s := newSite(t, oneWorker)
	t.Run("set", func(t *testing.T) {
		t.Setenv(variable, "10.0.0.5")
		s.create(assets.Manifests)
	})
	s.create(assets.Ignition)
	s.contains(s.shipped()[settingsFile], "node_ip='10.0.0.5'")

	t.Setenv(variable, "10.0.0.5/24")
	s.refused(variable, "not an IP address")
	t.Setenv(variable, "")
	s.create(assets.Ignition)
	s.contains(s.shipped()[settingsFile], "node_ip=''")
}

func TestUsersTokenKeyIsShipped(t *testing.T) {
	const publicPath = "tls/bound-service-account-signing-key.pub"
	s := newSite(t, oneWorker)
	s.create(assets.Ignition)
	s.lacks(s.shipped()[platform.TokenKeyPath]+s.shipped()[publicPath], "KEY")

	pairs, err := pki.Set{}.Ensure(t.Context(), []pki.Spec{{Name: "rsa", Key: pki.RSA}, {Name: "ecdsa", Key: pki.ECDSA}}, time.Now())
	s.check(err)
	key, err := pairs["rsa"].PrivateKey()
	s.check(err)
	public, err := pairs["rsa"].PublicPEM()
	s.check(err)
	pkcs8, err := x509.MarshalPKCS8PrivateKey(key)
	s.check(err)
	asCcoctlWrites := string(pairs["rsa"].Key)
	for _, text := range []string{
		asCcoctlWrites,
		"\ufeff" + strings.ReplaceAll(asCcoctlWrites, "\n", "\r\n"),
		string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: pkcs8})),
	} {
		s.write(platform.TokenKeyPath, text)
		s.create(assets.Ignition)
		if files := s.shipped(); files[platform.TokenKeyPath] != asCcoctlWrites || files[publicPath] != string(public) || s.read(platform.TokenKeyPath) != text {
			t.Errorf("a key that begins %q was not shipped as it should be, or not left alone", text[:20])
		}
	}
	for _, text := range []string{"", string(public), string(pairs["ecdsa"].Key)} {
		s.write(platform.TokenKeyPath, text)
		s.refused(platform.TokenKeyPath, "is not an RSA private key")
	}
}

func TestSingleNode(t *testing.T) {
	s := newSite(t, singleNode)
	s.create(assets.SingleNode)
	for name, want := range map[string]bool{
		liveISOFile: true, "worker.ign": true, assets.MetadataPath: true, assets.KubeconfigPath: true, "bootstrap.ign": false, "master.ign": false,
	} {
		if s.exists(name) != want {
			t.Errorf("%s: exists is %t", name, !want)
		}
	}
	s.contains(s.shipped()[settingsFile], "installation_disk='/dev/vda'")
	before := s.files()
	s.create(assets.SingleNode)
	s.unchanged(before)

	s.replace(configFile, "/dev/vda", "/dev/vdb")
	s.create(assets.Manifests)
	s.contains(s.shipped()[settingsFile], "installation_disk='/dev/vdb'")
	s.contains(s.log.String(), "Brought "+liveISOFile+" up to date")

	s.refusedAt(assets.Ignition, "bootstrapInPlace: would make a separate bootstrap machine a lasting member of etcd")

	// A bootstrap machine of its own must never erase a disk.
	s.replace(configFile, "bootstrapInPlace: {installationDisk: /dev/vdb}\n", "")
	s.create(assets.Ignition)
	s.contains(s.log.String(), liveISOFile+" is no longer generated, and is removed", "Boot from bootstrap.ign now")
	if s.exists(liveISOFile) {
		t.Error("the config for the live ISO is still there")
	}
	s.contains(s.shipped()[settingsFile], "installation_disk=''")
	s.lacks(s.read("bootstrap.ign"), "install-to-disk")
}

func TestSingleNodeNeedsOneMasterAndADisk(t *testing.T) {
	s := newSite(t, oneWorker)
	s.refusedAt(assets.SingleNode, "install-config.yaml:4:", "controlPlane.replicas: must be 1", "bootstrapInPlace.installationDisk: is missing")
}
