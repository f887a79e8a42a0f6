//go:build linux

package gather_test

import (
	"crypto/ed25519"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/crypto/ssh"

	"slipway/internal/cli"
	"slipway/internal/testutil"
)

// role tells the test binary that it is inside the namespaces, or that it is to be the command.
const role = "SLIPWAY_GATHER_TEST_ROLE"

// TestMain runs the tests again in new namespaces, where they can reach only what they start, and nothing outlives them.
func TestMain(m *testing.M) {
	switch os.Getenv(role) {
	case "command":
		os.Exit(cli.Main())
	case "tests":
		m.Run()
		return
	}
	const setUp = `ip link set lo up; echo 0 >/proc/sys/net/ipv4/ip_unprivileged_port_start; "$@"; exit`
	sandbox := []string{"--map-root-user", "--net", "--pid", "--mount-proc", "--kill-child", "sh", "-ec", setUp, "sh"}
	cmd := exec.Command("unshare", append(sandbox, os.Args...)...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), role+"=tests"), os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		fmt.Fprintln(os.Stderr, "the tests failed, or their namespaces could not be made:", err)
		os.Exit(1)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func write(tb testing.TB, path, text string) string {
	tb.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		tb.Fatal(err)
	}
	return path
}

// keyPair is an SSH key on disk.
type keyPair struct {
	private ed25519.PrivateKey
	path    string
	// public is a line of authorized_keys.
	public string
}

func newKey(tb testing.TB, path string) keyPair {
	tb.Helper()
	public, private, _ := ed25519.GenerateKey(nil)
	write(tb, path, string(pem.EncodeToMemory(must(ssh.MarshalPrivateKey(private, "")))))
	return keyPair{private, path, string(ssh.MarshalAuthorizedKey(must(ssh.NewPublicKey(public))))}
}

// machine is OpenSSH's sshd, with its default limits, in a mount namespace where it has the user core and stand-ins for CoreOS's programs.
type machine struct {
	testing.TB
	name, address string
	// root holds its /etc/hosts, /opt and /var/log, which may be changed while it runs.
	root string
	stop func()
}

var addresses atomic.Int32

// newAddress gives one of loopback's that nothing else uses.
func newAddress() string { return fmt.Sprintf("127.0.1.%d", addresses.Add(1)) }

// newMachine prepares a machine that trusts a key. Its address may be changed before it starts.
func newMachine(tb testing.TB, name, trusted string) *machine {
	tb.Helper()
	m := &machine{TB: tb, name: name, address: newAddress(), root: tb.TempDir()}
	newKey(tb, m.path("host_key"))
	for path, text := range map[string]string{
		"authorized_keys":      trusted,
		"etc/passwd":           "core:*:1000:1000::" + m.root + ":/bin/bash\n",
		"etc/hosts":            "127.0.0.1 localhost\n",
		"opt/empty":            "",
		"var/log/journal.txt":  "",
		"var/log/failed.txt":   "0 loaded units listed.\n",
		"var/log/cri.json":     `{"containers": [{"id": "c0ffee", "metadata": {"name": "etcd"}}]}`,
		"var/log/inspect.json": `{"status": {"state": "CONTAINER_EXITED"}}`,
		"bin/empty":            "",
	} {
		m.write(path, text)
	}
	for _, program := range []string{"sudo", "journalctl", "systemctl", "crictl", "podman", "rpm-ostree"} {
		if err := os.Symlink(must(filepath.Abs("testdata/standin")), m.path("bin/"+program)); err != nil {
			tb.Fatal(err)
		}
	}
	return m
}

func (m *machine) path(name string) string { return filepath.Join(m.root, name) }

func (m *machine) write(name, text string) { write(m.TB, m.path(name), text) }

// learn lets this machine alone resolve another's name, so that the other can be reached by it only through this one.
func (m *machine) learn(name, address string) {
	m.write("etc/hosts", string(must(os.ReadFile(m.path("etc/hosts"))))+address+" "+name+"\n")
}

func (m *machine) endpoint() string {
	if _, _, err := net.SplitHostPort(m.address); err == nil {
		return m.address
	}
	return net.JoinHostPort(m.address, "22")
}

// start takes further lines of sshd_config.
func (m *machine) start(settings ...string) *machine {
	m.Helper()
	m.write("sshd_config", strings.Join(append(settings,
		"ListenAddress "+m.endpoint(), "HostKey "+m.path("host_key"), "AuthorizedKeysFile "+m.path("authorized_keys"),
		"StrictModes no", "PidFile none", "PasswordAuthentication no", "KbdInteractiveAuthentication no", "Subsystem sftp internal-sftp",
		"SetEnv LAB_HOST="+m.name+" PATH="+m.path("bin")+":/usr/sbin:/usr/bin:/sbin:/bin"), "\n"))
	const boot = `for path in etc/passwd etc/hosts opt var/log; do mount --bind "$1/$path" "/$path"; done
		exec unshare --map-user=1000 --map-group=1000 "$2" -D -E "$1/sshd.log" -f "$1/sshd_config"`
	cmd := exec.Command("unshare", "--mount", "sh", "-ec", boot, "sh", m.root, testutil.Program(m, "sshd"))
	cmd.Stderr = os.Stderr
	m.write("sshd.log", "")
	if err := cmd.Start(); err != nil {
		m.Fatal(err)
	}
	m.stop = func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
	m.Cleanup(m.stop)
	eventually(m, "sshd to listen", func() bool { return strings.Contains(m.log(), "Server listening") })
	return m
}

func (m *machine) log() string { return string(must(os.ReadFile(m.path("sshd.log")))) }

func eventually(tb testing.TB, what string, done func() bool) {
	tb.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			tb.Fatal("gave up waiting for " + what)
		}
	}
}

func listen(tb testing.TB, address string) net.Listener {
	tb.Helper()
	listener := must(net.Listen("tcp", address))
	tb.Cleanup(func() { listener.Close() })
	return listener
}

// silentHost takes connections and never speaks.
func silentHost(tb testing.TB) string {
	tb.Helper()
	address := newAddress()
	listen(tb, address+":22")
	return address
}
