//go:build linux

package network

import (
	"context"
	"fmt"
	"net"
	"os"
	"runtime"

	"github.com/vishvananda/netns"
)

// Namespace is a network namespace. It has no name on the host, and lasts
// only while it is open or a process is in it.
type Namespace struct{ handle netns.NsHandle }

// NewNamespace makes an empty namespace.
func NewNamespace() (*Namespace, error) {
	var namespace Namespace
	err := onOwnThread(func() (err error) {
		namespace.handle, err = netns.New()
		return err
	})
	return &namespace, err
}

// Do runs f inside the namespace. Sockets that f opens stay there; goroutines that it starts do not.
func (n *Namespace) Do(f func() error) error {
	return onOwnThread(func() error {
		if err := netns.Set(n.handle); err != nil {
			return err
		}
		return f()
	})
}

// Dial connects to a literal address from inside the namespace.
func (n *Namespace) Dial(ctx context.Context, network, address string) (conn net.Conn, err error) {
	err = n.Do(func() (err error) {
		conn, err = new(net.Dialer).DialContext(ctx, network, address)
		return err
	})
	return conn, err
}

// Path lets another process of our PID namespace open the namespace.
func (n *Namespace) Path() string { return fmt.Sprintf("/proc/%d/fd/%d", os.Getpid(), int(n.handle)) }

// Close gives up our hold on the namespace.
func (n *Namespace) Close() error { return n.handle.Close() }

// onOwnThread lets f change its thread's namespace. A thread that cannot be
// put back stays locked, so that the runtime ends it rather than reuse it.
func onOwnThread(f func() error) error {
	result := make(chan error)
	go func() {
		runtime.LockOSThread()
		home, err := netns.Get()
		if err != nil {
			result <- err
			return
		}
		defer home.Close()
		err = f()
		if netns.Set(home) == nil {
			runtime.UnlockOSThread()
		}
		result <- err
	}()
	return <-result
}

// sysctl sets a network parameter of the namespace that the thread is in.
func sysctl(name, value string) error {
	return os.WriteFile("/proc/sys/net/"+name, []byte(value), 0)
}
