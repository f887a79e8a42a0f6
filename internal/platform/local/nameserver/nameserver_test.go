package nameserver

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"testing"

	"github.com/miekg/dns"

	"slipway/internal/platform/local/plan"
)

func TestAnswers(t *testing.T) {
	cluster := plan.Plan{
		Domain: "demo.example.test", Masters: 1, Workers: 1, HostPrefix: 23,
		Machines: netip.MustParsePrefix("10.213.0.0/22"), Pods: netip.MustParsePrefix("10.128.0.0/14"),
	}
	working := func(_ context.Context, _ string, query *dns.Msg) (*dns.Msg, error) {
		return withAddresses(query, netip.MustParseAddr("192.0.2.1")), nil
	}
	broken := func(context.Context, string, *dns.Msg) (*dns.Msg, error) { return nil, errors.New("no route") }
	for _, test := range []struct {
		name     string
		kind     uint16
		upstream Upstream
		want     string
	}{
		{"api-int.demo.example.test.", dns.TypeA, working, "NOERROR [10.213.0.1]"},
		{"API.Demo.example.test.", dns.TypeA, nil, "NOERROR [10.213.0.1]"},
		{"api.demo.example.test.", dns.TypeAAAA, nil, "NOERROR []"},
		{"worker-0.", dns.TypeA, nil, "NOERROR [10.213.0.20]"},
		{"example.net.", dns.TypeA, nil, "NXDOMAIN []"},
		{"example.net.", dns.TypeA, working, "NOERROR [192.0.2.1]"},
		{"example.net.", dns.TypeA, broken, "SERVFAIL []"},
	} {
		handler := New(cluster, test.upstream)
		handler.Add(cluster.Members()[1])
		reply := handler.answer("udp", new(dns.Msg).SetQuestion(test.name, test.kind))
		var addresses []string
		for _, record := range reply.Answer {
			addresses = append(addresses, dns.Field(record, 1))
		}
		if got := fmt.Sprint(dns.RcodeToString[reply.Rcode], " ", addresses); got != test.want {
			t.Errorf("%s: got %s, want %s", test.name, got, test.want)
		}
	}
}
