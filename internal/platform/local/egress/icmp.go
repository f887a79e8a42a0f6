//go:build linux

package egress

import (
	"gvisor.dev/gvisor/pkg/tcpip"
	"gvisor.dev/gvisor/pkg/tcpip/header"
	"gvisor.dev/gvisor/pkg/tcpip/link/nested"
	"gvisor.dev/gvisor/pkg/tcpip/stack"
)

// icmpFilter drops ICMP. The stack would answer a ping for any address itself,
// and so report machines as up that do not exist.
type icmpFilter struct{ nested.Endpoint }

func withoutICMP(link stack.LinkEndpoint) stack.LinkEndpoint {
	filter := &icmpFilter{}
	filter.Init(link, filter)
	return filter
}

func (f *icmpFilter) DeliverNetworkPacket(protocol tcpip.NetworkProtocolNumber, packet *stack.PacketBuffer) {
	if start, ok := packet.Data().PullUp(header.IPv4MinimumSize); ok && header.IPv4(start).TransportProtocol() != header.ICMPv4ProtocolNumber {
		f.Endpoint.DeliverNetworkPacket(protocol, packet)
	}
}
