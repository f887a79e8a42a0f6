//go:build e2e && linux

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"slipway/internal/testutil"
)

// The operator's page is followed on the cluster that the page on local clusters makes, before that page destroys it.
func TestTheManualsExamplesOnACluster(t *testing.T) {
	testutil.Program(t, "oc")
	home := t.TempDir()
	c := cluster{t, filepath.Join(home, "demo")}
	c.configure(shape{name: "manual", masters: 1, workers: 2})
	t.Cleanup(func() { _, _ = try(c.command("destroy", "cluster")) }) // in case the script stops early
	local, operator := c.page("local.md"), c.page("machine-config.md")
	c.write("../99-motd.yaml", testutil.Examples(operator, "yaml")[0])

	const destroy = "sudo slipway destroy cluster"
	const check = "slipway ssh --dir demo worker-1 -- cat /etc/motd\n"
	script := strings.Replace(strings.Join(testutil.Examples(local, "sh"), ""), destroy, strings.Join(testutil.Examples(operator, "sh"), "")+check+destroy, 1)
	// We are root already, and the real sudo would drop our PATH. Nor is there a terminal to give a pod.
	shell := exec.Command("bash", "-exc", `sudo() { "$@"; }`+"\n"+strings.Replace(script, " -it ", " -i ", 1))
	shell.Dir, shell.Env = home, append(os.Environ(), "HOME="+home, "PATH="+os.Getenv(sandboxed)+":"+os.Getenv("PATH"))
	if printed := c.must(shell); !strings.HasSuffix(printed, "Welcome aboard") {
		t.Errorf("the example's file did not reach the second worker:\n%s", printed[max(0, len(printed)-1000):])
	}
}

func (c cluster) page(name string) string {
	c.Helper()
	text, err := os.ReadFile(filepath.Join("../../docs", name))
	if err != nil {
		c.Fatal(err)
	}
	return string(text)
}
