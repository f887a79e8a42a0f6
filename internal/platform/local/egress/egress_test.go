//go:build linux

package egress

import (
	"net/netip"
	"testing"
)

// The hub's routes already drop these. This check is for packets that get past them.
func TestPermitsOnlyTheOutside(t *testing.T) {
	gateway := Gateway{internal: []netip.Prefix{netip.MustParsePrefix("172.30.0.0/16")}}
	for address, want := range map[string]bool{
		"198.51.100.7": true, "192.168.1.1": true, "172.31.0.1": true,
		"172.30.0.1": false, "127.0.0.1": false, "127.0.0.53": false, "0.0.0.0": false,
		"169.254.7.7": false, "224.0.0.251": false, "255.255.255.255": false,
	} {
		if got := gateway.permits(netip.MustParseAddr(address)); got != want {
			t.Errorf("%s: got %t", address, got)
		}
	}
}
