package gather

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"

	"golang.org/x/crypto/ssh"

	"slipway/internal/gather/remote"
	"slipway/internal/platform"
)

// The roles of machines.
const (
	bootstrapRole = "bootstrap"
	masterRole    = "master"
)

// host is a machine that is being logged in to.
type host struct {
	// dir is its place in the bundle, and its name in messages.
	dir string
	// settled is closed when the login has ended. If that succeeded, the rest is set.
	settled chan struct{}
	client  *ssh.Client
	shell   *remote.Shell
}

var errHostDown = errors.New("the host cannot be reached")

// await returns once the host has been logged in to.
func (h *host) await(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-h.settled:
	}
	if h.client == nil {
		return errHostDown
	}
	return nil
}

// dial opens a connection from the host.
func (h *host) dial(ctx context.Context, network, address string) (net.Conn, error) {
	if err := h.await(ctx); err != nil {
		return nil, err
	}
	tunnel, err := h.client.DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	return remote.Closable(tunnel), nil
}

// fleet holds the hosts that may run an API server. Either part may be nil.
type fleet struct {
	bootstrap *host
	masters   []*host
}

// visitHosts starts collecting from the hosts that the user or the platform names.
func (r *run) visitHosts(ctx context.Context, machines func() []platform.Machine) (hosts fleet) {
	bootstrap, isLocal := r.Bootstrap, r.Platform.LocalLogin != nil
	if bootstrap.IsZero() && len(r.Masters) == 0 {
		if isLocal {
			return r.visitLocal(ctx, machines())
		}
		if found := withRole(machines(), bootstrapRole); len(found) > 0 {
			bootstrap = outsideAddress(found[0])
		}
	}
	if !bootstrap.IsZero() {
		hosts.bootstrap = r.visit(ctx, bootstrapRole, openShiftBootstrap(), r.directly(bootstrap))
	}
	for _, address := range r.Masters {
		hosts.masters = append(hosts.masters, r.visitMaster(ctx, hosts.bootstrap, address, address))
	}
	if len(r.Masters) == 0 && !isLocal {
		for _, master := range withRole(machines(), masterRole) {
			hosts.masters = append(hosts.masters, r.visitMaster(ctx, hosts.bootstrap, remote.AddressOf(master.Address), outsideAddress(master)))
		}
	}
	return hosts
}

// withRole leaves out the machines that have no address.
func withRole(machines []platform.Machine, role string) []platform.Machine {
	return slices.DeleteFunc(slices.Clone(machines), func(m platform.Machine) bool { return m.Role != role || !m.Address.IsValid() })
}

// outsideAddress falls back on the private address, which a VPN or a machine in the same network can reach.
func outsideAddress(machine platform.Machine) remote.Address {
	if machine.PublicSSH.IsValid() {
		return remote.AddressAt(machine.PublicSSH)
	}
	return remote.AddressOf(machine.Address)
}

func (r *run) visitLocal(ctx context.Context, machines []platform.Machine) (hosts fleet) {
	for _, machine := range machines {
		enter := r.bounded(func(ctx context.Context) (*ssh.Client, error) { return r.Platform.LocalLogin(ctx, machine.Name) })
		switch machine.Role {
		case bootstrapRole:
			hosts.bootstrap = r.visit(ctx, bootstrapRole, localBootstrap(), enter)
		case masterRole:
			dir := "control-plane/" + machine.Name
			hosts.masters = append(hosts.masters, r.visit(ctx, dir, localNode(dir, localControlPlane...), enter))
		default:
			dir := "workers/" + machine.Name
			r.visit(ctx, dir, localNode(dir), enter)
		}
	}
	return hosts
}

// visitMaster takes the master's address as the bootstrap host sees it, and as we do.
func (r *run) visitMaster(ctx context.Context, bootstrap *host, inside, outside remote.Address) *host {
	dir, enter := "control-plane/"+inside.String(), r.directly(outside)
	if bootstrap == nil {
		return r.visit(ctx, dir, openShiftMaster(dir), enter)
	}
	master := r.visit(ctx, dir, openShiftMaster(dir), r.preferably(r.through(bootstrap, inside), enter))
	go func() {
		if master.await(ctx) == nil {
			master.shell.Watch(ctx, r.Limits.patience())
		}
	}()
	return master
}

// visit logs in to a host and collects from it, in the background. The connection lasts as long as the context.
func (r *run) visit(ctx context.Context, dir string, sources []source, enter login) *host {
	h := &host{dir: dir, settled: make(chan struct{})}
	r.tasks.Go(func() {
		visit := r.ledger.begin(dir)
		defer visit.end()
		visit.task.Say("logging in")
		// A second login goes round a jump host that has died or frozen since the first.
		connect := func() (*ssh.Client, error) {
			client, err := enter(ctx)
			if err == nil {
				context.AfterFunc(ctx, func() { client.Close() })
			}
			return client, err
		}
		client, err := connect()
		if err != nil {
			close(h.settled)
			r.note(Unreachable, dir, err)
			return
		}
		h.client, h.shell = client, remote.NewShell(client, connect)
		close(h.settled)
		r.ledger.update(func(l *ledger) { l.Reached = append(l.Reached, dir) })
		visit.task.Log(fmt.Sprintf("Gathering from %s.", dir))
		r.collectAll(ctx, h.shell, visit, sources)
	})
	return h
}
