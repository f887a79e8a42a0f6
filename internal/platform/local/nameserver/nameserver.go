// Package nameserver answers nodes' DNS queries: the cluster's own names by
// itself, and all others as the host would.
package nameserver

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"strings"
	"sync"
	"time"

	"github.com/miekg/dns"

	"slipway/internal/platform/local/plan"
)

const (
	timeToLive      = 30
	upstreamTimeout = 4 * time.Second
)

// Upstream answers a query that arrived over the network "udp" or "tcp".
type Upstream func(ctx context.Context, network string, query *dns.Msg) (*dns.Msg, error)

// Handler is a dns.Handler.
type Handler struct {
	domain   string
	upstream Upstream

	mu    sync.RWMutex
	names map[string]netip.Addr
}

// New serves the names of a cluster's API. Without an upstream, only those and the nodes' exist.
func New(cluster plan.Plan, upstream Upstream) *Handler {
	return &Handler{domain: cluster.Domain, upstream: upstream, names: map[string]netip.Addr{
		cluster.APIHost() + ".":         cluster.Gateway(),
		cluster.InternalAPIHost() + ".": cluster.Gateway(),
	}}
}

// Add serves a node's names too.
func (h *Handler) Add(node plan.Node) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.names[node.Name+"."], h.names[node.Name+"."+h.domain+"."] = node.Address, node.Address
}

// ServeDNS answers one query.
func (h *Handler) ServeDNS(client dns.ResponseWriter, query *dns.Msg) {
	reply := h.answer(client.LocalAddr().Network(), query)
	reply.Compress, reply.RecursionAvailable = true, true
	_ = client.WriteMsg(reply) // a client that has gone needs no answer
}

// answer may rely on one question: dns.Server turns away any other number.
func (h *Handler) answer(network string, query *dns.Msg) *dns.Msg {
	h.mu.RLock()
	address, ours := h.names[strings.ToLower(query.Question[0].Name)]
	h.mu.RUnlock()
	if ours {
		return withAddresses(query, address)
	}
	if h.upstream == nil {
		return new(dns.Msg).SetRcode(query, dns.RcodeNameError)
	}
	ctx, cancel := context.WithTimeout(context.Background(), upstreamTimeout)
	defer cancel()
	reply, err := h.upstream(ctx, network, query)
	if err != nil {
		return new(dns.Msg).SetRcode(query, dns.RcodeServerFailure)
	}
	return reply
}

func withAddresses(query *dns.Msg, addresses ...netip.Addr) *dns.Msg {
	reply := new(dns.Msg).SetReply(query)
	if question := query.Question[0]; question.Qtype == dns.TypeA {
		header := dns.RR_Header{Name: question.Name, Rrtype: dns.TypeA, Class: dns.ClassINET, Ttl: timeToLive}
		for _, address := range addresses {
			reply.Answer = append(reply.Answer, &dns.A{Hdr: header, A: address.AsSlice()})
		}
	}
	return reply
}

// Host resolves as the host does. Addresses come from its resolver, so that
// its hosts file counts; other records come from its name servers.
func Host(ctx context.Context, network string, query *dns.Msg) (*dns.Msg, error) {
	switch question := query.Question[0]; question.Qtype {
	case dns.TypeA, dns.TypeAAAA: // the cluster has no IPv6, so AAAA gets an empty answer
		name := question.Name
		if dns.CountLabel(name) == 1 { // only without its dot is it found in the hosts file or a search domain
			name = strings.TrimSuffix(name, ".")
		}
		addresses, err := net.DefaultResolver.LookupNetIP(ctx, "ip4", name)
		if failure, ok := errors.AsType[*net.DNSError](err); ok && failure.IsNotFound {
			return new(dns.Msg).SetRcode(query, dns.RcodeNameError), nil
		}
		reply := withAddresses(query, addresses...)
		if network == "udp" {
			reply.Truncate(dns.MinMsgSize)
		}
		return reply, err
	default:
		return forward(ctx, network, query)
	}
}

// forward reads the host's settings anew each time: a laptop's change as it moves.
func forward(ctx context.Context, network string, query *dns.Msg) (*dns.Msg, error) {
	settings, err := dns.ClientConfigFromFile("/etc/resolv.conf")
	if err != nil {
		return nil, err
	}
	client := dns.Client{Net: network}
	for _, server := range settings.Servers {
		if reply, _, err := client.ExchangeContext(ctx, query, net.JoinHostPort(server, settings.Port)); err == nil {
			return reply, nil
		}
	}
	return nil, errors.New("none of the host's name servers answered")
}
