//go:build linux

// Package network wires a cluster's nodes together, all inside namespaces of
// its own: the host's links, routes, firewall and sysctls are never touched.
//
// The hub's namespace holds a bridge with the gateway address. Each node has a
// fixed address on that bridge and a fixed pod subnet, which the hub routes to
// it, so no network daemon is needed.
package network

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"

	"github.com/vishvananda/netlink"
	"golang.org/x/sys/unix"

	"slipway/internal/platform/local/plan"
)

// MTU is that of every link.
const MTU = 1500

const (
	nodeLink   = "eth0"
	bridgeLink = "bridge"
	uplink     = "uplink"
	// fallbackMetric lets a node's pod subnet win over an equal range that is marked unreachable.
	fallbackMetric = 1000
)

// Network is a cluster's network, seen from the hub's namespace.
type Network struct {
	*Namespace
	plan   plan.Plan
	bridge netlink.Link
}

// New makes the hub's namespace, with no way out.
func New(cluster plan.Plan) (*Network, error) {
	hub, err := NewNamespace()
	if err != nil {
		return nil, err
	}
	n := &Network{hub, cluster, &netlink.Bridge{LinkAttrs: netlink.LinkAttrs{
		Name: bridgeLink, TxQLen: -1, HardwareAddr: hardwareAddress(cluster.Gateway()),
	}}}
	return n, hub.Do(func() error {
		if err := netlink.LinkAdd(n.bridge); err != nil {
			return fmt.Errorf(`cannot make a bridge: %w; run "modprobe bridge", and try again`, err)
		}
		errs := []error{
			n.configure(bridgeLink, cluster.Gateway()),
			// Pod traffic leaves by the link that it came in on, and that is as it should be.
			sysctl("ipv4/conf/all/send_redirects", "0"),
			sysctl("ipv4/conf/"+bridgeLink+"/send_redirects", "0"),
		}
		for _, internal := range cluster.Internal() {
			errs = append(errs, netlink.RouteAdd(&netlink.Route{Dst: ipNet(internal), Type: unix.RTN_UNREACHABLE, Priority: fallbackMetric}))
		}
		return errors.Join(errs...)
	})
}

// Attach makes a namespace for one boot of a node, plugged into the bridge. Detach undoes it.
func (n *Network) Attach(node plan.Node) (*Namespace, error) {
	inside, err := NewNamespace()
	if err != nil {
		return nil, err
	}
	cable := netlink.NewVeth(netlink.LinkAttrs{Name: node.Name, TxQLen: -1, MasterIndex: n.bridge.Attrs().Index, Flags: net.FlagUp})
	cable.PeerName, cable.PeerNamespace = nodeLink, netlink.NsFd(inside.handle)
	cable.PeerHardwareAddr = hardwareAddress(node.Address)
	if err = n.Do(func() error { return errors.Join(netlink.LinkAdd(cable), routePods(node)) }); err == nil {
		err = inside.Do(func() error {
			return errors.Join(n.configure(nodeLink, node.Address), netlink.RouteAdd(&netlink.Route{Gw: n.plan.Gateway().AsSlice()}))
		})
	}
	if err != nil {
		inside.Close()
		return nil, fmt.Errorf(`cannot connect %s to the cluster's network: %w; run "modprobe veth", and try again`, node.Name, err)
	}
	return inside, nil
}

func routePods(node plan.Node) error {
	if !node.Pods.IsValid() {
		return nil
	}
	return netlink.RouteReplace(&netlink.Route{Dst: ipNet(node.Pods), Gw: node.Address.AsSlice()})
}

// Detach unplugs a node at once. The kernel would do it too, but perhaps not before the next boot.
func (n *Network) Detach(node plan.Node, inside *Namespace) error {
	defer inside.Close()
	return n.Do(func() error { return netlink.LinkDel(&netlink.Veth{LinkAttrs: netlink.LinkAttrs{Name: node.Name}}) })
}

// OpenUplink returns a TUN device that receives every packet for a destination outside the cluster.
func (n *Network) OpenUplink() (*os.File, error) {
	device := &netlink.Tuntap{
		LinkAttrs: netlink.LinkAttrs{Name: uplink},
		Mode:      netlink.TUNTAP_MODE_TUN, Flags: netlink.TUNTAP_NO_PI, Queues: 1, NonPersist: true,
	}
	err := n.Do(func() error {
		if err := netlink.LinkAdd(device); err != nil {
			return err
		}
		everywhere := ipNet(netip.PrefixFrom(netip.IPv4Unspecified(), 0))
		return errors.Join(netlink.LinkSetUp(device), netlink.RouteAdd(&netlink.Route{Dst: everywhere, LinkIndex: device.Index}))
	})
	if err != nil {
		return nil, fmt.Errorf(`cannot make a TUN device for outside traffic: %w; run "modprobe tun" and try again, or start over with platform.local.isolated`, err)
	}
	return device.Fds[0], nil
}

// configure makes the thread's namespace a router with an address on the machine network.
func (n *Network) configure(name string, address netip.Addr) error {
	link, err := netlink.LinkByName(name)
	if err != nil {
		return err
	}
	return errors.Join(
		netlink.LinkSetUp(&netlink.Device{LinkAttrs: netlink.LinkAttrs{Name: "lo"}}),
		netlink.AddrAdd(link, &netlink.Addr{IPNet: ipNet(netip.PrefixFrom(address, n.plan.Machines.Bits()))}),
		netlink.LinkSetUp(link),
		sysctl("ipv4/ip_forward", "1"),
	)
}

// hardwareAddress is the same at each boot, so that neighbours' ARP caches stay right.
func hardwareAddress(address netip.Addr) net.HardwareAddr {
	return append(net.HardwareAddr{0x02, 0x00}, address.AsSlice()...)
}

func ipNet(prefix netip.Prefix) *net.IPNet {
	return &net.IPNet{IP: prefix.Addr().AsSlice(), Mask: net.CIDRMask(prefix.Bits(), 32)}
}
