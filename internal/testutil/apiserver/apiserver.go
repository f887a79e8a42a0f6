// Package apiserver runs a real kube-apiserver on loopback, for tests.
package apiserver

import (
	"context"
	"crypto/rand"
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"

	"slipway/internal/testutil"
)

// deadline bounds every wait, generously enough for a busy machine.
const deadline = 3 * time.Minute

// Server is a running API server, with RBAC and without controllers or nodes.
type Server struct {
	// Config is an administrator's, without client-side rate limits.
	Config *rest.Config
	// Kubeconfig is the path of a file with the same credentials.
	Kubeconfig string
}

// Start runs the kube-apiserver on PATH, with an etcd of its own, until the
// test ends. The flags come after its own, and so override them.
func Start(tb testing.TB, flags ...string) *Server {
	tb.Helper()
	program := testutil.Program(tb, "kube-apiserver")
	dir, port, token := tb.TempDir(), freePort(tb), rand.Text()
	write := func(name string, data []byte) string {
		path := filepath.Join(dir, name)
		check(tb, os.WriteFile(path, data, 0o600))
		return path
	}
	servingCert, servingKey, err := cert.GenerateSelfSignedCertKey("127.0.0.1", nil, nil)
	check(tb, err)
	accountKey, err := keyutil.MakeEllipticPrivateKeyPEM()
	check(tb, err)
	accountKeyFile := write("accounts.key", accountKey)

	command := exec.Command(program, append([]string{
		"--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--secure-port=" + port,
		"--endpoint-reconciler-type=none", "--service-cluster-ip-range=10.0.0.0/24",
		"--etcd-servers=" + startEtcd(tb),
		"--tls-cert-file=" + write("serving.crt", servingCert), "--tls-private-key-file=" + write("serving.key", servingKey),
		"--token-auth-file=" + write("tokens.csv", []byte(token+",admin,admin,system:masters\n")), "--authorization-mode=RBAC",
		"--service-account-issuer=https://kubernetes.default.svc",
		"--service-account-key-file=" + accountKeyFile, "--service-account-signing-key-file=" + accountKeyFile,
		// No controller makes the default service accounts that this plugin waits for.
		"--disable-admission-plugins=ServiceAccount",
	}, flags...)...)

	server := &Server{Kubeconfig: filepath.Join(dir, "kubeconfig")}
	server.connect(tb, "https://127.0.0.1:"+port, servingCert, token)
	server.run(tb, command, filepath.Join(dir, "log"))
	return server
}

func (s *Server) connect(tb testing.TB, url string, authority []byte, token string) {
	tb.Helper()
	check(tb, clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{"test": {Server: url, CertificateAuthorityData: authority}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{"test": {Token: token}},
		Contexts:       map[string]*clientcmdapi.Context{"test": {Cluster: "test", AuthInfo: "test"}},
		CurrentContext: "test",
	}, s.Kubeconfig))
	s.Config = &rest.Config{Host: url, BearerToken: token, TLSClientConfig: rest.TLSClientConfig{CAData: authority}, QPS: -1}
}

// run starts the process and waits until it is ready.
func (s *Server) run(tb testing.TB, command *exec.Cmd, logPath string) {
	tb.Helper()
	log, err := os.Create(logPath)
	check(tb, err)
	defer log.Close()
	command.Stdout, command.Stderr = log, log
	check(tb, command.Start())
	running, exited := context.WithCancelCause(context.Background())
	go func() { exited(errors.Join(errors.New("it exited"), command.Wait())) }()
	tb.Cleanup(func() {
		_ = command.Process.Kill()
		<-running.Done()
	})

	client := discovery.NewDiscoveryClientForConfigOrDie(s.Config).RESTClient()
	err = wait.PollUntilContextTimeout(running, 100*time.Millisecond, deadline, true, func(ctx context.Context) (bool, error) {
		return client.Get().AbsPath("/readyz").Do(ctx).Error() == nil, nil
	})
	if err != nil {
		output, _ := os.ReadFile(logPath)
		tb.Fatalf("kube-apiserver did not become ready: %v\n%s", errors.Join(err, context.Cause(running)), output)
	}
}

func freePort(tb testing.TB) string {
	tb.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(tb, err)
	defer listener.Close()
	_, port, err := net.SplitHostPort(listener.Addr().String())
	check(tb, err)
	return port
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
