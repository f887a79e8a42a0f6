package awstest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"slipway/internal/testutil"
)

// moto is the one moto_server of a test binary. It listens on a Unix socket.
type moto struct {
	// mu has it serve one request at a time: its models are not safe for threads.
	mu     sync.Mutex
	client *http.Client
	// lifeline closes when this process ends, however it ends.
	lifeline io.Closer
}

// supervisor runs $1 in the directory $2 until its own input closes, and then clears up. It outlives a signal to the whole group.
const supervisor = `trap '' INT TERM HUP; "$1" -H "unix://$2/socket" >"$2/log" 2>&1 </dev/null & read -r _; kill -9 $!; rm -rf "$2"`

var shared struct {
	sync.Once
	*moto
	err error
}

func startMoto(tb testing.TB) *moto {
	tb.Helper()
	program := testutil.Program(tb, "moto_server")
	shared.Do(func() { shared.moto, shared.err = launch(program) })
	if shared.err != nil {
		tb.Fatal(shared.err)
	}
	return shared.moto
}

func launch(program string) (*moto, error) {
	dir, err := os.MkdirTemp("", "moto")
	if err != nil {
		return nil, err
	}
	images := filepath.Join(dir, "images.json")
	if err := os.WriteFile(images, []byte(publicImages), 0o600); err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(context.Background(), "sh", "-c", supervisor, "sh", program, dir)
	cmd.Env = append(credentials(), "PATH="+os.Getenv("PATH"), "MOTO_AMIS_PATH="+images, "MOTO_DISABLE_GLOBAL_CORS=1")
	lifeline, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	dial := func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "unix", filepath.Join(dir, "socket"))
	}
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if conn, err := dial(context.Background(), "", ""); err == nil {
			return &moto{client: &http.Client{Transport: &http.Transport{DialContext: dial, DisableCompression: true}}, lifeline: lifeline}, conn.Close()
		}
	}
	log, err := os.ReadFile(filepath.Join(dir, "log"))
	return nil, errors.Join(fmt.Errorf("moto_server did not start:\n%s", log), err)
}

// send makes a request on behalf of an account. moto reads the service and region from the signature, which it does not check.
func (m *moto) send(account string, r *request) (reply, error) {
	target, body := r.encode()
	out, err := http.NewRequestWithContext(context.Background(), r.method, "http://localhost"+target, bytes.NewReader(body))
	if err != nil {
		return reply{}, err
	}
	out.Header = r.header.Clone()
	out.Header.Del("Accept-Encoding")
	out.Header.Del("Expect")
	out.Header.Set("X-Moto-Account-Id", account)
	out.Header.Set("Authorization", fmt.Sprintf("AWS4-HMAC-SHA256 Credential=%s/20250101/%s/%s/aws4_request, Signature=0", AccessKeyID, r.region, r.service))
	m.mu.Lock()
	defer m.mu.Unlock()
	response, err := m.client.Do(out)
	if err != nil {
		return reply{}, err
	}
	defer response.Body.Close()
	body, err = io.ReadAll(response.Body)
	return reply{status: response.StatusCode, header: response.Header, body: body}, err
}
