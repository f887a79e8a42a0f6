package openshift_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	ignition "github.com/coreos/ignition/v2/config/v3_2/types"
	"sigs.k8s.io/yaml"

	"slipway/internal/release"
)

// butane is as much of a Butane config as master.bu uses.
type butane struct {
	Storage struct {
		Trees []struct{ Path, Local string }
		Files []struct {
			Path     string
			Mode     fs.FileMode
			Contents struct{ Local string }
		}
	}
	Systemd ignition.Systemd
}

func (n *node) butane(file string) butane {
	n.t.Helper()
	var config butane
	n.check(yaml.Unmarshal([]byte(n.read(file)), &config))
	return config
}

// installed returns the machine that a live boot's master.ign describes.
func (n *node) installed() *node {
	n.t.Helper()
	master, config := newNode(n.t), n.butane("/test/master.bu")
	for _, tree := range config.Storage.Trees {
		n.check(os.CopyFS(master.path(tree.Path), os.DirFS(n.path("/test/assets/"+tree.Local))))
	}
	for _, file := range config.Storage.Files {
		master.write(file.Path, n.read("/test/assets/"+file.Contents.Local), file.Mode|0o600)
	}
	master.units = config.Systemd.Units
	master.write("/test/node-image", "", 0o644)
	return master
}

func TestBootstrapsInPlace(t *testing.T) {
	t.Parallel()
	s := settings(release.Default)
	s.InstallationDisk = `/dev/disk/by-id/it's "my" $(disk) %i; -x`
	live := bootstrapNode(t, s)
	live.write("/run/ostree-live", "", 0o644)
	live.write("/ostree/deploy/rhcos/deploy/0123.0/etc/hostname", "", 0o644)
	live.breaks("master-ignition", "dns-api.demo.example.com")
	live.boot()

	live.called(1, "ostree container", " /var/nodeimage/repo ")
	live.called(1, "render-bootcmd-mc", "--volume=/run:/run:O", "--env=CLUSTER_NODE_TUNED_BOOTSTRAP_SAFE_ENV=true")
	live.called(0, "--volume=/etc/tuned")
	live.called(0, "--required-pods=openshift")
	live.called(0, "oc patch")
	live.called(1, "shutdown --reboot")
	live.ended("bootkube", "wait-for-etcd", "success")
	live.ended("bootkube", "master-ignition", "failure success")
	if got := live.read("/test/disk"); got != s.InstallationDisk {
		t.Errorf("installed to %q", got)
	}
	if live.has("/var/nodeimage/repo") {
		t.Error("the node image's repository still takes memory")
	}

	master := live.installed()
	bundle := master.mustRun("tar --list --file=/var/log/log-bundle-bootstrap.tar.gz")
	for _, file := range []string{"services/bootkube.json", "journals/bootkube.log"} {
		if !strings.Contains(bundle, filepath.Join("log-bundle-bootstrap/bootstrap", file)) {
			t.Errorf("%s is not in the log bundle:\n%s", file, bundle)
		}
	}
	master.write("/etc/kubernetes/manifests/kube-apiserver-pod.yaml", "name: bootstrap-kube-apiserver", 0o644)
	master.boot()

	master.ended("bootkube", "", "success")
	master.called(1, "oc create configmap bootstrap")
	master.called(1, "certificate approve new")
	master.called(2, "oc patch")
	master.called(2, "oc get clusterversion")
	master.called(2, "systemctl restart kubelet")
	master.called(1, "systemctl disable bootkube.service")
	for file, want := range map[string]bool{
		"/var/lib/etcd/member/snap/db": true, "/etc/kubernetes/manifests/etcd-pod.yaml": true,
		"/etc/kubernetes/bootstrap-secrets": false, "/opt/openshift": false, "/usr/local/bin/bootstrap-in-place-post-reboot.sh": false,
	} {
		if master.has(file) != want {
			t.Errorf("%s: exists is %t", file, !want)
		}
	}
}
