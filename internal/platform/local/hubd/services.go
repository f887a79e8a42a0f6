//go:build linux

package hubd

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"

	"github.com/miekg/dns"

	"slipway/internal/platform/local/balancer"
	"slipway/internal/platform/local/egress"
	"slipway/internal/platform/local/nameserver"
	"slipway/internal/platform/local/network"
	"slipway/internal/platform/local/plan"
	"slipway/internal/platform/local/relay"
)

// startServices provides what a data centre would: load balancers, DNS and a way out.
func (d *daemon) startServices(ctx context.Context, hostAPI string) error {
	var masters []string
	configServers := []string{endpoint(d.plan.BootstrapNode().Address, plan.ConfigServerPort)}
	for _, master := range d.plan.MasterNodes() {
		masters = append(masters, endpoint(master.Address, plan.APIPort))
		configServers = append(configServers, endpoint(master.Address, plan.ConfigServerPort))
	}
	api := balancer.New(d.network.Dial, d.checkAPI, masters...)
	configServer := balancer.New(d.network.Dial, balancer.HTTPS(d.network.Dial, "/healthz"), configServers...)

	onHost, err := net.Listen("tcp", hostAPI)
	if err != nil {
		return fmt.Errorf(`cannot offer the API on the host: %w; run "slipway create cluster" again, which chooses another port`, err)
	}
	go relay.Serve(ctx, onHost, api.Dial)

	var upstream nameserver.Upstream
	if !d.plan.Isolated {
		upstream = nameserver.Host
		if err := d.openWayOut(); err != nil {
			return err
		}
	}
	d.names = nameserver.New(d.plan, upstream)
	return d.network.Do(func() error {
		return errors.Join(
			d.balance(ctx, plan.APIPort, api),
			d.balance(ctx, plan.ConfigServerPort, configServer),
			d.serveDNS(d.names),
		)
	})
}

func (d *daemon) openWayOut() error {
	device, err := d.network.OpenUplink()
	if err != nil {
		return err
	}
	d.egress, err = egress.Start(device, network.MTU, d.plan.Internal())
	return err
}

func (d *daemon) balance(ctx context.Context, port uint16, backends *balancer.Balancer) error {
	listener, err := net.Listen("tcp", endpoint(d.plan.Gateway(), port))
	if err == nil {
		go relay.Serve(ctx, listener, backends.Dial)
	}
	return err
}

func (d *daemon) serveDNS(handler dns.Handler) error {
	address := endpoint(d.plan.Gateway(), 53)
	streams, errTCP := net.Listen("tcp", address)
	datagrams, errUDP := net.ListenPacket("udp", address)
	if err := errors.Join(errTCP, errUDP); err != nil {
		return err
	}
	go func() { slog.Error("DNS over TCP stopped", "error", dns.ActivateAndServe(streams, nil, handler)) }()
	go func() { slog.Error("DNS over UDP stopped", "error", dns.ActivateAndServe(nil, datagrams, handler)) }()
	return nil
}

func endpoint(address netip.Addr, port uint16) string {
	return netip.AddrPortFrom(address, port).String()
}
