package preflight

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
)

const (
	// answerLimit is how long one look-up or connection may take.
	answerLimit = 5 * time.Second
	// probe is a label that only a wildcard would cover.
	probe = "slipway-preflight"
)

// Run checks all the needs side by side.
func Run(ctx context.Context, needs Needs, resolver Resolver) *Report {
	c := checker{needs, resolver, vantageOf(needs, resolver)}
	results := make([][]Check, len(needs.Records)+1)
	var group sync.WaitGroup
	for i, record := range needs.Records {
		group.Go(func() { results[i] = c.record(ctx, record) })
	}
	group.Go(func() { results[len(needs.Records)] = c.strayWildcard(ctx) })
	group.Wait()
	return &Report{From: c.from, Checks: append(slices.Concat(results...), Check{
		Kind: DNS, Subject: "each machine", Purpose: "a name, forward and reverse, unless DHCP or Ignition sets it",
		Status: Unchecked, Detail: "the install-config does not list the machines",
	})}
}

func hostName() string {
	name, _ := os.Hostname()
	return cmp.Or(name, "this machine")
}

func vantageOf(needs Needs, resolver Resolver) Vantage {
	from := Vantage{Host: hostName(), Resolver: resolver.String()}
	own, _ := net.InterfaceAddrs()
	for _, entry := range own {
		prefix, _ := netip.ParsePrefix(entry.String())
		if slices.ContainsFunc(needs.MachineNetworks, func(network netip.Prefix) bool { return network.Contains(prefix.Addr()) }) {
			from.MachineNetworkAddress = prefix.Addr()
			break
		}
	}
	return from
}

type checker struct {
	Needs
	resolver Resolver
	from     Vantage
}

func (c checker) lookup(ctx context.Context, name string) ([]netip.Addr, error) {
	ctx, cancel := context.WithTimeout(ctx, answerLimit)
	defer cancel()
	return c.resolver.lookup(ctx, strings.Replace(name, "*", probe, 1))
}

// record checks a name, and then each of its ports at all of its addresses.
func (c checker) record(ctx context.Context, record Record) []Check {
	addresses, err := c.lookup(ctx, record.Name)
	name := Check{Kind: DNS, Subject: record.Name, Purpose: record.Purpose, Status: Passed, Addresses: addresses}
	switch {
	case err != nil:
		name.Status, name.Detail = c.unreachable(record, err.Error())
	case record.Internal && !slices.ContainsFunc(addresses, c.nodesCanReach):
		name.Status, name.Detail = Failed, "it has no address of the machine network's IP version"
	}
	ports := make([]Check, len(record.Ports))
	var group sync.WaitGroup
	for i, port := range record.Ports {
		group.Go(func() { ports[i] = c.port(ctx, record, port, addresses) })
	}
	group.Wait()
	return append([]Check{name}, ports...)
}

func (c checker) nodesCanReach(address netip.Addr) bool {
	return slices.ContainsFunc(c.MachineNetworks, func(network netip.Prefix) bool { return network.Addr().Is4() == address.Is4() })
}

func (c checker) port(ctx context.Context, record Record, port Port, addresses []netip.Addr) Check {
	check := Check{
		Kind: TCP, Subject: fmt.Sprintf("%s:%d", record.Name, port.Number), Purpose: "passed on to " + port.Machines,
		Status: Passed, Addresses: addresses,
	}
	problems := make([]string, len(addresses))
	var group sync.WaitGroup
	for i, address := range addresses {
		group.Go(func() { problems[i] = connect(ctx, netip.AddrPortFrom(address, port.Number)) })
	}
	group.Wait()
	switch problem := strings.Join(slices.DeleteFunc(problems, func(p string) bool { return p == "" }), "; "); {
	case len(addresses) == 0:
		check.Status, check.Detail = Unchecked, "its name has no address"
	case problem != "" && c.SingleNode:
		check.Status, check.Detail = Warning, problem+"; that is to be expected if it is the master's own address"
	case problem != "":
		check.Status, check.Detail = c.unreachable(record, problem)
	}
	return check
}

// connect says what is wrong with a port, if anything.
func connect(ctx context.Context, target netip.AddrPort) string {
	connection, err := (&net.Dialer{Timeout: answerLimit}).DialContext(ctx, "tcp", target.String())
	switch {
	case err == nil:
		connection.Close()
		return ""
	case errors.Is(err, syscall.ECONNREFUSED):
		return target.Addr().String() + " refuses connections"
	default:
		return target.Addr().String() + " does not answer"
	}
}

// unreachable judges a failure: what is for the nodes alone may rightly be hidden from outside their network.
func (c checker) unreachable(record Record, problem string) (Status, string) {
	if record.Internal && !c.from.MachineNetworkAddress.IsValid() {
		return Warning, problem + " (only nodes need it, so check again from the machine network)"
	}
	return Failed, problem
}

// strayWildcard looks for one that covers the whole of the cluster's domain.
// Pods usually search that domain first, and would then find every outside name in it.
func (c checker) strayWildcard(ctx context.Context) []Check {
	name := "*." + c.Domain
	addresses, err := c.lookup(ctx, name)
	if err != nil {
		return nil
	}
	return []Check{{
		Kind: DNS, Subject: name, Purpose: "must not exist", Status: Warning, Addresses: addresses,
		Detail: "pods that search this domain will find every outside name in it; keep the wildcard to *.apps",
	}}
}
