// Package balancer spreads connections over the backends that are healthy.
//
// While none is, it holds a connection rather than refuse it. Kubernetes
// clients and Ignition answer a refusal with ever longer pauses, which would
// make up most of a local cluster's start-up time.
package balancer

import (
	"context"
	"math/rand/v2"
	"net"
	"time"
)

const (
	// holdLimit is just short of the ten seconds that clients allow for a TLS handshake.
	holdLimit    = 9 * time.Second
	checkTimeout = 3 * time.Second
	// A verdict is reused for this long.
	healthyFor   = time.Second
	unhealthyFor = 100 * time.Millisecond
)

// DialFunc opens a connection, as net.Dialer.DialContext does.
type DialFunc func(ctx context.Context, network, address string) (net.Conn, error)

// Check returns nil if the backend at the address should get connections.
type Check func(ctx context.Context, address string) error

// Balancer chooses among backends. It checks them only when it has a connection to place.
type Balancer struct {
	dial     DialFunc
	backends []*backend
}

// New makes a balancer over the addresses.
func New(dial DialFunc, check Check, addresses ...string) *Balancer {
	balancer := &Balancer{dial: dial}
	for _, address := range addresses {
		balancer.backends = append(balancer.backends, &backend{address: address, check: check, turn: make(chan struct{}, 1)})
	}
	return balancer
}

// Dial connects to a healthy backend, waiting for one if it must.
func (b *Balancer) Dial(ctx context.Context) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, holdLimit)
	defer cancel()
	healthy := make(chan *backend)
	for _, i := range rand.Perm(len(b.backends)) {
		go b.backends[i].offer(ctx, healthy)
	}
	for {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case backend := <-healthy:
			if conn, err := b.connect(ctx, backend); err == nil {
				return conn, nil
			}
		}
	}
}

func (b *Balancer) connect(ctx context.Context, backend *backend) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, healthyFor)
	defer cancel()
	return b.dial(ctx, "tcp", backend.address)
}

type backend struct {
	address string
	check   Check

	// turn is held while the fields below are used. Unlike with a mutex, waiting for it can be given up.
	turn    chan struct{}
	verdict bool
	expires time.Time
}

// offer sends the backend whenever it is healthy, until ctx ends.
func (b *backend) offer(ctx context.Context, healthy chan<- *backend) {
	for ctx.Err() == nil {
		if b.healthy(ctx) {
			select {
			case healthy <- b:
			case <-ctx.Done():
			}
		}
		time.Sleep(unhealthyFor / 2)
	}
}

func (b *backend) healthy(ctx context.Context) bool {
	select {
	case b.turn <- struct{}{}:
		defer func() { <-b.turn }()
	case <-ctx.Done():
		return false
	}
	if time.Now().After(b.expires) {
		// The verdict is shared, so one caller that loses interest must not spoil it.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), checkTimeout)
		defer cancel()
		b.verdict = b.check(ctx, b.address) == nil
		b.expires = time.Now().Add(unhealthyFor)
		if b.verdict {
			b.expires = time.Now().Add(healthyFor)
		}
	}
	return b.verdict
}
