package preflight

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"

	"github.com/miekg/dns"
)

var errNoRecord = errors.New("there is no such record; add one")

// Resolver is the DNS server to ask. The zero value is this machine's own resolver.
type Resolver netip.AddrPort

// ParseResolver reads an address, with or without a port.
func ParseResolver(text string) (Resolver, error) {
	if address, err := netip.ParseAddr(text); err == nil {
		return Resolver(netip.AddrPortFrom(address, 53)), nil
	}
	server, err := netip.ParseAddrPort(text)
	if err != nil {
		return Resolver{}, errors.New("write an IP address, with or without a port")
	}
	return Resolver(server), nil
}

func (r Resolver) String() string {
	if r == (Resolver{}) {
		return "this machine's resolver, which also reads /etc/hosts"
	}
	return "the DNS server " + netip.AddrPort(r).String()
}

// lookup returns a name's addresses, sorted.
func (r Resolver) lookup(ctx context.Context, name string) ([]netip.Addr, error) {
	ask := r.askServer
	if r == (Resolver{}) {
		ask = askSystem
	}
	// The final dot keeps this machine's search domains out of it.
	addresses, err := ask(ctx, dns.Fqdn(name))
	if len(addresses) == 0 {
		return nil, cmp.Or(err, errNoRecord)
	}
	for i, address := range addresses {
		addresses[i] = address.Unmap()
	}
	slices.SortFunc(addresses, netip.Addr.Compare)
	return slices.Compact(addresses), nil
}

func askSystem(ctx context.Context, name string) ([]netip.Addr, error) {
	addresses, err := net.DefaultResolver.LookupNetIP(ctx, "ip", name)
	if failure, ok := errors.AsType[*net.DNSError](err); ok && !failure.IsNotFound {
		return nil, errors.New("this machine's resolver gives no answer; mend it, or name the nodes' DNS server with --dns-server")
	}
	return addresses, nil
}

// askServer does without Go's resolver, which would look in /etc/hosts first.
func (r Resolver) askServer(ctx context.Context, name string) (addresses []netip.Addr, err error) {
	for _, kind := range []uint16{dns.TypeA, dns.TypeAAAA} {
		query := new(dns.Msg).SetQuestion(name, kind).SetEdns0(dns.DefaultMsgSize, false)
		reply, err := dns.ExchangeContext(ctx, query, netip.AddrPort(r).String())
		if err != nil {
			return addresses, errors.New("the DNS server does not answer; check --dns-server")
		}
		if reply.Rcode != dns.RcodeSuccess && reply.Rcode != dns.RcodeNameError {
			return addresses, fmt.Errorf("the DNS server answers %s", dns.RcodeToString[reply.Rcode])
		}
		for _, answer := range reply.Answer {
			switch record := answer.(type) {
			case *dns.A:
				addresses = append(addresses, addressOf(record.A))
			case *dns.AAAA:
				addresses = append(addresses, addressOf(record.AAAA))
			}
		}
	}
	return addresses, nil
}

func addressOf(ip net.IP) netip.Addr {
	address, _ := netip.AddrFromSlice(ip)
	return address.Unmap()
}
