//go:build linux

package gather_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestWhatASingleNodeAndOpenShiftInstallLeft(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	host := u.machine("node").start()
	host.write("log-bundle-bootstrap/bootstrap/journals/bootkube.log", "before the reboot, token=abc\n")
	pack := exec.Command("tar", "-czf", "var/log/log-bundle-bootstrap.tar.gz", "log-bundle-bootstrap")
	pack.Dir = host.root
	must(pack.Output())
	write(t, filepath.Join(u.dir, ".clusterapi_output/Secret-demo-bootstrap.yaml"), "kind: Secret\ndata: {value: abc}\n")
	u.gather(0, "--key", u.key.path, "--bootstrap", host.address)
	u.bundle().file("log-bundle-bootstrap/bootstrap/journals/bootkube.log").has("before the reboot, token=(hidden)")
	u.bundle().file("clusterapi/Secret-demo-bootstrap.yaml").has("value: (hidden)")
}

func TestADocumentPastTheLimitIsLeftOut(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	host := u.machine("bootstrap").start()
	host.write("var/log/openshift/huge.json", "")
	host.write("var/log/openshift/small.json", "[]")
	if err := os.Truncate(host.path("var/log/openshift/huge.json"), 65<<20); err != nil {
		t.Fatal(err)
	}
	u.gather(0, "--key", u.key.path, "--bootstrap", host.address).has("bootstrap/services/huge.json is missing: it is larger than the limit of 64 MiB")
	u.bundle().file("bootstrap/services/small.json").has("[]")
}

func TestAFailedWaitSaysWhatToRun(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.plant()
	u.run(5, "wait-for", "bootstrap-complete", "--timeout=1ms").has("run: slipway gather bootstrap --dir " + u.dir + " --bootstrap ADDRESS --master")
}
