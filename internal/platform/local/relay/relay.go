// Package relay passes connections on.
package relay

import (
	"context"
	"io"
	"log/slog"
	"net"
	"time"
)

// Dialer opens a connection to wherever a relay leads.
type Dialer func(context.Context) (net.Conn, error)

// Serve joins each connection of the listener to a new one from dial, until ctx ends.
func Serve(ctx context.Context, listener net.Listener, dial Dialer) {
	defer context.AfterFunc(ctx, func() { listener.Close() })()
	for {
		client, err := listener.Accept()
		if ctx.Err() != nil {
			return
		}
		if err != nil {
			// Most likely out of descriptors, which passes; giving up would stop the cluster.
			slog.Warn("Cannot accept a connection", "error", err)
			time.Sleep(100 * time.Millisecond)
			continue
		}
		go func() {
			server, err := dial(ctx)
			if err != nil {
				client.Close()
				return
			}
			Join(client, server)
		}()
	}
}

// Join copies in both directions until both have ended, and closes the connections.
func Join(a, b net.Conn) {
	defer a.Close()
	defer b.Close()
	done := make(chan struct{})
	go func() {
		pass(a, b)
		close(done)
	}()
	pass(b, a)
	<-done
}

// pass copies one direction. A clean end is passed on as one, since the other
// direction may still have an answer to carry.
func pass(to, from net.Conn) {
	_, err := io.Copy(to, from)
	if half, ok := to.(interface{ CloseWrite() error }); !ok || err != nil || half.CloseWrite() != nil {
		to.Close()
	}
}
