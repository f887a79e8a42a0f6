package hub

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"time"
)

// Boot is a node's latest boot under the running hub.
type Boot struct {
	// ID is what the node's kernel.random.boot_id reads.
	ID      string    `json:"id"`
	Started time.Time `json:"started"`
	Ended   bool      `json:"ended"`
	// Failure says why the node went down, unless it was powered off in good order.
	Failure string `json:"failure,omitempty"`
}

// Running is false for the zero Boot, that of a node which was never started.
func (b Boot) Running() bool { return b.ID != "" && !b.Ended }

// StartNode boots a node that is not running. One that has no disk yet is made from the Ignition config.
func (d Dir) StartNode(ctx context.Context, name string, ignition []byte) error {
	_, err := d.call(ctx, http.MethodPut, "/nodes/"+name, ignition)
	return err
}

// RemoveNode ends a node and deletes its disk.
func (d Dir) RemoveNode(ctx context.Context, name string) error {
	if pid, err := d.PID(); err != nil {
		return err
	} else if pid == 0 {
		return os.RemoveAll(d.Path(string(DiskOf(name))))
	}
	_, err := d.call(ctx, http.MethodDelete, "/nodes/"+name, nil)
	return err
}

// ErrStopped means that the hub, and so every node, is not running.
var ErrStopped = errors.New(`the cluster is not running; "slipway create cluster" starts it`)

// Boots has an entry for each node that the running hub has started.
func (d Dir) Boots(ctx context.Context) (map[string]Boot, error) {
	if pid, err := d.PID(); pid == 0 {
		return nil, cmp.Or(err, ErrStopped)
	}
	reply, err := d.call(ctx, http.MethodGet, "/nodes", nil)
	if err != nil {
		return nil, err
	}
	var boots map[string]Boot
	return boots, json.Unmarshal(reply, &boots)
}

// CheckAPI returns nil if the API server of a master is ready.
func (d Dir) CheckAPI(ctx context.Context, master string) error {
	_, err := d.call(ctx, http.MethodGet, "/nodes/"+master+"/readyz", nil)
	return err
}

func (d Dir) call(ctx context.Context, method, path string, body []byte) ([]byte, error) {
	limit := time.Minute
	if method == http.MethodGet {
		limit = 10 * time.Second
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, "http://hub"+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	transport := http.Transport{
		DisableKeepAlives: true,
		DialContext:       func(ctx context.Context, _, _ string) (net.Conn, error) { return d.dial(ctx, ControlSocket) },
	}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return nil, d.unanswered(err)
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		return nil, errors.New(string(bytes.TrimSpace(reply)))
	}
	return reply, err
}

func (d Dir) unanswered(cause error) error {
	return fmt.Errorf(`the cluster's hub does not answer (%w); see %s and try again, or run "slipway destroy cluster"`, cause, d.Path(logFile))
}

// dial reaches a socket through a descriptor of the directory, since a socket's path may have 107 bytes at most.
func (d Dir) dial(ctx context.Context, socket string) (net.Conn, error) {
	directory, err := os.Open(string(d))
	if err != nil {
		return nil, err
	}
	defer directory.Close()
	return new(net.Dialer).DialContext(ctx, "unix", fmt.Sprintf("/proc/self/fd/%d/%s", directory.Fd(), socket))
}
