//go:build linux

// Package egress carries a cluster's TCP and UDP traffic to the outside.
//
// A user-mode network stack ends each flow, and an ordinary socket on the host
// continues it. The cluster so reaches what the host can, with no change to the
// host's routes or firewall.
package egress

import (
	"cmp"
	"errors"
	"net"
	"net/netip"
	"os"
	"slices"
	"time"

	"gvisor.dev/gvisor/pkg/tcpip"
	"gvisor.dev/gvisor/pkg/tcpip/adapters/gonet"
	"gvisor.dev/gvisor/pkg/tcpip/header"
	"gvisor.dev/gvisor/pkg/tcpip/link/fdbased"
	"gvisor.dev/gvisor/pkg/tcpip/network/ipv4"
	"gvisor.dev/gvisor/pkg/tcpip/stack"
	"gvisor.dev/gvisor/pkg/tcpip/transport/tcp"
	"gvisor.dev/gvisor/pkg/tcpip/transport/udp"
	"gvisor.dev/gvisor/pkg/waiter"

	"slipway/internal/platform/local/relay"
)

const (
	nic             = 1
	dialTimeout     = 30 * time.Second
	maxPendingDials = 1024
)

// Gateway serves one TUN device.
type Gateway struct {
	// device is held because the stack has only its descriptor, which the garbage collector would close.
	device   *os.File
	internal []netip.Prefix
}

// Start forwards what arrives on a TUN device, except to the internal ranges and to the host's loopback.
func Start(device *os.File, mtu uint32, internal []netip.Prefix) (*Gateway, error) {
	link, err := fdbased.New(&fdbased.Options{FDs: []int{int(device.Fd())}, MTU: mtu})
	if err != nil {
		return nil, err
	}
	s := stack.New(stack.Options{
		NetworkProtocols:   []stack.NetworkProtocolFactory{ipv4.NewProtocol},
		TransportProtocols: []stack.TransportProtocolFactory{tcp.NewProtocol, udp.NewProtocol},
	})
	g := &Gateway{device, internal}
	s.SetTransportProtocolHandler(tcp.ProtocolNumber, tcp.NewForwarder(s, 0, maxPendingDials, g.forwardTCP).HandlePacket)
	s.SetTransportProtocolHandler(udp.ProtocolNumber, udp.NewForwarder(s, g.forwardUDP).HandlePacket)
	s.SetRouteTable([]tcpip.Route{{Destination: header.IPv4EmptySubnet, NIC: nic}})
	// The stack stands in for every address: it accepts for any, and answers as any.
	if failure := cmp.Or(s.CreateNIC(nic, withoutICMP(link)), s.SetPromiscuousMode(nic, true), s.SetSpoofing(nic, true)); failure != nil {
		return nil, errors.New(failure.String())
	}
	return g, nil
}

// permits is false for whatever is special to the host: loopback, link-local, multicast, broadcast.
func (g *Gateway) permits(address netip.Addr) bool {
	return address.IsGlobalUnicast() &&
		!slices.ContainsFunc(g.internal, func(internal netip.Prefix) bool { return internal.Contains(address) })
}

func (g *Gateway) dial(network string, flow stack.TransportEndpointID) (net.Conn, error) {
	destination := netip.AddrPortFrom(netip.AddrFrom4(flow.LocalAddress.As4()), flow.LocalPort)
	if !g.permits(destination.Addr()) {
		return nil, os.ErrPermission
	}
	return net.DialTimeout(network, destination.String(), dialTimeout)
}

// forwardTCP dials before it accepts, so that a closed port looks closed.
func (g *Gateway) forwardTCP(request *tcp.ForwarderRequest) {
	outside, err := g.dial("tcp", request.ID())
	if err != nil {
		request.Complete(true)
		return
	}
	var queue waiter.Queue
	endpoint, failure := request.CreateEndpoint(&queue)
	request.Complete(failure != nil)
	if failure != nil {
		outside.Close()
		return
	}
	endpoint.SocketOptions().SetKeepAlive(true) // a deleted pod says no goodbye
	relay.Join(gonet.NewTCPConn(&queue, endpoint), outside)
}

func (g *Gateway) forwardUDP(request *udp.ForwarderRequest) {
	outside, err := g.dial("udp", request.ID())
	if err != nil {
		return
	}
	var queue waiter.Queue
	endpoint, failure := request.CreateEndpoint(&queue)
	if failure != nil {
		outside.Close()
		return
	}
	go relay.JoinDatagrams(gonet.NewUDPConn(&queue, endpoint), outside)
}
