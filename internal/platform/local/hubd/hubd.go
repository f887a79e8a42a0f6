//go:build linux

// Package hubd is the process that a local cluster has on the host. It owns
// the cluster's network, load balancers and name server, and supervises its nodes.
//
// It runs as the first process of a PID namespace, in a mount namespace of its
// own. However it ends, the kernel removes all that it made but files and cgroups.
package hubd

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"slipway/internal/platform/local/balancer"
	"slipway/internal/platform/local/egress"
	"slipway/internal/platform/local/hub"
	"slipway/internal/platform/local/nameserver"
	"slipway/internal/platform/local/network"
	"slipway/internal/platform/local/plan"
)

// runtimeDir holds runc's state, in memory, so that none survives the hub.
const runtimeDir = "runc"

type daemon struct {
	dir      hub.Dir
	plan     plan.Plan
	network  *network.Network
	egress   *egress.Gateway
	checkAPI balancer.Check
	names    *nameserver.Handler

	mu       sync.Mutex
	machines map[string]*machine
}

// Run serves a cluster until ctx ends, and then powers its nodes off.
func Run(ctx context.Context, dir hub.Dir, hostAPI string) error {
	if os.Getpid() != 1 {
		return errors.New(`the hub is started by "slipway create cluster", not by hand`)
	}
	lock, err := dir.Lock()
	if err != nil {
		return err
	}
	defer lock.Close()
	record, err := dir.Load()
	if err != nil {
		return err
	}
	resolved, err := filepath.EvalSymlinks(string(dir)) // runc refuses a root with a link in its path
	if err != nil {
		return err
	}
	dir = hub.Dir(resolved)
	if err := settleIn(dir); err != nil {
		return err
	}
	go exitWithout(dir)

	d := &daemon{dir: dir, plan: record.Plan, machines: map[string]*machine{}}
	if d.network, err = network.New(d.plan); err != nil {
		return err
	}
	d.checkAPI = balancer.HTTPS(d.network.Dial, "/readyz")
	// Nodes need these services while they shut down, so the services do not end with ctx.
	if err := d.startServices(context.WithoutCancel(ctx), hostAPI); err != nil {
		return err
	}
	control, err := net.Listen("unix", hub.ControlSocket)
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { control.Close() })()
	if err := http.Serve(control, d.controlAPI()); ctx.Err() == nil {
		return err
	}

	var shutdowns sync.WaitGroup
	for _, machine := range d.allMachines() {
		shutdowns.Go(machine.powerOff)
	}
	shutdowns.Wait()
	return nil
}

// machine looks a new name up in the record, since workers can be added to it while we run.
func (d *daemon) machine(name string) (*machine, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.machines[name] == nil {
		record, err := d.dir.Load()
		node, planned := record.Plan.Node(name)
		if !planned {
			return nil, cmp.Or(err, errors.New("the cluster has no node "+name))
		}
		d.names.Add(node)
		d.machines[name] = &machine{daemon: d, node: node, disk: hub.DiskOf(name)}
	}
	return d.machines[name], nil
}

func (d *daemon) allMachines() map[string]*machine {
	d.mu.Lock()
	defer d.mu.Unlock()
	return maps.Clone(d.machines)
}

// exitWithout ends the cluster if its directory is deleted, since no command could find it then.
func exitWithout(dir hub.Dir) {
	for range time.Tick(time.Second) {
		if _, err := os.Stat(dir.Path(hub.KeyFile)); errors.Is(err, fs.ErrNotExist) {
			os.Exit(1)
		}
	}
}

// settleIn keeps our mounts from the host and moves to the cluster's
// directory. Paths are relative from here on, so that commas and colons in the
// directory's name cannot upset mount options.
func settleIn(dir hub.Dir) error {
	unix.Umask(0o022)
	if err := errors.Join(unix.Mount("", "/", "", unix.MS_REC|unix.MS_SLAVE, ""), os.Chdir(string(dir))); err != nil {
		return err
	}
	return errors.Join(
		unix.Mount("proc", "/proc", "proc", unix.MS_NOSUID|unix.MS_NODEV|unix.MS_NOEXEC, ""),
		os.MkdirAll(runtimeDir, 0o700),
		unix.Mount("tmpfs", runtimeDir, "tmpfs", 0, "mode=0700"),
	)
}
