//go:build linux

package hubd

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"net"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/uuid"

	"slipway/internal/platform/local/balancer"
	"slipway/internal/platform/local/hub"
	"slipway/internal/platform/local/plan"
	"slipway/internal/platform/local/relay"
)

// powerOffLimit is how long a node may take to shut down before it is killed.
const powerOffLimit = 30 * time.Second

// machine supervises one node.
type machine struct {
	*daemon
	node plan.Node
	disk hub.Disk
	// boot is nil until the node is started, and after it is removed.
	boot atomic.Pointer[hub.Boot]

	mu sync.Mutex // held while the node is started or stopped
	// stopping keeps a node that is told to stop from rebooting instead.
	stopping   atomic.Bool
	supervisor sync.WaitGroup
}

func (m *machine) running() bool {
	boot := m.boot.Load()
	return boot != nil && boot.Running()
}

func (m *machine) start(ignition []byte) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.running() {
		return nil
	}
	m.supervisor.Wait()
	if _, err := os.Stat(string(m.disk)); errors.Is(err, fs.ErrNotExist) {
		if err := m.makeDisk(ignition); err != nil {
			return err
		}
	}
	_ = os.Remove(m.disk.SSHSocket()) // left by a hub that was killed
	sshListener, err := net.Listen("unix", m.disk.SSHSocket())
	if err != nil {
		return err
	}
	m.stopping.Store(false)
	m.beginBoot()
	m.supervisor.Go(func() { m.supervise(sshListener) })
	return nil
}

func (m *machine) beginBoot() {
	m.boot.Store(&hub.Boot{ID: uuid.NewString(), Started: time.Now()})
	slog.Info("Booting", "node", m.node.Name)
}

// supervise runs the node, again for each reboot, and offers its SSH port meanwhile.
func (m *machine) supervise(sshListener net.Listener) {
	defer sshListener.Close()
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	go relay.Serve(ctx, sshListener, balancer.New(m.network.Dial, balancer.Always, endpoint(m.node.Address, 22)).Dial)

	for {
		boot := *m.boot.Load()
		reboot, err := m.runContainer(boot.ID)
		if reboot && !m.stopping.Load() {
			m.beginBoot()
			continue
		}
		boot.Ended = true
		if err != nil {
			boot.Failure = err.Error()
		}
		m.boot.Store(&boot)
		slog.Info("Stopped", "node", m.node.Name, "error", err)
		return
	}
}

// stop signals the node until it is down: it may not have a process yet, or
// be between two boots. After the grace period the signal is SIGKILL.
func (m *machine) stop(grace time.Duration) {
	m.stopping.Store(true)
	for deadline := time.Now().Add(grace); m.running(); {
		signal, pause := powerOffSignal, 500*time.Millisecond
		if time.Now().After(deadline) {
			signal, pause = killSignal, 10*time.Millisecond
		}
		m.signalContainer(signal)
		time.Sleep(pause)
	}
	m.supervisor.Wait()
}

func (m *machine) powerOff() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.stop(powerOffLimit)
}

func (m *machine) remove() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.stop(0)
	m.boot.Store(nil)
	return os.RemoveAll(string(m.disk))
}
