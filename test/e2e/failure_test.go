//go:build e2e && linux

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"slipway/internal/platform/local"
	"slipway/internal/platform/local/hub"
	"slipway/internal/platform/local/image"
)

func TestManifestThatTheAPIRefuses(t *testing.T) {
	c := newCluster(t, shape{name: "refused", masters: 1})
	const service = "apiVersion: v1\nkind: Service\nmetadata: {name: web, namespace: default}\nspec: {ports: [{port: 80}], clusterIP: 192.0.2.1}\n"
	c.write("manifests/web.yaml", service)
	c.fails(c.command("create", "cluster"), 5, "manifests/web.yaml:1:1: cannot create Service default/web")
	c.diagnosed("invalid-manifest", "manifests/web.yaml")
	c.fails(c.command("wait-for", "install-complete"), 6, "cannot create Service default/web")
	if status := c.slipway("status"); !strings.Contains(status, "cannot create Service default/web") {
		t.Errorf("status printed:\n%s", status)
	}

	c.write("manifests/web.yaml", strings.Replace(service, "192.0.2.1", "None", 1))
	c.fails(c.command("create", "cluster"), 1, "destroy cluster")
	c.slipway("destroy", "cluster")
	c.create()
	c.kubectl("get", "service/web")
}

func TestIgnitionThatFails(t *testing.T) {
	c := newCluster(t, shape{name: "unbootable", masters: 1, workers: 1})
	c.write("openshift/50-greeting.yaml", strings.Replace(greeting, "/etc/greeting", "/etc/passwd/greeting", 1))
	c.fails(c.command("create", "cluster"), 5, "/etc/passwd")
	c.diagnosed("ignition-failed", "worker-0")
	c.equal("worker-0", string(c.machines()["worker-0"]), "failed")
	console, err := os.ReadFile(local.DefaultHome().Cluster(c.status().InfraID).Path(hub.DiskOf("worker-0").Console()))
	if !strings.Contains(string(console), "Ignition failed") || strings.Contains(string(console), "client-key-data") {
		t.Errorf("the console lacks the failure, or shows a key (%v)", err)
	}
}

func TestHomeBehindALinkAndThenDeleted(t *testing.T) {
	c := newCluster(t, shape{name: "homeless", masters: 1})
	home := c.path("../home")
	if err := os.Symlink(os.Getenv("SLIPWAY_HOME"), home); err != nil {
		t.Fatal(err)
	}
	t.Setenv("SLIPWAY_HOME", home)
	before := c.host()
	c.killCreate("for bootstrap to complete", 0)
	// Running nodes go on writing, so the directory is moved rather than deleted.
	moved := filepath.Join(home, "moved")
	t.Cleanup(func() { os.RemoveAll(moved) })
	if err := os.Rename(string(local.DefaultHome().Cluster(c.status().InfraID)), moved); err != nil {
		t.Fatal(err)
	}
	c.destroyLeaves(before)
}

func TestUnfitHost(t *testing.T) {
	untouched := func(c cluster) {
		c.Helper()
		files, _ := filepath.Glob(c.path("[^.]*"))
		state, _ := filepath.Glob(c.path(".slipway"))
		c.equal("the directory", strings.Join(append(files, state...), " "), c.path("install-config.yaml"))
	}
	t.Run("not root", func(t *testing.T) {
		c := newCluster(t, shape{name: "unfit", masters: 1})
		for _, dir := range []string{c.dir, c.path(".."), c.path("../..")} {
			if err := os.Chmod(dir, 0o777); err != nil {
				t.Fatal(err)
			}
		}
		create := c.command("create", "cluster")
		create.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
		c.fails(create, 1, `again with sudo (as "sudo `+create.Path)
		untouched(c)
	})
	t.Run("installed without slipway-node", func(t *testing.T) {
		c := newCluster(t, shape{name: "unfit", masters: 1})
		create := c.command("create", "cluster")
		alone := c.path("../slipway")
		if err := image.CopyFile(create.Path, alone, 0o755); err != nil {
			t.Fatal(err)
		}
		create.Path = alone
		c.fails(create, 1, "slipway-node; put it there from the archive or package")
		untouched(c)
	})
	t.Run("tools missing", func(t *testing.T) {
		c := newCluster(t, shape{name: "unfit", masters: 1})
		create := c.command("create", "cluster")
		create.Env = []string{"PATH=/nowhere", "SLIPWAY_HOME=" + c.path("home")}
		c.fails(create, 1, "apt-get install runc mmdebstrap")
		untouched(c)
	})
}
