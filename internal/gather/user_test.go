//go:build linux

package gather_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh/agent"
)

// user has a home, an install directory, and the key that is in its install-config.
type user struct {
	testing.TB
	home, dir string
	key       keyPair
	env       []string
}

func newUser(tb testing.TB) *user {
	tb.Helper()
	u := &user{TB: tb, home: tb.TempDir(), dir: tb.TempDir()}
	u.key = newKey(tb, filepath.Join(u.home, "cluster key"))
	return u
}

func (u *user) machine(name string) *machine { return newMachine(u.TB, name, u.key.public) }

// runAgent starts an SSH agent with some keys.
func (u *user) runAgent(keys ...keyPair) {
	ring := agent.NewKeyring()
	for _, key := range keys {
		if err := ring.Add(agent.AddedKey{PrivateKey: key.private}); err != nil {
			u.Fatal(err)
		}
	}
	socket := filepath.Join(u.home, "agent")
	listener := must(net.Listen("unix", socket))
	u.Cleanup(func() { listener.Close() })
	u.env = append(u.env, "SSH_AUTH_SOCK="+socket)
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go func() { _ = agent.ServeAgent(ring, conn) }()
		}
	}()
}

func (u *user) command(args ...string) *exec.Cmd {
	cmd := exec.Command(must(os.Executable()), append([]string{"--dir", u.dir}, args...)...)
	cmd.Env = append([]string{role + "=command", "HOME=" + u.home}, u.env...)
	return cmd
}

// run expects an exit code, and returns what was logged.
func (u *user) run(code int, args ...string) text {
	u.Helper()
	cmd := u.command(args...)
	output, _ := cmd.CombinedOutput()
	if got := cmd.ProcessState.ExitCode(); got != code {
		u.Fatalf("%q exited with %d, want %d:\n%s", args, got, code, output)
	}
	return text{u.TB, "the output", string(output)}
}

func (u *user) gather(code int, args ...string) text {
	u.Helper()
	return u.run(code, append([]string{"gather", "bootstrap"}, args...)...)
}

func (u *user) hasLogged(message string) bool {
	log, _ := os.ReadFile(filepath.Join(u.dir, ".openshift_install.log")) // It may not be there yet.
	return strings.Contains(string(log), message)
}

// text is something to make claims about.
type text struct {
	testing.TB
	what, is string
}

func (t text) has(parts ...string) text {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(t.is, part) {
			t.Errorf("%s lacks %q:\n%.3000s", t.what, part, t.is)
		}
	}
	return t
}

func (t text) lacks(parts ...string) {
	t.Helper()
	for _, part := range parts {
		if at := strings.Index(t.is, part); at >= 0 {
			t.Errorf("%s has %q:\n%.600s", t.what, part, t.is[max(0, at-200):])
		}
	}
}

// unpacked holds a bundle's files by their names below its top, with the compressed ones expanded.
type unpacked struct {
	testing.TB
	files map[string]string
}

// bundle unpacks the newest in the install directory.
func (u *user) bundle() unpacked {
	u.Helper()
	paths := must(filepath.Glob(filepath.Join(u.dir, "log-bundle-"+strings.Repeat("[0-9]", 14)+".tar.gz")))
	if len(paths) == 0 {
		u.Fatal("there is no bundle")
	}
	path := paths[len(paths)-1]
	if mode := must(os.Stat(path)).Mode(); mode != 0o600 {
		u.Errorf("the bundle's mode is %v", mode)
	}
	b := unpacked{u.TB, map[string]string{}}
	for archive := tar.NewReader(must(gzip.NewReader(bytes.NewReader(must(os.ReadFile(path)))))); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return b
		}
		name, inside := strings.CutPrefix(must(header, err).Name, strings.TrimSuffix(filepath.Base(path), ".tar.gz")+"/")
		if _, twice := b.files[name]; twice || !inside {
			u.Errorf("%s is in the bundle twice, or outside its top directory", header.Name)
		}
		var content io.Reader = archive
		if strings.HasSuffix(name, ".gz") {
			content = must(gzip.NewReader(archive))
		}
		b.files[name] = string(must(io.ReadAll(content)))
	}
}

func (b unpacked) file(name string) text {
	b.Helper()
	content, ok := b.files[name]
	if !ok {
		b.Errorf("the bundle lacks %s; its gather.log says:\n%s", name, b.files["gather.log"])
	}
	return text{b.TB, name, content}
}

// hasHost checks that a directory holds what came from one machine, and that no session there had an agent.
func (b unpacked) hasHost(dir string, m *machine) {
	b.Helper()
	b.file(dir+"/journals/kubelet.log").has(" "+m.name+" ", "--unit=kubelet", "agent=none")
	b.file(dir + "/journals/journal.log.gz").has(" " + m.name + " ")
	b.file(dir + "/containers/etcd-c0ffee.log").has("log of c0ffee")
	b.file(dir + "/containers/etcd-c0ffee.inspect").has("CONTAINER_EXITED")
	b.file(dir + "/network/ip-addr.txt").has("127.0.0.1")
	b.file(dir + "/rpm-ostree/status").has("idle")
	b.file("gather.log").has("reached: "+dir+"\n").lacks(": "+dir+"/", ": "+dir+":")
}
