package balancer

import (
	"context"
	"errors"
	"net"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// bubbled is for calls on synctest's clock, which cannot use a test's context from outside it.
var bubbled = context.Background()

// site is a set of backends in a simulated network, on synctest's clock.
type site struct{ state sync.Map }

type state int

const (
	starting state = iota // accepts connections, but fails its check
	ready
	gone // swallows packets
)

type connection struct {
	net.Conn
	backend string
}

func (s *site) dial(ctx context.Context, _, address string) (net.Conn, error) {
	if current, _ := s.state.Load(address); current == gone {
		<-ctx.Done()
		return nil, ctx.Err()
	}
	return connection{backend: address}, nil
}

func (s *site) check(ctx context.Context, address string) error {
	if _, err := s.dial(ctx, "tcp", address); err != nil {
		return err
	}
	if current, _ := s.state.Load(address); current != ready {
		return errors.New("not ready")
	}
	return nil
}

func simulate(t *testing.T, a, b state, test func(*site, *Balancer)) {
	t.Helper()
	synctest.Test(t, func(*testing.T) {
		s := &site{}
		s.state.Store("a", a)
		s.state.Store("b", b)
		test(s, New(s.dial, s.check, "a", "b"))
		time.Sleep(time.Minute) // for the last checks to end
	})
}

func expectBackend(t *testing.T, balancer *Balancer, want string) {
	t.Helper()
	if conn, err := balancer.Dial(bubbled); err != nil || conn.(connection).backend != want {
		t.Errorf("got %v, %v; want %s", conn, err, want)
	}
}

func TestHoldsAConnectionUntilABackendIsReady(t *testing.T) {
	simulate(t, starting, starting, func(s *site, balancer *Balancer) {
		time.AfterFunc(5*time.Second, func() { s.state.Store("b", ready) })
		expectBackend(t, balancer, "b")
	})
}

func TestGivesUpWhenNoneIs(t *testing.T) {
	simulate(t, starting, gone, func(_ *site, balancer *Balancer) {
		if conn, err := balancer.Dial(bubbled); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v, %v", conn, err)
		}
	})
}

func TestPassesOverABackendThatHasJustGone(t *testing.T) {
	simulate(t, ready, starting, func(s *site, balancer *Balancer) {
		expectBackend(t, balancer, "a")
		s.state.Store("a", gone)
		s.state.Store("b", ready)
		for range 20 {
			expectBackend(t, balancer, "b")
		}
	})
}

func TestUsesEveryReadyBackend(t *testing.T) {
	simulate(t, ready, ready, func(_ *site, balancer *Balancer) {
		used := map[net.Conn]bool{}
		for range 100 {
			conn, _ := balancer.Dial(bubbled)
			used[conn] = true
		}
		if len(used) != 2 || used[nil] {
			t.Errorf("used %v", used)
		}
	})
}
