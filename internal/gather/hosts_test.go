//go:build linux

package gather_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"slipway/internal/gather"
	"slipway/internal/gather/remote"
	"slipway/internal/platform"
)

func TestMastersBehindTheBootstrapHost(t *testing.T) {
	for _, test := range []struct {
		name    string
		masters int
		flags   []string
	}{
		{"one", 1, []string{"--master", "m0"}},
		{"repeated", 3, []string{"--master", "m0", "--master=m1", "--master", "m2", "--master", "m0"}},
		{"commas", 5, []string{"--master", "m0,m1, m2", "--master", "m3,m4,"}},
		{"spaces in quotes", 2, []string{"--master", "m0 m1"}},
		{"spaces without quotes", 2, []string{"--master", "m0", "m1"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			u := newUser(t)
			bootstrap := u.machine("bootstrap").start()
			var masters []*machine
			for i := range test.masters {
				masters = append(masters, u.machine(fmt.Sprint("m", i)).start())
				bootstrap.learn(masters[i].name, masters[i].address)
			}
			u.gather(0, append([]string{"--key", u.key.path, "--bootstrap", bootstrap.address}, test.flags...)...).has("Bootstrap gather logs captured here")
			bundle := u.bundle()
			bundle.hasHost("bootstrap", bootstrap)
			bundle.file("bootstrap/pods/render-0123456789ab.log")
			for _, master := range masters {
				bundle.hasHost("control-plane/"+master.name, master)
			}
		})
	}
}

func TestMastersDirectlyWhenTheBootstrapHostIsDown(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	six, port := u.machine("six"), u.machine("port")
	six.address, port.address = "::1", port.address+":2222"
	six.start()
	port.start("MaxSessions 2")
	u.gather(0, "--key", u.key.path, "--bootstrap", newAddress(), "--master", "[::1],"+port.address).has("Cannot reach bootstrap: connect: connection refused.")
	u.bundle().hasHost("control-plane/::1", six)
	u.bundle().hasHost("control-plane/"+port.address, port)
}

func TestHangingAndDeadHostsCostTheOthersNothing(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	good, stuck := u.machine("good").start(), u.machine("stuck").start()
	stuck.write("var/log/hang-rpm-ostree", "")
	stuck.write("var/log/hang-podman", "")
	silent, dead := silentHost(t), newAddress()
	u.gather(0, "--timeout=30s", "--key", u.key.path, "--bootstrap", silentHost(t), "--master", good.address, stuck.address, silent, dead).
		has("so far; waiting for")
	bundle, dir := u.bundle(), "control-plane/"+stuck.address
	bundle.hasHost("control-plane/"+good.address, good)
	bundle.file(dir + "/containers/etcd-c0ffee.log")
	bundle.file(dir + "/rpm-ostree/status").has("the last words of rpm-ostree")
	bundle.file("gather.log").has(
		"unreachable: bootstrap: no answer within 6s",
		"unreachable: control-plane/"+silent+": no answer within 6s",
		"unreachable: control-plane/"+dead+": connect: connection refused",
		"incomplete: "+dir+"/rpm-ostree/status: rpm-ostree did not finish within 6s",
		"missing: "+dir+"/containers: podman did not finish within 6s")
}

func TestAHostThatFreezesAfterLogin(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	host, address := u.machine("bootstrap").start(), newAddress()
	listener := listen(t, address+":22")
	go func() {
		const enoughToLogIn = 5000
		near, far := must(listener.Accept()), must(net.Dial("tcp", host.endpoint()))
		go func() { _, _ = io.Copy(far, near) }()
		_, _ = io.CopyN(near, far, enoughToLogIn)
	}()
	u.gather(0, "--timeout=10s", "--key", u.key.path, "--bootstrap", address)
	u.bundle().file("gather.log").has("reached: bootstrap", "did not finish within 2s")
}

