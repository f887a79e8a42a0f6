//go:build linux

package gather_test

import (
	"encoding/json"
	"fmt"
	"net/netip"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	ignition "github.com/coreos/ignition/v2/config/v3_2"

	"slipway/internal/platform"
	"slipway/internal/testutil/awstest"
	"slipway/internal/testutil/azuretest"
	"slipway/internal/testutil/cloudtest"
)

// These two are not parallel, since their machines may be given the same addresses.

func TestAFailedBootstrapOnAWS(t *testing.T) {
	account := awstest.New(t)
	c := newCloudCluster(t, account)
	complaint, signature := ignitionComplaint(account.UserData(c.bootstrap.Name), "X-Amz-Signature")
	bundle := c.fail(complaint+awstest.SecretAccessKey+"\n", signature, awstest.SecretAccessKey)
	bundle.file("serial/" + c.master.Name + "-serial.log").has("Linux")

	// The bootstrap machine's address alone is enough, though the API is down.
	c.gather(0, "--bootstrap", c.bootstrap.PublicSSH.String())
	c.bundle().file("gather.log").has("reached: control-plane/" + c.master.Address.String())
}

func TestAFailedBootstrapOnAzure(t *testing.T) {
	azuretest.NeedBlobs(t)
	azure := azuretest.New(t)
	c := newCloudCluster(t, azure)
	complaint, signature := ignitionComplaint(azure.CustomData(c.bootstrap.ID), "sig")
	azure.SetConsole(c.bootstrap.ID, complaint)
	azure.SetConsole(c.master.ID, `ignition[812]: GET error: Get "https://api-int.demo.example.com:22623/config/master": EOF`+"\r\n")
	bundle := c.fail(complaint+azuretest.ClientSecret+"\n", append(azure.Secrets(), signature)...)
	bundle.file("serial/"+c.bootstrap.Name+"-serial.log").has("GET error", "sig=(hidden)")
	c.run(0, "analyze").has("1. Masters cannot get their config", c.master.Name+", serial/")
}

// cloudCluster has its machines in a cloud's stand-in.
type cloudCluster struct {
	*user
	bootstrap, master platform.Machine
}

func newCloudCluster(t *testing.T, cloud cloudtest.Cloud) cloudCluster {
	t.Helper()
	u := newUser(t)
	u.env = append(cloud.Env(), "SLIPWAY_BOOT_IMAGES="+write(t, filepath.Join(u.home, "images.json"), string(cloud.BootImages())))
	u.key = newKey(t, filepath.Join(u.home, ".ssh/id_ed25519"))
	write(t, filepath.Join(u.dir, "install-config.yaml"), fmt.Sprintf(`apiVersion: v1
baseDomain: %s
metadata: {name: demo}
pullSecret: '{"auths":{"registry.example.com":{"auth":"%s"}}}'
%s`, cloudtest.BaseDomain, encode64("me:"+inPullSecret), cloud.InstallConfig(cloudtest.Shape{Small: true})))
	u.run(0, "create", "infrastructure")

	var status struct{ Machines []platform.Machine }
	if err := json.Unmarshal(must(u.command("status", "-o", "json").Output()), &status); err != nil {
		t.Fatal(err)
	}
	withRole := func(role string) platform.Machine {
		return status.Machines[slices.IndexFunc(status.Machines, func(m platform.Machine) bool { return m.Role == role })]
	}
	return cloudCluster{u, withRole("bootstrap"), withRole("master")}
}

// fail lets bootstrap time out on machines that have a journal, and expects their logs without the secrets.
func (c cloudCluster) fail(journal string, secrets ...string) unpacked {
	c.Helper()
	bootstrap, master := c.machine("bootstrap"), c.machine("master")
	bootstrap.ignite(filepath.Join(c.dir, "bootstrap.ign"))
	bootstrap.write("var/log/journal.txt", journal)
	bootstrap.startAt(c.bootstrap.PublicSSH)
	master.startAt(netip.AddrPortFrom(c.master.Address, 22))

	c.run(5, "wait-for", "bootstrap-complete", "--timeout=1ms").has("run: slipway gather bootstrap").lacks("ADDRESS")
	c.gather(0, "--log-level=debug").lacks(secrets...)
	bundle := c.bundle()
	bundle.hasHost("bootstrap", bootstrap)
	bundle.hasHost("control-plane/"+c.master.Address.String(), master)
	bundle.file("bootstrap/journals/bootkube.log").has("GET error")
	for name := range bundle.files {
		bundle.file(name).lacks(secrets...)
	}
	text{c, "the log", string(must(os.ReadFile(filepath.Join(c.dir, ".openshift_install.log"))))}.lacks(secrets...)
	return bundle
}

// startAt takes any address, since the tests' network namespace is their own and leads nowhere.
func (m *machine) startAt(endpoint netip.AddrPort) {
	m.Helper()
	must(exec.Command("ip", "address", "replace", endpoint.Addr().String(), "dev", "lo").Output())
	m.address = endpoint.String()
	m.start()
}

// ignitionComplaint is what a machine prints if it cannot fetch the signed URL in its user data.
func ignitionComplaint(userData []byte, parameter string) (line, signature string) {
	stub, _, err := ignition.Parse(userData)
	source := *must(stub, err).Ignition.Config.Replace.Source
	signature = url.QueryEscape(must(url.Parse(source)).Query().Get(parameter))
	return fmt.Sprintf("ignition[812]: GET error: Get %q: EOF\r\n", source), signature
}
