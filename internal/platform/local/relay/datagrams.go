package relay

import (
	"net"
	"time"
)

const (
	// datagramIdleLimit is how long a NAT must remember a silent UDP flow (RFC 4787, REQ-5).
	datagramIdleLimit = 2 * time.Minute
	maxDatagram       = 1<<16 - 1
)

// JoinDatagrams copies datagrams in both directions until the flow falls silent, and closes the connections.
func JoinDatagrams(a, b net.Conn) {
	end := func() {
		a.Close()
		b.Close()
	}
	idle := time.AfterFunc(datagramIdleLimit, end)
	defer idle.Stop()
	pass := func(to, from net.Conn) {
		defer end()
		buffer := make([]byte, maxDatagram)
		for {
			size, err := from.Read(buffer)
			if err != nil {
				return
			}
			idle.Reset(datagramIdleLimit)
			if _, err := to.Write(buffer[:size]); err != nil {
				return
			}
		}
	}
	go pass(a, b)
	pass(b, a)
}