// failingLink leads one connection to a host. Once the master starts its first command, it carries nothing back
// until outage returns, which says whether it recovers.
func failingLink(t *testing.T, host, master *machine, outage func() (recovers bool)) (address string) {
	t.Helper()
	address = newAddress()
	listener := listen(t, address+":22")
	go func() {
		near, far := must(listener.Accept()), must(net.Dial("tcp", host.endpoint()))
		defer near.Close()
		listener.Close()
		go func() { _, _ = io.Copy(far, near) }()
		for chunk, works := make([]byte, 4096), sync.OnceValue(outage); ; {
			n, err := far.Read(chunk)
			if err != nil || master.commands() > 0 && !works() {
				return
			}
			_, _ = near.Write(chunk[:n])
		}
	}()
	return address
}

// commands counts those that a machine with LogLevel VERBOSE has started.
func (m *machine) commands() int {
	log, _ := os.ReadFile(m.path("sshd.log")) // It is gone once the test has ended.
	return strings.Count(string(log), "Starting session")
}

func TestMastersOutlastABootstrapHostThatFailsUnderThem(t *testing.T) {
	t.Parallel()
	// The link breaks once the master has started so many commands. One connection starts eight at once.
	for name, commands := range map[string]int{"it dies": 0, "it freezes": 9} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := newUser(t)
			master := u.machine("master").start("LogLevel VERBOSE")
			address := failingLink(t, u.machine("bootstrap").start(), master, func() bool {
				for t.Context().Err() == nil && master.commands() < commands {
					time.Sleep(10 * time.Millisecond)
				}
				return false
			})
			u.gather(0, "--timeout=1m", "--key", u.key.path, "--bootstrap", address, "--master", master.address)
			u.bundle().hasHost("control-plane/"+master.address, master)
			if logins := strings.Count(master.log(), "Accepted publickey"); logins != 2 {
				t.Errorf("the master saw %d logins, want one by each way", logins)
			}
		})
	}
}

func TestAMasterWithNoOtherWayInWaitsForTheBootstrapHost(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	bootstrap, master := u.machine("bootstrap").start(), u.machine("master").start("LogLevel VERBOSE")
	bootstrap.learn("m0", master.address)
	address := failingLink(t, bootstrap, master, func() bool {
		time.Sleep(7 * time.Second) // A silence is noticed within six.
		return true
	})
	u.gather(0, "--key", u.key.path, "--bootstrap", address, "--master", "m0")
	u.bundle().hasHost("bootstrap", bootstrap)
	u.bundle().hasHost("control-plane/m0", master)
}

func TestADamagedStateDoesNotStopGathering(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	const password = "aaaaa-bbbbb-ccccc-12345"
	write(t, filepath.Join(u.dir, ".slipway/state.json"), `{"version":1,"bases":"`)
	write(t, filepath.Join(u.dir, "auth/kubeadmin-password"), password)
	host := u.machine("bootstrap").start()
	host.write("var/log/journal.txt", "it is "+password+"\n")
	u.gather(0, "--key", u.key.path, "--bootstrap", host.address).has("state.json is damaged", "without it")
	u.bundle().hasHost("bootstrap", host)
	u.bundle().file("bootstrap/journals/kubelet.log").has("it is (hidden)")
	u.gather(1).has("state.json is damaged", "give their addresses")
	u.gather(1, "--dir", filepath.Join(u.dir, "absent"), "--bootstrap", host.address).has("does not exist").lacks("without it")
}

func TestSecretsOutlastDamageElsewhereInTheState(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	write(t, filepath.Join(u.dir, "install-config.yaml"),
		`{apiVersion: v1, metadata: {name: demo}, baseDomain: example.com, platform: {none: {}}, pullSecret: '{"auths":{"a":{"auth":"dXNlcjpwYXNz"}}}'}`)
	u.run(0, "create", "ignition-configs")
	password := string(must(os.ReadFile(filepath.Join(u.dir, "auth/kubeadmin-password"))))
	for _, lost := range append(must(filepath.Glob(filepath.Join(u.dir, ".slipway/bases-*"))), filepath.Join(u.dir, "auth")) {
		if err := os.RemoveAll(lost); err != nil {
			t.Fatal(err)
		}
	}
	host := u.machine("bootstrap").start()
	host.write("var/log/journal.txt", "it is "+password+"\n")
	u.gather(0, "--key", u.key.path, "--bootstrap", host.address).has("is missing", "without it")
	u.bundle().file("bootstrap/journals/kubelet.log").has("it is (hidden)")
}

