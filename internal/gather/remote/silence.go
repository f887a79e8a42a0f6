package remote

import (
	"context"
	"io"
	"net"
	"sync/atomic"
	"time"

	"slipway/internal/wait"
)

// Watch gives up the first connection if it is silent for some time while the spare one can be made, as when a jump
// host has frozen. A host with no other way in is waited for, since it may only be busy. Watch lasts as long as the context.
func (s *Shell) Watch(ctx context.Context, patience time.Duration) {
	go s.ping(ctx, patience/3)
	for wait.Sleep(ctx, patience) == nil {
		if s.heard.Swap(false) {
			continue
		}
		if _, err := s.spare(); err == nil && !s.heard.Load() {
			s.client.Close()
			return
		}
	}
}

// ping has a host answer even while its commands print nothing.
func (s *Shell) ping(ctx context.Context, interval time.Duration) {
	for wait.Sleep(ctx, interval) == nil {
		if _, _, err := s.client.SendRequest("keepalive@openssh.com", true, nil); err != nil {
			return
		}
		s.heard.Store(true)
	}
}

// signOfLife is set by output too: on a slow link, the answer to a ping waits behind it.
type signOfLife struct{ atomic.Bool }

func (s *signOfLife) Write(data []byte) (int, error) {
	s.Store(true)
	return len(data), nil
}

// Closable wraps a connection through a jump host, so that closing it ends its reads and writes.
// By itself it would wait for the jump host to agree, which one that has frozen never does.
func Closable(tunnel net.Conn) net.Conn {
	near, far := net.Pipe()
	relay := func(to, from net.Conn) {
		_, _ = io.Copy(to, from) // Whoever uses near sees it end.
		to.Close()
	}
	go relay(far, tunnel)
	go relay(tunnel, far)
	return near
}
