package remote

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"

	"golang.org/x/crypto/ssh"
)

const user = "core"

// The ways in which a login fails although the host is up.
var (
	ErrNoKey   = errors.New("no key was accepted")
	ErrHostKey = errors.New("its host key has changed")
)

// Dial opens a connection, from this machine or from another.
type Dial func(ctx context.Context, network, address string) (net.Conn, error)

// Login holds what is needed to log in to a cluster's machines.
type Login struct {
	Keys     *Keys
	HostKeys HostKeys
}

// To logs in as core. The context bounds the login alone. A host hangs up after a few
// wrong keys (sshd's MaxAuthTries), so the rest are offered over further connections.
func (l Login) To(ctx context.Context, address Address, dial Dial) (*ssh.Client, error) {
	for untried := l.Keys.keys; ; {
		conn, err := dial(ctx, "tcp", address.hostPort())
		if err != nil {
			return nil, plainly(err)
		}
		attempt := attempt{address: address, hostKeys: l.HostKeys, keys: untried}
		client, err := attempt.over(ctx, conn)
		switch untried = untried[attempt.offered:]; {
		case err == nil:
			return client, nil
		case ctx.Err() != nil:
			return nil, context.Cause(ctx)
		case attempt.hostKeyErr != nil:
			return nil, attempt.hostKeyErr
		case attempt.hostKey != nil && len(untried) == 0:
			return nil, l.Keys.refusal()
		case attempt.offered == 0:
			return nil, err
		}
	}
}

// attempt is one handshake.
type attempt struct {
	address  Address
	hostKeys HostKeys
	keys     []key

	offered    int
	hostKey    ssh.PublicKey
	recorded   bool
	hostKeyErr error
}

func (a *attempt) over(ctx context.Context, conn net.Conn) (*ssh.Client, error) {
	// A connection through a jump host has no deadlines.
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	config := &ssh.ClientConfig{User: user, HostKeyCallback: a.checkHost}
	if len(a.keys) > 0 {
		config.Auth = []ssh.AuthMethod{ssh.RetryableAuthMethod(ssh.PublicKeysCallback(a.nextKey), len(a.keys))}
	}
	session, channels, requests, err := ssh.NewClientConn(conn, a.address.hostPort(), config)
	if err != nil {
		return nil, err
	}
	// Only a host that lets us in is one of the cluster's: a private address may be anything from here.
	if !a.recorded {
		if err := a.hostKeys.record(a.address, a.hostKey); err != nil {
			slog.Warn(fmt.Sprintf("Cannot record the host key of %s: %s.", a.address, err))
		}
	}
	return ssh.NewClient(session, channels, requests), nil
}

// checkHost is called again whenever a long connection renews its session keys.
func (a *attempt) checkHost(host string, remote net.Addr, key ssh.PublicKey) error {
	if a.hostKey != nil {
		return ssh.FixedHostKey(a.hostKey)(host, remote, key)
	}
	a.hostKey = key
	a.recorded, a.hostKeyErr = a.hostKeys.check(a.address, key)
	return a.hostKeyErr
}

func (a *attempt) nextKey() ([]ssh.Signer, error) {
	if a.offered == len(a.keys) {
		return nil, ErrNoKey
	}
	a.offered++
	return []ssh.Signer{a.keys[a.offered-1].Signer}, nil
}

// plainly keeps the reason for which a connection failed, and drops the layers that report it.
func plainly(err error) error {
	if refused, ok := errors.AsType[*ssh.OpenChannelError](err); ok {
		return errors.New(refused.Message)
	}
	if failed, ok := errors.AsType[*net.OpError](err); ok {
		return failed.Err
	}
	return err
}