func TestInterruptionLeavesABundle(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	host := u.machine("bootstrap").start()
	host.write("var/log/hang-podman", "")
	cmd := u.command("gather", "bootstrap", "--key", u.key.path, "--bootstrap", host.address, "--master", silentHost(t))
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	eventually(t, "a login", func() bool { return u.hasLogged("Gathering from bootstrap") })
	_ = cmd.Process.Signal(os.Interrupt)
	if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != 8 {
		t.Errorf("the command ended with %v, want 8", cmd.ProcessState)
	}
	u.bundle().file("gather.log").has("missing: bootstrap/pods: gathering was interrupted", "unreachable: control-plane/")
	if left := must(filepath.Glob(filepath.Join(u.dir, ".spool*"))); len(left) > 0 {
		t.Errorf("%q were left behind", left)
	}
}

func TestNamesFromAHostStayData(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	host := u.machine("master").start()
	host.write("var/log/failed.txt", "  UNIT LOAD ACTIVE SUB DESCRIPTION\n* -.mount loaded failed failed Root\n* a\\x2db$HOME.service not-found failed failed Odd\n")
	host.write("var/log/cri.json", `{"containers": [{"id": "it's $HOME *", "metadata": {"name": "../../up"}}]}`)
	u.gather(0, "--key", u.key.path, "--master", host.address)
	bundle, dir := u.bundle(), "control-plane/"+host.address
	bundle.file(dir + "/unit-status/-.mount.txt").has("status of -.mount")
	bundle.file(dir + `/unit-status/a\x2db$HOME.service.txt`).has(`status of a\x2db$HOME.service`)
	bundle.file(dir + "/containers/.._.._up-it's $HOME *.log").has("log of it's $HOME *")
}

func TestBadArguments(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.gather(1).has("give their addresses with --bootstrap and --master")
	u.gather(1, "--master", "core@m0").has(`--master: "core@m0" is not an address`)
	u.gather(1, "--bootstrap", "a,b").has("--bootstrap takes one address")
	u.gather(1, "m0").has("needs --bootstrap or --master")
	u.gather(1, "--master", newAddress()).has("captured here", "no machine could be reached")
	u.run(1, "analyze", "bundle.tar.gz").has(`"bundle.tar.gz" needs --file before it`)
}

func TestMachinesFromThePlatform(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("SSH_AUTH_SOCK", "")
	u := newUser(t)
	bootstrap, master := u.machine("bootstrap"), u.machine("master").start()
	bootstrap.address += ":2200"
	bootstrap.start()
	private := netip.MustParseAddr(newAddress())
	machines := []platform.Machine{
		{Name: "m0", Role: "master", State: platform.Running, Address: netip.MustParseAddr(master.address)},
		{Name: "b", Role: "bootstrap", State: platform.Running, Address: private, PublicSSH: netip.MustParseAddrPort(bootstrap.address)},
		{Name: "w0", Role: "worker", State: platform.Running},
		{Name: "m1", Role: "master", State: platform.Failed, Reason: "no capacity"},
	}
	must(gather.Run(t.Context(), gather.Job{
		Dir: u.dir, Limits: gather.Within(time.Minute),
		Login: remote.Login{Keys: must(remote.LoadKeys(t.Context(), []string{u.key.path}, nil)), HostKeys: remote.HostKeys(filepath.Join(u.home, "known"))},
		Platform: gather.Platform{
			Machines: func(context.Context) ([]platform.Machine, error) { return machines, nil },
			Console: func(_ context.Context, m platform.Machine) ([]byte, error) {
				if m.State != platform.Running {
					return nil, errors.New("it never ran")
				} else if m.Role == "worker" {
					return nil, nil
				}
				return []byte("booting " + m.Name + " with password=hunter2\n"), nil
			},
		},
	}))
	bundle := u.bundle()
	bundle.hasHost("bootstrap", bootstrap)
	bundle.hasHost("control-plane/"+master.address, master)
	bundle.file("serial/m0-serial.log").has("booting m0").lacks("hunter2")
	bundle.file("gather.log").has("machine: m1 (master) is failed: no capacity", "missing: serial/m1-serial.log: it never ran",
		"missing: serial/w0-serial.log: the platform has no output")
}
