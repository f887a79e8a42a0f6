package cli_test

import (
	"encoding/json"
	"fmt"
	"net"
	"strings"
	"testing"

	"github.com/miekg/dns"

	"slipway/internal/preflight"
)

// serveDNS answers from zone lines, in which a name may be a wildcard, and returns its address.
func serveDNS(t *testing.T, zone ...string) string {
	t.Helper()
	socket := must(net.ListenPacket("udp", "127.0.0.1:0"))
	t.Cleanup(func() { socket.Close() })
	server := &dns.Server{PacketConn: socket, Handler: dns.HandlerFunc(func(w dns.ResponseWriter, query *dns.Msg) {
		reply, question := new(dns.Msg).SetRcode(query, dns.RcodeNameError), query.Question[0]
		_, parent, _ := strings.Cut(question.Name, ".")
		for _, line := range zone {
			record := must(dns.NewRR(line))
			if header := record.Header(); header.Name == question.Name || header.Name == "*."+parent {
				header.Name, reply.Rcode = question.Name, dns.RcodeSuccess
				if header.Rrtype == question.Qtype {
					reply.Answer = append(reply.Answer, record)
				}
			}
		}
		_ = w.WriteMsg(reply)
	})}
	go func() { _ = server.ActivateAndServe() }()
	return socket.LocalAddr().String()
}

// balance listens on a load balancer's ports, and returns the listeners by port.
func balance(t *testing.T, address string) map[int]net.Listener {
	t.Helper()
	listeners := map[int]net.Listener{}
	for _, port := range []int{80, 443, 6443, 22623} {
		listener, err := net.Listen("tcp", fmt.Sprintf("%s:%d", address, port))
		if err != nil {
			t.Skipf("this test needs the real ports on loopback: %v", err)
		}
		t.Cleanup(func() { listener.Close() })
		listeners[port] = listener
	}
	return listeners
}

// preflightStatuses runs the command, and returns the status of each check that did not pass.
func (u *user) preflightStatuses(code int, dnsServer string) string {
	u.Helper()
	var report preflight.Report
	u.check(json.Unmarshal([]byte(u.run(code, "preflight -o json --dns-server", dnsServer).stdout.text), &report))
	var statuses []string
	for _, check := range report.Checks {
		if check.Status != preflight.Passed && check.Subject != "each machine" {
			statuses = append(statuses, strings.Replace(check.Subject, ".demo.example.com", "", 1)+" "+string(check.Status))
		}
	}
	return strings.Join(statuses, ", ")
}

func TestPreflightChecksRecordsAndPorts(t *testing.T) {
	t.Parallel()
	const whole, partial = "127.64.43.1", "127.64.43.2"
	balance(t, whole)
	balance(t, partial)[22623].Close()
	api, internal, apps := "api.demo.example.com. A "+whole, "api-int.demo.example.com. A "+whole, "*.apps.demo.example.com. A "+whole
	inside := config + "networking: {machineNetwork: [{cidr: 127.0.0.0/8}]}\n"
	outside := config + "networking: {machineNetwork: [{cidr: 203.0.113.0/24}]}\n"
	halfOpen := []string{api, internal, "api-int.demo.example.com. A " + partial, apps}

	for _, c := range []struct {
		name, config string
		zone         []string
		code         int
		want         string
	}{
		{"all is well", inside, []string{api, internal, apps}, 0, ""},
		{"no wildcard", inside, []string{api, internal, "apps.demo.example.com. A " + whole}, 1, "*.apps failed, *.apps:80 unchecked, *.apps:443 unchecked"},
		{"one of two addresses is closed", inside, halfOpen, 1, "api-int:22623 failed"},
		{"the same from outside", outside, halfOpen, 0, "api-int:22623 warning"},
		{"a single node is not up yet", inside + "controlPlane: {replicas: 1}\n", halfOpen, 0, "api-int:22623 warning"},
		{"no internal name", inside, []string{api, apps}, 1, "api-int failed, api-int:6443 unchecked, api-int:22623 unchecked"},
		{"a wildcard too many", inside, []string{"*.demo.example.com. A " + whole, apps}, 0, "* warning"},
		{
			"IPv4 records for IPv6 nodes", config + "networking: {machineNetwork: [{cidr: 'fd10::/64'}], serviceNetwork: ['fd02::/112'], " +
				"clusterNetwork: [{cidr: 'fd01::/48', hostPrefix: 64}]}\n", []string{api, internal, apps}, 1, "api-int failed",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := newUser(t, c.config).preflightStatuses(c.code, serveDNS(t, c.zone...)); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}

	server := serveDNS(t, halfOpen...)
	newUser(t, inside).run(1, "preflight --dns-server", server).stdout.has("at 127.0.0.1 in the machine network, with the DNS server "+server,
		"passed on to the workers", "api-int.demo.example.com:22623: "+partial+" refuses connections")
	newUser(t, outside).run(0, "preflight --dns-server", server).stdout.has("outside the machine network")
}

func TestPreflightOnLocalAsksThePlatform(t *testing.T) {
	t.Parallel()
	u := newUser(t, localConfig)
	u.setenv("PATH", t.TempDir())
	u.setenv("SLIPWAY_HOME", t.TempDir())
	u.run(1, "preflight -o json").stdout.has(`"subject": "local"`, `"status": "failed"`, `"detail"`).lacks("dns")
	u.run(1, "preflight --dns-server 127.0.0.1").has("is for the platforms none and external")
}
