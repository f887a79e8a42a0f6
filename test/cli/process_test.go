package cli_test

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"k8s.io/client-go/tools/clientcmd"

	"slipway/internal/install"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newDir(t *testing.T, config string) string {
	t.Helper()
	dir := t.TempDir()
	if err := writeConfig(dir, config); err != nil {
		t.Fatal(err)
	}
	return dir
}

type process struct {
	*exec.Cmd
	output *bytes.Buffer
}

func start(t *testing.T, args ...string) process {
	t.Helper()
	p := process{exec.CommandContext(t.Context(), "slipway", args...), &bytes.Buffer{}}
	p.Stdout, p.Stderr = p.output, p.output
	if err := p.Start(); err != nil {
		t.Fatal(err)
	}
	return p
}

// expect waits for the process to end with an exit code, and returns what it printed.
func (p process) expect(t *testing.T, code int) string {
	t.Helper()
	if got := exitCode(p.Wait()); got != code {
		t.Fatalf("%s: the exit code is %d, want %d:\n%s", p, got, code, p.output)
	}
	return p.output.String()
}

// expectOneCluster checks that the credentials, the pointers and bootstrap.ign belong together.
func expectOneCluster(t *testing.T, dir string) {
	t.Helper()
	node := must(ignitionFiles(filepath.Join(dir, "bootstrap.ign")))
	admin := must(clientcmd.BuildConfigFromFlags("", filepath.Join(dir, "auth", "kubeconfig")))
	if !bytes.Equal(admin.CAData, node["/opt/openshift/tls/kube-apiserver-complete-server-ca-bundle.crt"]) {
		t.Error("the kubeconfig trusts another cluster")
	}
	clients := x509.NewCertPool()
	clients.AppendCertsFromPEM(node["/opt/openshift/tls/kube-apiserver-complete-client-ca-bundle.crt"])
	options := x509.VerifyOptions{Roots: clients, KeyUsages: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth}}
	if _, err := must(tls.X509KeyPair(admin.CertData, admin.KeyData)).Leaf.Verify(options); err != nil {
		t.Errorf("the cluster does not trust the kubeconfig: %v", err)
	}
	for _, name := range []string{"master.ign", "worker.ign"} {
		must(ignitionFiles(filepath.Join(dir, name)))
		root := base64.StdEncoding.EncodeToString(node["/opt/openshift/tls/root-ca.crt"])
		if !bytes.Contains(must(os.ReadFile(filepath.Join(dir, name))), []byte(root)) {
			t.Errorf("%s trusts another cluster", name)
		}
	}
	const password = "openshift/99_kubeadmin-password-secret.yaml"
	if !bytes.Equal(must(os.ReadFile(filepath.Join(dir, password))), node["/opt/openshift/"+password]) {
		t.Error("bootstrap.ign has another password than the manifests")
	}
}

func TestRacingRunsNeverMixSecrets(t *testing.T) {
	for range 8 {
		dir := newDir(t, config)
		racers := []process{start(t, "create", "ignition-configs", "--dir", dir), start(t, "create", "ignition-configs", "--dir", dir)}
		for _, racer := range racers {
			// On a slow machine the second may give up waiting.
			if racer.Wait() != nil && !strings.Contains(racer.output.String(), "create ignition-configs") {
				t.Fatal(racer.output)
			}
		}
		expectOneCluster(t, dir)
	}
}

func TestSecondProcessNamesTheHolder(t *testing.T) {
	t.Parallel()
	dir := newDir(t, config)
	defer must(install.Open(t.Context(), dir, "create cluster")).Close()
	output := start(t, "create", "manifests", "--dir", dir).expect(t, 1)
	if !strings.Contains(output, fmt.Sprint(os.Getpid())) || !strings.Contains(output, "create cluster") {
		t.Errorf("got %s", output)
	}
}

// waitFor returns as soon as a file exists.
func waitFor(t *testing.T, path string) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); {
		if _, err := os.Stat(path); err == nil {
			return
		}
		time.Sleep(100 * time.Microsecond)
	}
	t.Fatalf("%s never appeared", path)
}

func TestKillWhileFilesAreWritten(t *testing.T) {
	dir := newDir(t, config)
	p := start(t, "create", "ignition-configs", "--dir", dir)
	waitFor(t, filepath.Join(dir, "auth"))
	_ = p.Process.Kill() // It may just have finished.
	_ = p.Wait()

	start(t, "create", "ignition-configs", "--dir", dir).expect(t, 0)
	expectOneCluster(t, dir)
	if got := must(os.ReadFile(filepath.Join(dir, "install-config.yaml"))); string(got) != config {
		t.Errorf("the install-config is now:\n%s", got)
	}
}

func TestSignalsExitWith8(t *testing.T) {
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
		// The command reads its install-config from a pipe, and so cannot finish before the signal.
		dir := t.TempDir()
		path := filepath.Join(dir, "install-config.yaml")
		if err := syscall.Mkfifo(path, 0o600); err != nil {
			t.Fatal(err)
		}
		p := start(t, "create", "ignition-configs", "--dir", dir)
		pipe := must(os.OpenFile(path, os.O_WRONLY, 0))
		if err := p.Process.Signal(signal); err != nil {
			t.Fatal(err)
		}
		must(pipe.WriteString(config))
		pipe.Close()
		p.expect(t, 8)
		if _, err := os.Stat(filepath.Join(dir, "manifests")); err == nil {
			t.Error("the interrupted command wrote manifests")
		}
	}
}

func TestEveryCommandHasAnExample(t *testing.T) {
	for queue := [][]string{nil}; len(queue) > 0; queue = queue[1:] {
		help := start(t, append(slices.Clone(queue[0]), "--help")...).expect(t, 0)
		if !strings.Contains(help, "Examples:") {
			t.Errorf("%v has no example", queue[0])
		}
		_, commands, _ := strings.Cut(help, "Available Commands:\n")
		commands, _, _ = strings.Cut(commands, "\n\n")
		for line := range strings.Lines(commands) {
			queue = append(queue, append(slices.Clone(queue[0]), strings.Fields(line)[0]))
		}
	}
}
